// The collapse of one edge: where the new vertex goes, what that costs, and whether it is allowed.
// Quadrics come from the present triangles alone, and the new vertex keeps the enclosed volume
// (Lindstrom and Turk, IEEE Visualization 1998, doi:10.1109/VISUAL.1998.745314).
#pragma once

#include "compute/mesh/fans.h"
#include "compute/mesh/quadric.h"
#include "compute/mesh/triangle_math.h"

namespace kerma::mesh {

/// A joined vertex takes the later of its ends' roles.
enum class Role : std::uint32_t {
    inner,
    seam,  ///< on the border between two parts
    rim,   ///< on the edge of a hole
    fixed, ///< where borders meet, or the surface is not manifold
};

/// A place as the sum of two floats, so that offsets are precise however short, and take no
/// doubles.
struct Point {
    Vec3 high, low;

    KERMA_HD Vec3 operator-(const Point& from) const {
        return (high - from.high) + (low - from.low);
    }

    KERMA_HD DVec3 precisely_from(const Point& from) const {
        return (DVec3{high} - DVec3{from.high}) + DVec3{low - from.low};
    }

    KERMA_HD Point moved(const DVec3& by) const {
        const DVec3 place = DVec3{high} + DVec3{low} + by;
        const Vec3 rounded{place};
        return {rounded, Vec3{place - DVec3{rounded}}};
    }
};

/// Rounds work in units of a few millionths of the mesh's size. A length's sixth power
/// then fits a float, and so does the fourth power of the shortest that a Point resolves.
struct Frame {
    DVec3 centre;
    double scale; ///< a power of two, so that it rounds nothing

    KERMA_HD Point point(const DVec3& position) const {
        return Point{}.moved((position - centre) * scale);
    }

    /// A coordinate that has not moved from `origin` comes back exactly.
    KERMA_HD DVec3 position(const Point& place, const DVec3& origin) const {
        return origin - point(origin).precisely_from(place) / scale;
    }
};

/// Small, since a CPU spends most of a round waiting for memory.
struct alignas(16) Vertex {
    Point point;
    float error;               ///< an estimate of its distance from the input
    std::uint32_t origin : 30; ///< a vertex of the input nearby, whose colour it has
    Role role : 2;
};

/// An edge's triangle on either side, as its first end sees them.
struct Hinge {
    std::uint32_t a, b;
    std::uint32_t left, right; ///< the vertices opposite
    bool is_border;            ///< a seam or a rim
};

struct Placement {
    Vec3 offset; ///< from the edge's first end
    float cost;  ///< area times squared distance
    float area;
    bool keeps_volume;
};

/// A mesh between two rounds. Its last vertex is a ghost, with an empty fan, to which ghost
/// triangles join every rim: so each edge has two sides, and holes need no rules of their own.
struct Surface {
    /// More triangles round a vertex would be slivers, and slow to test.
    static constexpr std::uint32_t max_valence = 48;

    const Vertex* vertices;
    FanView fans;
    const Quadric* quadrics;    ///< valid while edges are priced
    const std::uint32_t* parts; ///< of each triangle, ghosts too; null if all are of one
    std::uint32_t ghost;

