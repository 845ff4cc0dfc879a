#include "compute/analysis/rasterise.h"

#include "compute/core/stages.h"
#include "compute/core/units.h"

#include <cmath>
#include <numeric>
#include <span>

namespace kerma {
namespace {

/// The share of each voxel's face that a slab covers, in a block's rows. `corner_mm` is the
/// block's, along the structure's axes.
std::vector<double> cover_of(const Slab& slab, const glm::ivec2& size, const glm::dvec2& corner_mm,
                             const glm::dvec2& spacing_mm) {
    constexpr int cuts_per_row = 4; // these place a slanting edge within the row
    std::vector<double> cover(static_cast<std::size_t>(size.x) * size.y);
    for (const Strip& strip : strips_of(slab, corner_mm.y, spacing_mm.y / cuts_per_row,
                                        corner_mm.y + size.y * spacing_mm.y)) {
        const glm::dvec2 low = (strip.low - corner_mm) / spacing_mm;
        const glm::dvec2 high = (strip.high - corner_mm) / spacing_mm;
        const std::size_t row = std::min(static_cast<int>((low.y + high.y) / 2), size.y - 1);
        // Where the cover rises and where it falls; the sum along the row follows.
        for (const auto& [x, change] :
             {std::pair{low.x, high.y - low.y}, std::pair{high.x, low.y - high.y}}) {
            const double inside = std::clamp<double>(x, 0, size.x);
            const int i = static_cast<int>(inside);
            if (i < size.x) {
                cover[row * size.x + i] += change * (i + 1 - inside);
            }
            if (i + 1 < size.x) {
                cover[row * size.x + i + 1] += change * (inside - i);
            }
        }
    }
    for (auto row = cover.begin(); row != cover.end(); row += size.x) {
        std::partial_sum(row, row + size.x, row);
    }
    return cover;
}

/// Exact shares, for a grid with the structure's own axes, one layer of a block at a time.
std::vector<float> aligned_layer(const Structure& structure, const Grid& grid, const Block& block,
                                 int k) {
    const glm::ivec2 size = block.size();
    const DVec3 corner = grid.to_patient(DVec3(block.low.x, block.low.y, k) - 0.5) * structure.axes;
    const double top = corner.z + grid.spacing_mm.z;
    std::vector<float> shares(static_cast<std::size_t>(size.x) * size.y);
    for (auto slab = std::ranges::upper_bound(structure.slabs, corner.z, {}, &Slab::high_mm);
         slab != structure.slabs.end() && slab->low_mm < top; ++slab) {
        const double height =
            (std::min(slab->high_mm, top) - std::max(slab->low_mm, corner.z)) / grid.spacing_mm.z;
        if (height > 1e-9) {
            const std::vector<double> cover = cover_of(*slab, size, corner, grid.spacing_mm);
            for (std::size_t i = 0; i < shares.size(); ++i) {
                shares[i] += static_cast<float>(height * cover[i]);
            }
        }
    }
    return shares;
}

/// A structure on fine voxels along its own axes, from which a grid at an angle takes samples.
class FineCopy {
public:
    FineCopy(const Structure& structure, const Grid& target, const Progress& progress) {
        constexpr double most_voxels = 1 << 25;
        const DVec3 extent = structure.own_bounds.size();
        const double step =
            std::max({smallest(target.spacing_mm) / 2, std::cbrt(product(extent) / most_voxels),
                      largest(extent) / 2048});
        grid_ = Grid::centered(glm::floor(extent / step) + 1.0, DVec3{step},
                               structure.axes * structure.own_bounds.center(), structure.axes);
        layers_.resize(grid_.size.z);
        parallel_with_progress(layers_.size(), progress, [&](std::size_t k) {
            layers_[k] =
                aligned_layer(structure, grid_, {IVec3{0}, grid_.size}, static_cast<int>(k));
        });
    }

    std::vector<float> layer(const Grid& grid, const Block& block, int k) const {
        constexpr int side = 4; // samples along a voxel: close enough to miss no fine voxel
        const Grid samples =
            Grid::centered(IVec3{side}, grid.spacing_mm / double{side}, grid_.origin_mm, grid.axes);
        std::vector<Vec3> offsets;
        offsets.reserve(samples.voxel_count());
        for (std::size_t i = 0; i < samples.voxel_count(); ++i) {
            offsets.emplace_back(grid_.to_index(samples.to_patient(samples.voxel(i))) + 0.5);
        }
        std::vector<float> shares;
        for (int j = block.low.y; j < block.end.y; ++j) {
            for (int i = block.low.x; i < block.end.x; ++i) {
                const Vec3 middle = grid_.to_index(grid.to_patient({i, j, k}));
                float sum = 0;
                for (const Vec3& offset : offsets) {
                    sum += share_at(middle + offset);
                }
                shares.push_back(sum / static_cast<float>(offsets.size()));
            }
        }
        return shares;
    }

private:
    float share_at(const Vec3& from_corner) const {
        if (smallest(from_corner) < 0 || smallest(Vec3(grid_.size) - from_corner) <= 0) {
            return 0;
        }
        const IVec3 voxel(from_corner);
        return layers_[voxel.z][grid_.offset({voxel.x, voxel.y, 0})];
    }

