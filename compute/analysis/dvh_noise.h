// How far Monte Carlo noise may have moved a dose-volume figure. Noise widens a histogram, so it
// raises a maximum and lowers a D95 in every run alike. Each error here is the root of a mean
// square: that bias and the spread between runs together.
#pragma once

#include "compute/model/grid.h"

#include <cstdint>
#include <span>

namespace kerma {

/// The part of a dose voxel that lies in a structure.
struct NoisyVoxel {
    float dose = 0;  ///< its mean
    float width = 0; ///< the standard deviation that the dose's slope gives it
    float low = 0;
    float high = 0;
    float cm3 = 0;
    float sigma = 0;          ///< one standard error of the voxel's dose
    std::uint32_t offset = 0; ///< in the grid
};

struct NoisyDose {
    const Grid& grid;
    std::span<const float> values;
    std::span<const float> sigmas;
};

/// Of a dose that some volume exceeds, such as D95. The bias is found by adding more noise, in
/// closed form, and extrapolating the figure's shift back to no noise at all:
/// simulation-extrapolation (Cook and Stefanski, J. Am. Stat. Assoc. 89 (1994) 1314).
double quantile_error(std::span<const NoisyVoxel> voxels, double dose);

/// Of the least dose, which is that of some voxel's `low`, or of the greatest, some voxel's `high`.
/// Any of the n voxels within three sigmas of it could have come first, and the first of n normal
/// draws is expected up to sqrt(2 ln n) sigmas out. Beside a step, where a voxel's slope carries
/// its neighbours' noise, the error can be larger; that is found by drawing the noise again.
double extreme_error(std::span<const NoisyVoxel> voxels, float NoisyVoxel::* end, double dose,
                     const NoisyDose& field);

} // namespace kerma
