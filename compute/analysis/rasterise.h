#pragma once

#include "compute/core/progress.h"
#include "compute/model/structure.h"

namespace kerma {

/// The share of each voxel that lies inside a structure.
Mask rasterise(const Structure& structure, const Grid& grid);

/// A mask for each structure, in order.
std::vector<Mask> rasterise(const StructureSet& set, const Grid& grid,
                            const Progress& progress = {});

} // namespace kerma
