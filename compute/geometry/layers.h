// Matter along a ray as stretches that each hold one medium, lattices and voxels included.
#pragma once

#include "compute/geometry/lattice_cells.h"
#include "compute/geometry/navigator.h"

namespace kerma {

/// The parts in one cell of a lattice.
struct PartRange {
    int first = 0;
    int count = 0;
};

struct Step {
    double end = 0;
    Medium medium;
    int layer = 0; ///< a body, or the bodies' count plus a lattice
};

/// Lattices lie over the navigator's bodies. Its first body, the world, is taken to be endless:
/// the caller ends each ray at the Enclosure.
struct Layers {
    Navigator matter;
    const LatticeCells* lattices = nullptr;
    int lattice_count = 0;
    const PartRange* cells = nullptr;
    const Body* parts = nullptr;

    /// The stretch that starts at `at`, up to `limit` at most.
    KERMA_HD Step next(const Ray& ray, double at, double limit) const {
        double end = limit;
        // Either way the stretch ends at the solid's next surface.
        const auto covers = [&](const Solid& solid, const Ray& along) {
            const Span span = cross(solid, along, at);
            const bool inside = !span.empty() && span.begin == at;
            end = span.empty() ? end : glm::min(end, inside ? span.end : span.begin);
            return inside;
        };
        for (int i = lattice_count - 1; i >= 0; --i) {
            if (!covers(lattices[i].box, ray)) {
                continue;
            }
            const LatticeCells::Visit visit = lattices[i].visit(ray, at);
            end = glm::min<double>(end, visit.exit);
            const PartRange range = visit.cell >= 0 ? cells[visit.cell] : PartRange{};
            for (int part = range.first + range.count - 1; part >= range.first; --part) {
                if (covers(parts[part].solid, visit.ray)) {
                    return {end, parts[part].medium, matter.body_count + i};
                }
            }
        }
        for (int i = matter.body_count - 1; i > 0; --i) {
            const Body& body = matter.bodies[i];
            if (covers(body.solid, ray)) {
                return body.is_phantom ? through_voxels(ray, at, end, i)
                                       : Step{end, body.medium, i};
            }
        }
        return {end, matter.bodies[0].medium, 0};
    }

    KERMA_HD Step at_point(const Vec3& point) const { return next({point, {0, 0, 1}}, 0, 1); }

private:
    /// A run of equal voxels. It is kept short, since a flight often ends within it.
    KERMA_HD Step through_voxels(const Ray& ray, double at, double end, int layer) const {
        constexpr int longest_run = 8;
        const VoxelFrame& grid = matter.phantom;
        const Vec3 origin = grid.coordinates(ray.origin);
        const Vec3 slope = grid.slope(ray.direction);
        const Vec3 sense{copysignf(1, slope.x), copysignf(1, slope.y), copysignf(1, slope.z)};
        const Vec3 pace = sense / glm::max(glm::abs(slope), 1e-20F);
        Vec3 middle = glm::floor(origin + slope * static_cast<float>(at)) + 0.5F;
        int medium = -1;
        double reached = at;
        for (int run = 0; run < longest_run && reached < end;) {
            const Vec3 walls = (middle + 0.5F * sense - origin) * pace;
            const float exit = smallest(walls);
            if (exit > reached) { // else rounding has left the ray in a voxel that is behind it
                const int here = matter.voxels[grid.offset(middle)];
                if (run++ > 0 && here != medium) {
                    break;
                }
                medium = here;
                reached = exit;
            }
            middle += sense * Vec3{walls.x == exit, walls.y == exit, walls.z == exit};
        }
        return {glm::min(reached, end), matter.media[glm::max(medium, 0)], layer};
    }
};

} // namespace kerma