    KERMA_HD const Point& at(std::uint32_t v) const { return vertices[v].point; }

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
            const Vec3 out = at(corner.next) - at(v);
            const Vec3 in = at(corner.previous) - at(v);
            const Vec3 normal = glm::cross(out, in);
            if (is_ghost(corner) || squared(normal) == 0) {
                continue;
            }
            const float per_length = 1 / std::sqrt(squared(normal));
            sum.planes.add(normal, per_length / 2);
            sum.normal += normal;
            // A plane at right angles holds a border in its place, weighted by its squared length.
            if (on_border && is_border(v, corner.next)) {
                sum.planes.add(glm::cross(out, normal * per_length), 1);
            }
            if (on_border && is_border(v, corner.previous)) {
                sum.planes.add(glm::cross(in, normal * per_length), 1);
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

    /// Given the quadrics of its ends.
    KERMA_HD Placement place(const Hinge& edge, const Quadric& a, const Quadric& b) const {
        const Role role_a = vertices[edge.a].role;
        const Role role_b = vertices[edge.b].role;
        const Vec3 half = (at(edge.b) - at(edge.a)) * 0.5F;
        const float area = a.planes.trace() + b.planes.trace();
        Vec3 offset{0}; // from the middle
        bool keeps_volume = false;
        if (role_a == Role::fixed || role_b == Role::fixed) {
            offset = role_a == Role::fixed ? -half : half;
        } else if (area > 0) {
            // The two triangles on the edge are in both sums.
            const Vec3 normal =
                a.normal + b.normal - glm::cross(2.0F * half, at(edge.left) - at(edge.right));
            // An open surface has no volume, and too short a normal points nowhere.
            keeps_volume =
                role_a != Role::rim && role_b != Role::rim && squared(normal) > 1e-4F * area * area;
            offset = best_offset(a, b, half, keeps_volume ? normal : Vec3{0});
        }
        const float cost = a.planes.at(offset + half) + b.planes.at(offset - half);
        return {half + offset, greater(cost, 0) + length_cost(area, 2.0F * half), area,
                keeps_volume};
    }

    /// Where the surface is flat, shorter edges go first.
    KERMA_HD static float length_cost(float area, const Vec3& along) {
        return 1e-8F * area * squared(along);
    }

    /// The cost of the best place on the edge itself. Both ends find the same bits.
    KERMA_HD float rough_cost(std::uint32_t a, std::uint32_t b) const {
        const Vec3 along = at(b) - at(a);
        const SymmetricMatrix& planes_a = quadrics[a].planes;
        const SymmetricMatrix& planes_b = quadrics[b].planes;
        const float least = greater(length_cost(planes_a.trace() + planes_b.trace(), along),
                                    std::numeric_limits<float>::min());
        const float move_a = greater(planes_a.at(along), least);
        const float move_b = greater(planes_b.at(along), least);
        return lesser(move_a, move_b) * (greater(move_a, move_b) / (move_a + move_b));
    }

    /// Where the joined vertex goes. Doubles give back the volume that rounding took.
    KERMA_HD Point point(const Hinge& edge, const Placement& placed) const {
        const Point& a = at(edge.a);
        if (vertices[edge.a].role == Role::fixed || vertices[edge.b].role == Role::fixed) {
            return vertices[edge.a].role == Role::fixed ? a : at(edge.b);
        }
        DVec3 offset{placed.offset};
        if (placed.keeps_volume) {
            DVec3 normal{0}; // of the cone from `a` to the ring
            DVec3 at_b{0};   // and of its part that spans the triangles of `b`
            for_each_survivor(edge, [&](std::uint32_t end, const Corner& corner) {
                const DVec3 side = glm::cross(at(corner.next).precisely_from(a),
                                              at(corner.previous).precisely_from(a));
                normal += side;
                if (end == edge.b) {
                    at_b += side;
                }
            });
            const double missing =
                glm::dot(at(edge.b).precisely_from(a), at_b) - glm::dot(offset, normal);
            offset += normal * (missing / squared(normal));
        }
        return a.moved(offset);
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

    /// Calls `visit(end, corner)` for each triangle that outlives an edge.
    template <class Visit>
    KERMA_HD void for_each_survivor(const Hinge& edge, const Visit& visit) const {
        KERMA_UNROLL
        for (int side = 0; side < 2; ++side) {
            const std::uint32_t end = side == 0 ? edge.a : edge.b;
            const std::uint32_t other = side == 0 ? edge.b : edge.a;
            for (const Corner& corner : fans[end]) {
                if (corner.next != other && corner.previous != other && !is_ghost(corner)) {
                    visit(end, corner);
                }
            }
        }
    }

    /// No triangle turns over or becomes a needle, and the vertex makes no spike. Places
    /// are from the edge's first end.
    KERMA_HD bool keeps_shape(const Hinge& edge, const Vec3& position) const {
        constexpr float least_cosine = 0.2F;
        constexpr float least_plumpness = 1e-7F; // squared; 1/12 for an equilateral triangle
        const Vec3 along = at(edge.b) - at(edge.a);
        const Vec3 middle = along * 0.5F;
        float reach = squared(middle);
        bool sound = true;
        for_each_survivor(edge, [&](std::uint32_t v, const Corner& corner) {
            const Vec3 end = v == edge.a ? Vec3{0} : along;
            const Vec3 next = at(corner.next) - at(edge.a);
            const Vec3 previous = at(corner.previous) - at(edge.a);
            const Vec3 base = previous - next;
            const Vec3 before = glm::cross(next - end, base);
            const Vec3 after = glm::cross(next - position, base);
            const auto thinness = [&](const Vec3& tip) {
                const float sides = squared(base) + squared(next - tip) + squared(previous - tip);
                return sides * sides;
            };
            const float turn = glm::dot(before, after);
            const bool is_needle = squared(after) < least_plumpness * thinness(position);
            // Divided first, since an eighth power would overflow.
            const bool turns = turn <= 0 || turn * (turn / squared(before)) <
                                                least_cosine * least_cosine * squared(after);
            if (is_needle || turns) {
                const bool was_needle = squared(before) < least_plumpness * thinness(end);
                const bool had_no_side = squared(before) <= 1e-13F * thinness(end);
                sound = sound && (was_needle || !is_needle) && (had_no_side || !turns);
            }
            reach = greater(reach, squared(next - middle));
        });
        return sound && squared(position - middle) <= reach;
    }
};

} // namespace kerma::mesh
