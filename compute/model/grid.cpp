#include "compute/model/grid.h"

namespace kerma {

void Bounds::include(const DVec3& point) {
    include(Bounds{point, point});
}

void Bounds::include(const Bounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
}

Bounds bounds_of_box(const DVec3& center_mm, const DMat3& axes, const DVec3& size_mm) {
    DVec3 reach{0};
    for (int axis = 0; axis < 3; ++axis) {
        reach += glm::abs(axes[axis]) * size_mm[axis] / 2.0;
    }
    return {center_mm - reach, center_mm + reach};
}

Grid Grid::centered(const IVec3& size, const DVec3& spacing_mm, const DVec3& center_mm,
                    const DMat3& axes) {
    return {size, spacing_mm, center_mm - axes * (DVec3(size - 1) * spacing_mm / 2.0), axes};
}

std::optional<IVec3> Grid::voxel_at(const DVec3& point_mm) const {
    const DVec3 index = glm::floor(to_index(point_mm) + 0.5);
    if (smallest(index) >= 0 && smallest(DVec3(size) - index) > 0) {
        return IVec3(index);
    }
    return std::nullopt;
}

} // namespace kerma
