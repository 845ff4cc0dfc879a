#include "compute/analysis/dvh.h"

#include "compute/core/threads.h"
#include "compute/core/units.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

namespace kerma {
namespace {

/// Bins are the leading bits of a float, 2048 to each factor of two, since doses span decades and
/// come in any unit. They reach down to 2^-24 of the greatest.
class Bins {
public:
    Bins(float min, float max)
        : floor_(std::max({min, std::ldexp(max, -24), std::numeric_limits<float>::min()})),
          sums_(index(max) + 1) {}

    void add(float dose, double cm3) {
        Sum& sum = sums_[index(dose)];
        sum.cm3 += cm3;
        sum.least_dose = std::min(sum.least_dose, dose);
    }

    std::vector<DvhPoint> cumulative() const {
        std::vector<DvhPoint> steps;
        double cm3 = 0;
        for (const Sum& sum : std::views::reverse(sums_)) {
            if (sum.cm3 > 0) {
                steps.push_back({sum.least_dose, cm3 += sum.cm3});
            }
        }
        std::ranges::reverse(steps);
        return steps;
    }

private:
    struct Sum {
        double cm3 = 0;
        float least_dose = INFINITY;
    };

    std::size_t index(float dose) const {
        const auto leading_bits = [](float value) {
            return std::bit_cast<std::uint32_t>(value) >> 12;
        };
        return leading_bits(std::max(dose, floor_)) - leading_bits(floor_);
    }

    float floor_;
    std::vector<Sum> sums_;
};

} // namespace

double Dvh::dose_to_percent(double percent) const {
    return empty() ? 0 : dose_to_cm3(steps.front().volume_cm3 * percent / 100).value_or(min);
}

std::optional<double> Dvh::dose_to_cm3(double cm3) const {
    const auto beyond = std::ranges::partition_point(
        steps, [cm3](const DvhPoint& step) { return step.volume_cm3 >= cm3 * (1 - 1e-9); });
    return beyond == steps.begin() ? std::nullopt : std::optional{std::prev(beyond)->dose};
}

double Dvh::percent_at_least(double dose) const {
    const auto step = std::ranges::lower_bound(steps, dose, {}, &DvhPoint::dose);
    return step == steps.end() ? 0 : 100 * step->volume_cm3 / steps.front().volume_cm3;
}

Dvh make_dvh(const Structure& structure, const Mask& mask, const Grid& grid,
             std::span<const float> dose) {
    Dvh dvh{structure.name, structure.volume_cm3, structure.volume_cm3};
    float min = INFINITY;
    float max = -INFINITY;
    for (const std::uint32_t voxel : mask.voxels) {
        if (std::isfinite(dose[voxel])) { // some files mark "no dose here" with NaN
            min = std::min(min, dose[voxel]);
            max = std::max(max, dose[voxel]);
        }
    }
    if (min > max) {
        return dvh;
    }
    Bins bins(min, max);
    const double voxel_cm3 = grid.voxel_volume_mm3() / mm3_per_cm3;
    double integral = 0;
    for (std::size_t i = 0; i < mask.voxels.size(); ++i) {
        if (const float value = dose[mask.voxels[i]]; std::isfinite(value)) {
            bins.add(value, voxel_cm3 * mask.fractions[i]);
            integral += value * voxel_cm3 * mask.fractions[i];
        }
    }
    dvh.steps = bins.cumulative();
    const double inside_cm3 = dvh.steps.front().volume_cm3;
    dvh.mean = integral / inside_cm3;
    dvh.min = min;
    dvh.max = max;
    // Within the grid, a mask's volume is the structure's only to about a thousandth.
    dvh.outside_cm3 = inside_cm3 < 0.998 * dvh.volume_cm3 ? dvh.volume_cm3 - inside_cm3 : 0;
    return dvh;
}

std::vector<Dvh> make_dvhs(const StructureSet& set, std::span<const Mask> masks, const Grid& grid,
                           std::span<const float> dose) {
    std::vector<Dvh> dvhs(set.structures.size());
    parallel_for(dvhs.size(), [&](std::size_t i) {
        dvhs[i] = make_dvh(set.structures[i], masks[i], grid, dose);
    });
    return dvhs;
}

} // namespace kerma
