#pragma once

#include "compute/core/progress.h"
#include "compute/mesh/simplify.h"

namespace kerma::mesh {

/// Collapses edges of a welded mesh, many at a time, until it has at most so many triangles or no
/// edge may go. `error_limit` bounds an estimate of the error, and may be infinite.
Simplified collapse_edges(const DeviceMesh& welded, std::size_t triangles, double error_limit,
                          const Progress& progress);

} // namespace kerma::mesh
