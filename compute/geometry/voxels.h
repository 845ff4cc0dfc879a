#pragma once

#include "compute/geometry/ray.h"
#include "compute/model/grid.h"

#include <cmath>
#include <cstdint>

namespace kerma {

/// A grid as kernels see it. In its coordinates voxel i reaches from i to i + 1.
struct VoxelFrame {
    Vec3 corner{0};
    Mat3 scaled_axes{1}; ///< each axis over its spacing
    IVec3 size{0};

    VoxelFrame() = default;
    explicit VoxelFrame(const Grid& grid)
        : corner(grid.to_patient(DVec3{-0.5})),
          scaled_axes(grid.axes[0] / grid.spacing_mm.x, grid.axes[1] / grid.spacing_mm.y,
                      grid.axes[2] / grid.spacing_mm.z),
          size(grid.size) {}

    KERMA_HD Vec3 coordinates(const Vec3& point) const { return (point - corner) * scaled_axes; }
    KERMA_HD Vec3 slope(const Vec3& direction) const { return direction * scaled_axes; }

    KERMA_HD bool holds(const Vec3& at) const {
        return smallest(at) >= 0 && smallest(Vec3(size) - at) > 0;
    }

    /// Of the nearest voxel: rounding may leave a point on the grid's surface just outside.
    KERMA_HD std::uint32_t offset(const Vec3& at) const {
        const IVec3 voxel = glm::clamp(IVec3(at), IVec3{0}, size - 1);
        return (voxel.z * size.y + voxel.y) * size.x + voxel.x;
    }
};

/// Coarse cells of whole voxels, with a border of one cell that rounding may step into.
struct CellLayout {
    Vec3 per_voxel{1}; ///< 1 / voxels in a cell
    IVec3 count{0};    ///< without the border

    KERMA_HD IVec3 strides() const { return {1, count.x + 2, (count.x + 2) * (count.y + 2)}; }
    KERMA_HD int offset(const IVec3& cell) const {
        const IVec3 steps = (cell + 1) * strides();
        return steps.x + steps.y + steps.z;
    }
};

/// Steps from cell to cell along a ray (Amanatides and Woo, 1987).
class CellWalk {
public:
    /// `start` and `slope` are in voxel coordinates.
    KERMA_HD CellWalk(const CellLayout& cells, const Vec3& start, const Vec3& slope) {
        const Vec3 at = start * cells.per_voxel;
        const IVec3 cell = glm::clamp(IVec3(at), IVec3{0}, cells.count - 1);
        const Vec3 inside = at - Vec3(cell);
        cell_ = cells.offset(cell);
        stride_ = cells.strides();
        KERMA_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const bool back = slope[axis] < 0;
            pitch_[axis] = 1 / greater(fabsf(slope[axis]) * cells.per_voxel[axis], 1e-20F);
            wall_[axis] = greater(back ? inside[axis] : 1 - inside[axis], 1e-9F) * pitch_[axis];
            stride_[axis] = back ? -stride_[axis] : stride_[axis];
        }
    }

    KERMA_HD int cell() const { return cell_; }

    /// The distance at which the ray leaves the cell.
    KERMA_HD float exit() const { return lesser(wall_.x, lesser(wall_.y, wall_.z)); }

    /// Written without branches, which a CPU would mispredict and a warp would split on.
    KERMA_HD void step() {
        const float nearest = exit();
        KERMA_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const int crossed = wall_[axis] == nearest;
            cell_ += crossed * stride_[axis];
            wall_[axis] += static_cast<float>(crossed) * pitch_[axis];
        }
    }

private:
    Vec3 wall_{0};
    Vec3 pitch_{0};
    IVec3 stride_{0};
    int cell_ = 0;
};

} // namespace kerma
