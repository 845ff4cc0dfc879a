#pragma once

#include "compute/core/progress.h"
#include "compute/geometry/triangle_tree.h"

#include <vector>

namespace kerma {

struct Clearances {
    ClearanceGrid grid; ///< it points into these two, so move them and do not copy
    std::vector<ClearanceGrid::Cell> cells;
    std::vector<ClearanceGrid::Sheet> sheets;
    bool is_bulky = false; ///< much of the mesh's matter is in clear cells, unlike a foil's
};

/// Of a tree in host memory. It has no cells where the triangles are too few to be worth it.
Clearances find_clearances(TriangleTree tree, std::size_t triangles, const Progress& progress);

} // namespace kerma
