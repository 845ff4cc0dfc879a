#pragma once

#include "compute/core/progress.h"
#include "compute/geometry/triangle_tree.h"

#include <vector>

namespace kerma {

struct Clearances {
    ClearanceGrid grid; ///< with no pointer
    std::vector<ClearanceGrid::Cell> cells;
};

/// Of a tree in host memory. It has no cells where the triangles are too few to be worth it.
Clearances find_clearances(const TriangleTree& tree, std::size_t triangles,
                           const Progress& progress);

} // namespace kerma
