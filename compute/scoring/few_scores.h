// The variance that a voxel with few scores cannot show itself.
//
// One that has had fewer scores than its due has too little spread too, and an empty one has none.
// So it is given the variance of two more, as in Agresti and Coull's interval (Am. Stat. 52 (1998)
// 119). Their size is that of its neighbours' scores. Where those have less than one each, it gets
// twice their mean variance.
#pragma once

#include "compute/core/tally.h"
#include "compute/model/grid.h"

namespace kerma {

/// A tally's voxels, which are air or not.
struct ScoredVoxels {
    TallyReader scores;
    const float* densities = nullptr;
    float air_density = 0;

    KERMA_HD bool is_air(std::uint64_t voxel) const { return densities[voxel] < air_density; }
};

/// Cubes of voxels, or of smaller cubes.
struct VoxelCubes {
    static constexpr std::uint32_t side = 4;

    glm::uvec3 parts{0}; ///< along each axis of the grid

    KERMA_HD glm::uvec3 size() const { return (parts + (side - 1)) / side; }
    KERMA_HD std::uint32_t count() const { return size().x * size().y * size().z; }
    KERMA_HD std::uint32_t cube_of(std::uint32_t part) const {
        const std::uint32_t row = part / parts.x;
        return part % parts.x / side +
               size().x * (row % parts.y / side + size().y * (row / parts.y / side));
    }
};

/// The scores in a cube's air, or in the rest of it, which may differ a thousandfold in size.
struct ScorePool {
    double mean = 0, variance = 0; ///< summed over its voxels
    double voxels = 0;
    double score = 0; ///< what one score adds to a mean
    double extra = 0; ///< variance, for each of its voxels
};

struct VoxelSigmas {
    /// With this many, two more would add 2 % to the sigma.
    static constexpr double enough_scores = 50;

    ScoredVoxels voxels;
    VoxelCubes cubes;
    const ScorePool* pools = nullptr; ///< two for each cube

    /// The square of a voxel's standard error.
    KERMA_HD double variance(std::uint64_t voxel) const {
        const double mean = voxels.scores.mean(voxel);
        const double own = voxels.scores.variance(voxel);
        if (mean * mean > enough_scores * own) {
            return own;
        }
        const std::uint32_t cube = cubes.cube_of(static_cast<std::uint32_t>(voxel));
        return own + pools[2 * cube + (voxels.is_air(voxel) ? 1 : 0)].extra;
    }
};

class FewScores {
public:
    FewScores(Device device, const Grid& grid, const ScoredVoxels& voxels);

    /// It points into this and into the tally.
    const VoxelSigmas& sigmas() const { return sigmas_; }

private:
    Buffer<ScorePool> pools_;
    VoxelSigmas sigmas_;
};

} // namespace kerma
