#pragma once

#include "compute/model/grid.h"

#include <span>

namespace kerma {

/// Whether an index lies in a grid, which reaches half a voxel beyond its outermost centres.
inline bool is_inside(const Grid& grid, const DVec3& index) {
    return smallest(index) >= -0.5 && smallest(DVec3(grid.size) - index) >= 0.5;
}

struct Sample {
    double value = 0;
    DVec3 slope{0}; ///< per step of each index
};

/// Beyond the outermost centres, the value stays as it is there.
inline Sample trilinear(const Grid& grid, std::span<const float> values, const DVec3& index) {
    const DVec3 held = glm::clamp(index, DVec3{0}, DVec3(grid.size - 1));
    const IVec3 low(held);
    const IVec3 high = glm::min(low + 1, grid.size - 1);
    const DVec3 share = held - DVec3(low);
    // Each step adds the slope along one more axis: (value, x slope), then y, then z.
    const auto along_x = [&](int j, int k) {
        const double first = values[grid.offset({low.x, j, k})];
        const double rise = values[grid.offset({high.x, j, k})] - first;
        return glm::dvec2(first + share.x * rise, rise);
    };
    const auto along_y = [&](int k) {
        const glm::dvec2 first = along_x(low.y, k);
        const glm::dvec2 rise = along_x(high.y, k) - first;
        return DVec3(first + share.y * rise, rise.x);
    };
    const DVec3 first = along_y(low.z);
    const DVec3 rise = along_y(high.z) - first;
    const DVec3 mixed = first + share.z * rise;
    return {mixed.x, {mixed.y, mixed.z, rise.x}};
}

} // namespace kerma
