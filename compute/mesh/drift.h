// How far a collapse moves the surface. Summed over collapses, it estimates the distance from the
// input.
#pragma once

#include "compute/mesh/collapse.h"

namespace kerma::mesh {

struct Drift {
    const Surface& surface;
    const Hinge& edge;
    const Placement& placed;

    KERMA_HD float error_before() const {
        return greater(surface.vertices[edge.a].error, surface.vertices[edge.b].error);
    }

    KERMA_HD float error_after() const {
        return error_before() + std::sqrt(greatest_square(mean_square()));
    }

    /// A quick test, which all that `stays_within` a limit passes.
    KERMA_HD bool may_stay_within(float limit) const {
        return error_before() + std::sqrt(mean_square()) <= limit;
    }

    KERMA_HD bool stays_within(float limit) const {
        const float room = limit - error_before();
        return greatest_square(room * room) <= room * room;
    }

private:
    enum class When { before, after };

    KERMA_HD float mean_square() const { return placed.area > 0 ? placed.cost / placed.area : 0; }

    /// From the edge's first end.
    KERMA_HD Vec3 at(std::uint32_t v, When when) const {
        return when == When::after && (v == edge.a || v == edge.b)
                   ? placed.offset
                   : surface.at(v) - surface.at(edge.a);
    }

    KERMA_HD float square_to(const Vec3& point, std::uint32_t end, const Corner& corner,
                             When when) const {
        return surface.is_ghost(corner)
                   ? std::numeric_limits<float>::infinity()
                   : squared_distance(
                         point, {at(end, when), at(corner.next, when), at(corner.previous, when)});
    }

    /// The squared distance to the triangles round the edge, or `least` if that is more. The
    /// triangle of `likely`, at `end`, mostly settles it.
    KERMA_HD float square_to_fans(const Vec3& point, When when, std::uint32_t end,
                                  const Corner& likely, float least) const {
        float nearest = square_to(point, end, likely, when);
        for (int side = 0; side < 2; ++side) {
            const std::uint32_t hub = side == 0 ? edge.a : edge.b;
            for (const Corner& corner : surface.fans[hub]) {
                if (nearest <= least) {
                    return least;
                }
                nearest = glm::min(nearest, square_to(point, hub, corner, when));
            }
        }
        return glm::max(nearest, least);
    }

    /// Over the vertices that move and the middles of their edges, from old to new and from new to
    /// old; or `least`. Without the middles, a thin sheet could grow across a notch unnoticed.
    KERMA_HD float greatest_square(float least) const {
        float greatest = square_to_fans(placed.offset, When::before, edge.a,
                                        *surface.fans[edge.a].begin(), least);
        for (int side = 0; side < 2; ++side) {
            const std::uint32_t end = side == 0 ? edge.a : edge.b;
            greatest = square_to_fans(at(end, When::before), When::after, end,
                                      *surface.fans[end].begin(), greatest);
            for (const Corner& corner : surface.fans[end]) {
                for (int k = 0; k < 2 && corner.next != surface.ghost; ++k) {
                    const When from = k == 0 ? When::before : When::after;
                    const When to = k == 0 ? When::after : When::before;
                    greatest = square_to_fans((at(end, from) + at(corner.next, from)) * 0.5F, to,
                                              end, corner, greatest);
                }
            }
        }
        return greatest;
    }
};

} // namespace kerma::mesh
