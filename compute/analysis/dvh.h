#pragma once

#include "compute/model/structure.h"

#include <span>

namespace kerma {

struct DvhPoint {
    double dose = 0;
    double volume_cm3 = 0; ///< that gets at least this dose
};

/// A cumulative dose-volume histogram of the part of a structure that lies in the dose grid.
/// Doses are in the grid's own unit. Where no part does, `empty()` holds and all doses are 0.
struct Dvh {
    std::string name;
    double volume_cm3 = 0;  ///< of the whole structure
    double outside_cm3 = 0; ///< the part of it that has no dose, being outside the grid
    double mean = 0;
    double min = 0;
    double max = 0;
    std::vector<DvhPoint> steps; ///< by rising dose, resolved to 0.05 % of the dose

    bool empty() const { return steps.empty(); }
    /// The least dose in the hottest `percent` of the volume: D95 is `dose_to_percent(95)`.
    double dose_to_percent(double percent) const;
    /// The same for a volume: D2cc is `dose_to_cm3(2)`. None for a smaller structure.
    std::optional<double> dose_to_cm3(double cm3) const;
    /// The share of the volume that gets at least `dose`: V20 is `percent_at_least(20)`, in Gy.
    double percent_at_least(double dose) const;
};

/// `mask` is the structure on `grid`.
Dvh make_dvh(const Structure& structure, const Mask& mask, const Grid& grid,
             std::span<const float> dose);

/// One for each structure, on all cores.
std::vector<Dvh> make_dvhs(const StructureSet& set, std::span<const Mask> masks, const Grid& grid,
                           std::span<const float> dose);

} // namespace kerma
