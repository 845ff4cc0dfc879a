#include "compute/scoring/few_scores.h"

#include "compute/core/launch.h"

namespace kerma {
namespace {

constexpr double added_scores = 2;

/// Pools each cube's voxels, or the pools of its smaller cubes.
struct FillPools {
    ScoredVoxels voxels;
    const ScorePool* smaller; ///< null for voxels
    VoxelCubes cubes;
    ScorePool* pools;

    KERMA_HD void operator()(std::uint64_t index) const {
        const auto cube = static_cast<std::uint32_t>(index);
        const glm::uvec3 size = cubes.size();
        const glm::uvec3 low =
            glm::uvec3{cube % size.x, cube / size.x % size.y, cube / size.x / size.y} *
            std::uint32_t{VoxelCubes::side};
        const glm::uvec3 high = glm::min(low + std::uint32_t{VoxelCubes::side}, cubes.parts);
        DVec3 matter{0};
        DVec3 air{0};
        for (std::uint64_t z = low.z; z < high.z; ++z) {
            for (std::uint64_t y = low.y; y < high.y; ++y) {
                for (std::uint64_t x = low.x; x < high.x; ++x) {
                    add(x + cubes.parts.x * (y + cubes.parts.y * z), matter, air);
                }
            }
        }
        pools[2 * index] = {matter.x, matter.y, matter.z};
        pools[2 * index + 1] = {air.x, air.y, air.z};
    }

    KERMA_HD void add(std::uint64_t part, DVec3& matter, DVec3& air) const {
        if (smaller != nullptr) {
            const ScorePool* const pair = smaller + 2 * part;
            matter += DVec3{pair[0].mean, pair[0].variance, pair[0].voxels};
            air += DVec3{pair[1].mean, pair[1].variance, pair[1].voxels};
            return;
        }
        const DVec3 own = voxels.scores.has_score(part)
                              ? DVec3{voxels.scores.mean(part), voxels.scores.variance(part), 1}
                              : DVec3{0, 0, 1};
        if (voxels.is_air(part)) {
            air += own;
        } else {
            matter += own;
        }
    }
};

/// An empty pool takes after the larger one that holds it, but is due one score at most.
struct JudgePools {
    const ScorePool* larger; ///< null for the whole grid
    VoxelCubes cubes;        ///< the larger ones
    ScorePool* pools;

    KERMA_HD void operator()(std::uint64_t i) const {
        ScorePool& pool = pools[i];
        if (pool.mean > 0) {
            pool.score = pool.variance / pool.mean;
            pool.extra = added_scores * pool.score * fmin(pool.score, pool.mean / pool.voxels);
        } else if (larger != nullptr && pool.voxels > 0) {
            const std::uint64_t cube = cubes.cube_of(static_cast<std::uint32_t>(i / 2));
            const ScorePool& round = larger[2 * cube + i % 2];
            pool.score = round.score;
            pool.extra = fmin(round.extra, added_scores * pool.score * pool.score / pool.voxels);
        }
    }
};

} // namespace

FewScores::FewScores(Device device, const Grid& grid, const ScoredVoxels& voxels) {
    std::vector levels{VoxelCubes{grid.size}};
    std::vector<std::size_t> starts{0, std::size_t{2} * levels.back().count()};
    while (levels.back().count() > 1) {
        levels.push_back({levels.back().size()});
        starts.push_back(starts.back() + std::size_t{2} * levels.back().count());
    }
    pools_ = {device, starts.back()};
    const auto pools = [&](std::size_t level) {
        return level < levels.size() ? pools_.data() + starts[level] : nullptr;
    };
    for (std::size_t level = 0; level < levels.size(); ++level) {
        launch(
            device, levels[level].count(),
            FillPools{voxels, level > 0 ? pools(level - 1) : nullptr, levels[level], pools(level)});
    }
    for (std::size_t level = levels.size(); level-- > 0;) {
        launch(device, starts[level + 1] - starts[level],
               JudgePools{pools(level + 1), {levels[level].size()}, pools(level)});
    }
    sigmas_ = {voxels, levels[0], pools_.data()};
}

} // namespace kerma
