// Which cell of a lattice a ray is in, and where it leaves it.
#pragma once

#include "compute/geometry/solid.h"

namespace kerma {

/// How many levels of lattices within lattices a navigator follows.
inline constexpr int deepest_lattice = 4;

/// A lattice as kernels see it; see LatticeLayout.
struct LatticeCells {
    Solid box;
    bool hexagonal = false;
    IVec3 size{0};
    Vec3 first{0};
    float pitch = 1, height = 1;
    int first_cell = 0;                 ///< in a list of all lattices' cells
    int first_part = 0, part_count = 0; ///< the bodies of all its kinds of cell

    struct Visit {
        int cell = -1; ///< in that list; negative outside the lattice's rows
        Ray ray;       ///< in the frame of the cell's middle
        float exit = 0;
    };

    /// The cell that a ray is in just beyond `at`. A wall is always measured from the ray's one
    /// origin, so at a cell's exit that cell is seen to be behind, with no push across the wall.
    KERMA_HD Visit visit(const Ray& ray, Distance at) const {
        const Vec3 origin = box.to_local(ray.origin) - first;
        const Vec3 d = ray.direction * box.axes;
        IVec3 cell = nearest_cell(origin + d * static_cast<float>(at));
        for (;;) {
            const Vec3 from = origin - middle(cell);
            auto exit = static_cast<float>(far_away_mm);
            IVec3 move{0};
            const auto walls = [&](const Vec3& normal, float width, const IVec3& neighbour) {
                const float slope = glm::dot(d, normal);
                const float distance =
                    (copysignf(width / 2, slope) - glm::dot(from, normal)) / slope;
                if (fabsf(slope) > 1e-20F && distance < exit) {
                    exit = distance;
                    move = slope > 0 ? neighbour : -neighbour;
                }
            };
            walls({1, 0, 0}, pitch, {1, 0, 0});
            walls({0, 0, 1}, height, {0, 0, 1});
            if (hexagonal) {
                walls({0.5F, solid_detail::sin60, 0}, pitch, {0, 1, 0});
                walls({-0.5F, solid_detail::sin60, 0}, pitch, {-1, 1, 0});
            } else {
                walls({0, 1, 0}, pitch, {0, 1, 0});
            }
            if (exit > at || move == IVec3{0}) {
                const bool inside = smallest(cell) >= 0 && smallest(size - cell) > 0;
                return {inside ? index_of(cell) : -1, {from, d}, exit};
            }
            cell += move;
        }
    }

    /// In the list of cells; all layers are alike.
    KERMA_HD int index_of(const IVec3& cell) const { return first_cell + cell.y * size.x + cell.x; }

    /// From the middle of the first cell.
    KERMA_HD Vec3 middle(const IVec3& cell) const {
        const Vec3 at(cell);
        return {(at.x + (hexagonal ? at.y / 2 : 0)) * pitch, at.y * rise(), at.z * height};
    }

private:
    KERMA_HD float rise() const { return hexagonal ? solid_detail::sin60 * pitch : pitch; }

    KERMA_HD IVec3 nearest_cell(const Vec3& point) const {
        Vec3 at = point / Vec3{pitch, rise(), height};
        at.x -= hexagonal ? at.y / 2 : 0;
        Vec3 cell = glm::floor(at + 0.5F);
        if (hexagonal) { // the corners of a slanting square belong to its neighbours
            const Vec3 off = at - cell;
            if (fabsf(off.x) >= fabsf(off.y)) {
                cell.x += floorf(off.x + off.y / 2 + 0.5F);
            } else {
                cell.y += floorf(off.y + off.x / 2 + 0.5F);
            }
        }
        return {cell};
    }
};

} // namespace kerma
