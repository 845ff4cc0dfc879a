#include "compute/mesh/smoothing.h"

#include "compute/core/launch.h"
#include "compute/core/stages.h"

#include <array>
#include <cmath>
#include <numeric>

namespace kerma::mesh {
namespace {

/// A thread takes a few voxels in a row, which a CPU adds side by side.
constexpr int run = 8;

struct Rows {
    IVec3 size;

    KERMA_HD std::uint32_t runs_in_row() const { return (size.x + run - 1) / run; }
    std::uint64_t runs() const { return std::uint64_t{runs_in_row()} * size.y * size.z; }

    KERMA_HD IVec3 start_of(std::uint32_t i) const {
        const std::uint32_t row = i / runs_in_row();
        return {i % runs_in_row() * run, row % size.y, row / size.y};
    }

    /// Beyond its faces a volume goes on as it ends.
    KERMA_HD std::int64_t offset(const IVec3& voxel) const {
        const IVec3 at = glm::clamp(voxel, IVec3{0}, size - 1);
        return (std::int64_t{at.z} * size.y + at.y) * size.x + at.x;
    }
};

struct WriteInside {
    Rows rows;
    const float* values;
    float level;
    float* inside;

    /// ½, plus the distance in voxels to the nearest crossing of the level.
    KERMA_HD float share_at(const IVec3& voxel) const {
        const float own = values[rows.offset(voxel)];
        float slope = 0;
        KERMA_UNROLL
        for (int side = 0; side < 6; ++side) {
            IVec3 beside = voxel;
            beside[side / 2] += side % 2 * 2 - 1;
            const float other = values[rows.offset(beside)];
            slope = greater((other >= level) != (own >= level) ? fabsf(other - own) : 0, slope);
        }
        const float depth = slope > 0 ? lesser(fabsf(own - level) / slope, 0.5F) : 0.5F;
        return own >= level ? 0.5F + depth : 0.5F - depth;
    }

    KERMA_HD void operator()(std::uint32_t i) const {
        IVec3 voxel = rows.start_of(i);
        for (const int end = glm::min(voxel.x + run, rows.size.x); voxel.x < end; ++voxel.x) {
            inside[rows.offset(voxel)] = share_at(voxel);
        }
    }
};

template <int axis>
struct Filter {
    Rows rows;
    const float* weights;
    int radius;
    const float* from;
    float* to;

    KERMA_HD void operator()(std::uint32_t i) const {
        const IVec3 start = rows.start_of(i);
        std::array<float, run> sums{};
        for (int step = -radius; step <= radius; ++step) {
            IVec3 voxel = start;
            voxel[axis] += step;
            const float weight = weights[step + radius];
            const float* const row = from + rows.offset({0, voxel.y, voxel.z});
            if (voxel.x >= 0 && voxel.x + run <= rows.size.x) {
                for (int k = 0; k < run; ++k) {
                    sums[k] += weight * row[voxel.x + k];
                }
            } else {
                for (int k = 0; k < run; ++k) {
                    sums[k] += weight * row[glm::clamp(voxel.x + k, 0, rows.size.x - 1)];
                }
            }
        }
        for (int k = 0; k < run; ++k) {
            if (start.x + k < rows.size.x) {
                to[rows.offset(start) + k] = sums[k];
            }
        }
    }
};

std::vector<float> gaussian(double sigma) {
    const int reach = static_cast<int>(std::ceil(3.5 * sigma));
    std::vector<float> weights;
    for (int step = -reach; step <= reach; ++step) {
        weights.push_back(static_cast<float>(std::exp(-step * step / (2 * sigma * sigma))));
    }
    const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights) {
        weight /= sum;
    }
    return weights;
}

template <int axis>
void filter(const Grid& grid, double sigma_mm, const Buffer<float>& from, Buffer<float>& to) {
    const Buffer<float> weights(from.device(),
                                gaussian(std::max(sigma_mm / grid.spacing_mm[axis], 0.1)));
    const Rows rows{grid.size};
    launch(from.device(), rows.runs(),
           Filter<axis>{rows, weights.data(), static_cast<int>(weights.size() / 2), from.data(),
                        to.data()});
}

/// `scratch` may be `from`.
void blur(const Grid& grid, double sigma_mm, const Buffer<float>& from, Buffer<float>& scratch,
          Buffer<float>& to, const Progress& progress) {
    progress.report(0);
    filter<0>(grid, sigma_mm, from, to);
    progress.report(1.0 / 3);
    filter<1>(grid, sigma_mm, to, scratch);
    progress.report(2.0 / 3);
    filter<2>(grid, sigma_mm, scratch, to);
}

} // namespace

Buffer<float> smoothed_inside(const Grid& grid, const Buffer<float>& values, float level,
                              double sigma_mm, const Progress& progress) {
    const Rows rows{grid.size};
    const Device device = values.device();
    Buffer<float> scratch(device, values.size());
    Buffer<float> narrow(device, values.size());
    Buffer<float> wide(device, values.size());
    launch(device, rows.runs(), WriteInside{rows, values.data(), level, scratch.data()});
    blur(grid, sigma_mm, scratch, scratch, narrow, part_of(progress, 0.1, 0.5));
    blur(grid, std::sqrt(3.0) * sigma_mm, narrow, scratch, wide, part_of(progress, 0.5, 1));
    // A Gaussian moves a surface by σ² times its mean curvature. Twice one of width σ, less one of
    // width 2σ, has no second moment in a plane through its centre, and so does not.
    float* const result = narrow.data();
    const float* const less = wide.data();
    launch(device, values.size(),
           [=] KERMA_HD(std::uint64_t i) { result[i] += result[i] - less[i]; });
    return narrow;
}

} // namespace kerma::mesh