    Grid grid_;
    std::vector<std::vector<float>> layers_;
};

bool is_aligned(const Structure& structure, const Grid& grid) {
    return glm::distance(structure.axes[0], grid.axes[0]) +
               glm::distance(structure.axes[1], grid.axes[1]) +
               glm::distance(structure.axes[2], grid.axes[2]) <
           1e-5;
}

/// Slivers under a thousandth of a voxel come from the rounding of coordinates in files. They would
/// set a structure's least and greatest dose, so they go.
Mask mask_of(std::span<const float> shares, float sliver, const Grid& grid, const Block& block,
             int k) {
    Mask mask;
    auto share = shares.begin();
    for (int j = block.low.y; j < block.end.y; ++j) {
        for (int i = block.low.x; i < block.end.x; ++i, ++share) {
            if (*share > sliver) {
                mask.voxels.push_back(static_cast<std::uint32_t>(grid.offset({i, j, k})));
                mask.fractions.push_back(*share > 1 - sliver ? 1 : *share);
            }
        }
    }
    return mask;
}

} // namespace

Block block_round(const Structure& structure, const Grid& grid) {
    if (structure.volume_cm3 <= 0) {
        return {};
    }
    const Bounds& own = structure.own_bounds;
    const DMat3 axes = glm::transpose(grid.axes) * structure.axes;
    const DVec3 reach = bounds_of_box(DVec3{0}, axes, own.size()).high / grid.spacing_mm;
    const DVec3 middle = grid.to_index(structure.axes * own.center()) + 0.5;
    return {glm::clamp(glm::floor(middle - reach), DVec3{0}, DVec3(grid.size)),
            glm::clamp(glm::ceil(middle + reach), DVec3{0}, DVec3(grid.size))};
}

Mask rasterise(const Structure& structure, const Grid& grid, const Progress& progress) {
    const Block block = block_round(structure, grid);
    if (smallest(block.size()) == 0) {
        return {};
    }
    const auto fine = is_aligned(structure, grid)
                          ? nullptr
                          : std::make_unique<FineCopy>(structure, grid, part_of(progress, 0, 0.1));
    const double voxels = structure.volume_cm3 * mm3_per_cm3 / grid.voxel_volume_mm3();
    const auto sliver = static_cast<float>(1e-3 * std::min(voxels / 100, 1.0));
    std::vector<Mask> layers(block.size().z);
    parallel_with_progress(layers.size(), part_of(progress, 0.1, 0.9), [&](std::size_t n) {
        const int k = block.low.z + static_cast<int>(n);
        layers[n] =
            mask_of(fine ? fine->layer(grid, block, k) : aligned_layer(structure, grid, block, k),
                    sliver, grid, block, k);
    });
    std::size_t count = 0;
    for (const Mask& layer : layers) {
        count += layer.voxels.size();
    }
    Mask mask;
    mask.voxels.reserve(count);
    mask.fractions.reserve(count);
    for (Mask& whole : layers) {
        progress.report(0.9);
        const Mask layer = std::move(whole); // so that it is freed now
        mask.voxels.insert(mask.voxels.end(), layer.voxels.begin(), layer.voxels.end());
        mask.fractions.insert(mask.fractions.end(), layer.fractions.begin(), layer.fractions.end());
    }
    return mask;
}

std::vector<Mask> rasterise(const StructureSet& set, const Grid& grid, const Progress& progress) {
    std::vector<Mask> masks;
    const double step = 1 / static_cast<double>(set.structures.size());
    for (const Structure& structure : set.structures) {
        const double done = step * static_cast<double>(masks.size());
        progress.report(done);
        masks.push_back(rasterise(structure, grid, part_of(progress, done, done + step)));
    }
    return masks;
}

Volume volume_of(const Mask& mask, const Grid& grid) {
    Volume shares{grid, std::vector<float>(grid.voxel_count())};
    for (std::size_t i = 0; i < mask.voxels.size(); ++i) {
        shares.values[mask.voxels[i]] = mask.fractions[i];
    }
    return shares;
}

} // namespace kerma
