#pragma once

#include "compute/core/buffer.h"
#include "compute/core/progress.h"
#include "compute/model/grid.h"

namespace kerma::mesh {

/// How much of each voxel lies at or above a level, smoothed; the surface is then where this is ½.
/// Smoothing the values themselves would move a bone's surface towards whatever is denser.
Buffer<float> smoothed_inside(const Grid& grid, const Buffer<float>& values, float level,
                              double sigma_mm, const Progress& progress);

} // namespace kerma::mesh
