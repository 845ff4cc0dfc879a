// A coarse grid over a mesh, which tells how far each place is from the surface, and on which side.
// A ray strides through the clear cells, and meets triangles only in the few that are crowded.
//
// Invariant: no triangle comes within `margin` cells of a clear one, and the outermost are clear.
#pragma once

#include "compute/core/vector.h"

#include <cmath>
#include <cstdint>

namespace kerma {

struct ClearanceGrid {
    struct alignas(2) Cell {
        /// All cells less than so many away, along each axis, are clear. 0 in a crowded one.
        std::uint8_t clearance = 0;
        std::int8_t winding = 0; ///< of a clear one: see TriangleTree
    };

    /// In a crowded cell all triangles lie between two planes, which leaves little in doubt.
    struct alignas(8) Sheet {
        static constexpr float steps = 256; ///< of a height, in a cell, for each unit of the normal

        glm::vec<3, std::int8_t> normal{0};
        std::uint8_t inside = 0; ///< 1 if what lies below is, and 2 if what lies above is
        std::int16_t low = INT16_MIN, high = INT16_MAX;

        /// Of a point, from the cell's middle, in cells.
        KERMA_HD float height(const Vec3& offset) const {
            return steps * glm::dot(Vec3(normal), offset);
        }
    };

    static constexpr float margin = 0.05F;

    Vec3 corner{0};
    float cell_size = 1;
    IVec3 size{0};
    const Cell* cells = nullptr;
    const Sheet* sheets = nullptr; ///< one for each cell

    KERMA_HD int offset(const IVec3& cell) const {
        return (cell.z * size.y + cell.y) * size.x + cell.x;
    }
};

/// The cells along a line, from a distance on.
class ClearanceWalk {
public:
    KERMA_HD ClearanceWalk(const ClearanceGrid& grid, const Vec3& point, const Vec3& direction,
                           float from)
        : grid_(grid), start_((point - grid.corner) / grid.cell_size),
          slope_(direction / grid.cell_size) {
        const Vec3 sense{copysignf(1, slope_.x), copysignf(1, slope_.y), copysignf(1, slope_.z)};
        pace_ = sense / glm::max(glm::abs(slope_), 1e-20F);
        const Vec3 half = 0.5F * Vec3(grid.size);
        const Vec3 middle = (half - start_) * pace_;
        at_ = greater(from, largest(middle - half * glm::abs(pace_)));
        leave_ = smallest(middle + half * glm::abs(pace_));
    }

    KERMA_HD float at() const { return at_; }
    KERMA_HD bool has_left() const { return !(at_ < leave_); }

    /// Goes on to the next crowded cell, and returns the winding number of the way there; 0 if it
    /// was in one already.
    KERMA_HD int pass_clear() {
        int winding = 0;
        for (Vec3 place; !has_left();) {
            const ClearanceGrid::Cell cell = here(place);
            if (cell.clearance == 0) {
                break;
            }
            winding = int{cell.winding};
            leave_cube(place, cell.clearance);
        }
        return winding;
    }

    /// Goes on to the next clear cell, and returns its winding number.
    KERMA_HD int pass_crowded() {
        for (Vec3 place; !has_left(); leave_cube(place, 1)) {
            if (const ClearanceGrid::Cell cell = here(place); cell.clearance > 0) {
                return cell.winding;
            }
        }
        return 0;
    }

private:
    KERMA_HD ClearanceGrid::Cell here(Vec3& middle) const {
        const IVec3 cell = glm::clamp(IVec3(start_ + slope_ * at_), IVec3{0}, grid_.size - 1);
        middle = Vec3(cell) + 0.5F;
        return grid_.cells[grid_.offset(cell)];
    }

    /// It goes a little further, which the margin allows, so that rounding cannot hold it back.
    KERMA_HD void leave_cube(const Vec3& middle, float clearance) {
        const float exit =
            smallest((middle - start_) * pace_ + (clearance - 0.5F) * glm::abs(pace_));
        at_ = greater(exit, at_) + 0.4F * ClearanceGrid::margin * grid_.cell_size;
    }

    ClearanceGrid grid_;
    Vec3 start_, slope_, pace_;
    float at_, leave_;
};

} // namespace kerma
