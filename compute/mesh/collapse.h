// The collapse of one edge: where the new vertex goes, what that costs, and whether it is allowed.
// Quadrics come from the present triangles alone, and the new vertex keeps the enclosed volume
// (Lindstrom and Turk, IEEE Visualization 1998, doi:10.1109/VISUAL.1998.745314).
#pragma once

#include "compute/mesh/fans.h"
#include "compute/mesh/quadric.h"
#include "compute/mesh/triangle_math.h"

namespace kerma::mesh {

/// A joined vertex takes the later of its ends' roles.
enum class Role : std::uint8_t {
    inner,
    seam,  ///< on the border between two parts
    rim,   ///< on the edge of a hole
    fixed, ///< where borders meet, or the surface is not manifold
};

struct Vertex {
    DVec3 position;
    float error; ///< an estimate of its distance from the input
    Colour colour;
    Role role;
};

/// An edge's triangle on either side, as its first end sees them.
struct Hinge {
    std::uint32_t a, b;
    std::uint32_t left, right; ///< the vertices opposite
    bool is_border;            ///< a seam or a rim
};

struct Placement {
    DVec3 position;
    double cost; ///< area times squared distance
    double area;
};

/// A mesh between two rounds. Its last vertex is a ghost, with an empty fan, to which ghost
/// triangles join every rim: so each edge has two sides, and holes need no rules of their own.
struct Surface {
    /// More triangles round a vertex would be slivers, and slow to test.
    static constexpr std::uint32_t max_valence = 48;

    const Vertex* vertices;
    FanView fans;
    const Quadric* quadrics;
    const std::uint32_t* parts; ///< of each triangle, ghosts too; null if all are of one
    std::uint32_t ghost;

    KERMA_HD const DVec3& at(std::uint32_t v) const { return vertices[v].position; }

    KERMA_HD bool is_ghost(const Corner& corner) const {
        return corner.next == ghost || corner.previous == ghost;
    }

    KERMA_HD bool differ(const Corner& one, const Corner& other) const {
        return parts != nullptr && parts[one.triangle] != parts[other.triangle];
    }

    /// The corner that leads from one vertex to a neighbour.
    KERMA_HD const Corner& corner(std::uint32_t from, std::uint32_t to) const {
        const Corner* found = fans[from].begin();
        while (found->next != to) {
            ++found;
        }
        return *found;
    }

    /// From the corner at `a` that leads to the other end, and the one that leads back.
    KERMA_HD Hinge hinge(std::uint32_t a, const Corner& there, const Corner& back) const {
        return {a, there.next, there.previous, back.previous, differ(there, back)};
    }

    KERMA_HD Hinge hinge(std::uint32_t a, std::uint32_t b) const {
        return hinge(a, corner(a, b), corner(b, a));
    }

    /// Whether an edge is a seam or a rim. Looks through the smaller fan.
    KERMA_HD bool is_border(std::uint32_t a, std::uint32_t b) const {
        const bool from_a = fans[a].size < fans[b].size;
        const Corner* side = nullptr;
        for (const Corner& corner : fans[from_a ? a : b]) {
            if (corner.next == (from_a ? b : a) || corner.previous == (from_a ? b : a)) {
                if (side != nullptr && differ(*side, corner)) {
                    return true;
                }
                side = &corner;
            }
        }
        return false;
    }

    KERMA_HD Quadric quadric(std::uint32_t v) const {
        const bool on_border = vertices[v].role == Role::seam || vertices[v].role == Role::rim;
        Quadric sum{};
        for (const Corner& corner : fans[v]) {
            const DVec3 out = at(corner.next) - at(v);
            const DVec3 in = at(corner.previous) - at(v);
            const DVec3 normal = glm::cross(out, in);
            if (is_ghost(corner) || squared(normal) == 0) {
                continue;
            }
            const double per_length = 1 / glm::length(normal);
            sum.planes.add(normal, per_length / 2);
            sum.normal += normal;
            // A plane at right angles holds a border in its place, weighted by its squared length.
            if (on_border && is_border(v, corner.next)) {
                sum.planes.add(glm::cross(out, normal), per_length * per_length);
            }
            if (on_border && is_border(v, corner.previous)) {
                sum.planes.add(glm::cross(in, normal), per_length * per_length);
            }
        }
        return sum;
    }

    /// What can be told from the ends alone. Such an edge has one triangle on either side.
    KERMA_HD bool may_join(std::uint32_t a, std::uint32_t b) const {
        return b != ghost && fans[a].size + fans[b].size <= max_valence + 4 &&
               (vertices[a].role != Role::fixed || vertices[b].role != Role::fixed);
    }

