// The gamma index: how far apart two doses are, in distance and dose together.
#pragma once

#include "compute/core/progress.h"
#include "compute/model/volume.h"

namespace kerma {

/// Percentages are of the reference's maximum (global normalisation).
struct GammaCriteria {
    double dose_percent = 3;
    double distance_mm = 3;
    double threshold_percent = 10; ///< reference voxels below it are left out

    bool operator==(const GammaCriteria&) const = default;
};

/// The search ends here; a greater index is reported as this.
inline constexpr float max_gamma = 2;

struct GammaResult {
    Volume gamma;              ///< on the reference's grid; 0 in voxels that were left out
    std::size_t evaluated = 0; ///< voxels above the threshold that lie in both grids
    std::size_t passed = 0;    ///< of those, with an index of at most 1

    double pass_percent() const {
        return 100.0 * static_cast<double>(passed) / static_cast<double>(evaluated);
    }
};

/// Searches `evaluated` round each voxel of `reference`. Throws InputError where the units differ
/// or no voxel can be compared.
GammaResult gamma_index(const Volume& reference, const Volume& evaluated,
                        const GammaCriteria& criteria, const Progress& progress = {});

} // namespace kerma
