#pragma once

#include "compute/core/progress.h"
#include "compute/model/structure.h"
#include "compute/model/volume.h"

namespace kerma {

/// A box of voxels, from `low` up to but without `end`.
struct Block {
    IVec3 low{0};
    IVec3 end{0};

    IVec3 size() const { return glm::max(end - low, 0); }
};

/// The voxels that a structure's bounds reach; none for an empty structure.
Block block_round(const Structure& structure, const Grid& grid);

/// The share of each voxel that lies inside a structure.
Mask rasterise(const Structure& structure, const Grid& grid, const Progress& progress = {});

/// The shares in all voxels of the mask's grid.
Volume volume_of(const Mask& mask, const Grid& grid);

/// A mask for each structure, in order.
std::vector<Mask> rasterise(const StructureSet& set, const Grid& grid,
                            const Progress& progress = {});

} // namespace kerma
