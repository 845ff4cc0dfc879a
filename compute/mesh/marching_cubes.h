#pragma once

#include "compute/mesh/surface.h"

namespace kerma::mesh {

/// As iso_surface, less the smoothing and the checks.
DeviceMesh march_cubes(const Grid& grid, const Buffer<float>& values, float level,
                       const SurfaceOptions& options, const Progress& progress);

} // namespace kerma::mesh