    /// Two borders must not be pinched together, nor one be cut short across the surface.
    KERMA_HD bool follows_borders(const Hinge& edge) const {
        return edge.is_border || vertices[edge.a].role == Role::inner ||
               vertices[edge.b].role == Role::inner;
    }

    KERMA_HD Placement place(const Hinge& edge) const {
        const Quadric& a = quadrics[edge.a];
        const Quadric& b = quadrics[edge.b];
        const Role role_a = vertices[edge.a].role;
        const Role role_b = vertices[edge.b].role;
        const DVec3 half = (at(edge.b) - at(edge.a)) / 2.0;
        const double area = a.planes.trace() + b.planes.trace();
        DVec3 offset{0}; // from the middle
        if (role_a == Role::fixed || role_b == Role::fixed) {
            offset = role_a == Role::fixed ? -half : half;
        } else if (area > 0) {
            // The two triangles on the edge are in both sums. An open surface has no volume.
            const DVec3 normal =
                role_a == Role::rim || role_b == Role::rim
                    ? DVec3{0}
                    : a.normal + b.normal - glm::cross(2.0 * half, at(edge.left) - at(edge.right));
            offset = best_offset(a, b, half, normal);
        }
        // Where the surface is flat, shorter edges go first.
        const double cost =
            a.planes.at(offset + half) + b.planes.at(offset - half) + 4e-8 * area * squared(half);
        return {role_b == Role::fixed ? at(edge.b) : at(edge.a) + (half + offset), cost, area};
    }

    /// The link condition: the ends share no neighbour but the two opposite vertices, and not the
    /// edge between those (Dey et al., Publ. Inst. Math. 66 (1999) 23). No part may vanish either.
    KERMA_HD bool keeps_topology(const Hinge& edge) const {
        const bool a_is_whole = vertices[edge.a].role != Role::fixed;
        const Fan whole = fans[a_is_whole ? edge.a : edge.b];
        const std::uint32_t other = a_is_whole ? edge.b : edge.a;
        const auto is_opposite = [&](std::uint32_t v) { return v == edge.left || v == edge.right; };
        for (const Corner& theirs : fans[other]) {
            if (whole.size == 3 && is_opposite(theirs.next) && is_opposite(theirs.previous)) {
                return false;
            }
            for (const Corner& own : whole) {
                if ((own.next == theirs.next || own.next == theirs.previous) &&
                    !is_opposite(own.next)) {
                    return false;
                }
            }
        }
        const auto closes_border = [&](std::uint32_t v) {
            return v != ghost && is_border(edge.a, v) && is_border(edge.b, v);
        };
        return parts == nullptr || !(closes_border(edge.left) || closes_border(edge.right));
    }

    /// Calls `visit(end, next, previous)` with the points of each triangle that outlives an edge.
    template <class Visit>
    KERMA_HD void for_each_survivor(const Hinge& edge, const Visit& visit) const {
        for (int side = 0; side < 2; ++side) {
            const std::uint32_t end = side == 0 ? edge.a : edge.b;
            const std::uint32_t other = side == 0 ? edge.b : edge.a;
            for (const Corner& corner : fans[end]) {
                if (corner.next != other && corner.previous != other && !is_ghost(corner)) {
                    visit(at(end), at(corner.next), at(corner.previous));
                }
            }
        }
    }

    /// No triangle turns over or becomes a needle, and the vertex makes no spike.
    KERMA_HD bool keeps_shape(const Hinge& edge, const DVec3& position) const {
        constexpr double least_cosine = 0.2;
        constexpr double least_plumpness = 1e-7; // squared; 1/12 for an equilateral triangle
        const DVec3 middle = (at(edge.a) + at(edge.b)) / 2.0;
        double reach = squared(at(edge.a) - middle);
        bool sound = true;
        for_each_survivor(edge, [&](const DVec3& end, const DVec3& next, const DVec3& previous) {
            const DVec3 base = previous - next;
            const DVec3 before = glm::cross(next - end, base);
            const DVec3 after = glm::cross(next - position, base);
            const auto thinness = [&](const DVec3& tip) {
                const double sides = squared(base) + squared(next - tip) + squared(previous - tip);
                return sides * sides;
            };
            const double turn = glm::dot(before, after);
            const bool was_needle = squared(before) < least_plumpness * thinness(end);
            const bool is_needle = squared(after) < least_plumpness * thinness(position);
            const bool had_no_side = squared(before) <= 1e-20 * thinness(end);
            sound =
                sound && (was_needle || !is_needle) &&
                (had_no_side || (turn > 0 && turn * turn >= least_cosine * least_cosine *
                                                                squared(before) * squared(after)));
            reach = glm::max(reach, squared(next - middle));
        });
        return sound && squared(position - middle) <= reach;
    }
};

} // namespace kerma::mesh
