// The kernels of one round of collapses, in the order in which they run. Each has a thread for each
// vertex, and none depends on the order of threads.
#pragma once

#include "compute/mesh/drift.h"

#include <bit>

namespace kerma::mesh {

/// An edge's cost where it may not collapse.
inline constexpr float barred = std::numeric_limits<float>::infinity();
inline constexpr std::uint64_t no_bid = ~std::uint64_t{0};

struct Round {
    Surface surface;
    float* costs;            ///< of the edge from each corner's vertex to its `next`
    std::uint64_t* bids;     ///< the rank of each vertex's best edge, then that edge's lower end
    std::uint32_t* choices;  ///< the other end of that edge
    std::uint32_t* partners; ///< the other end of a vertex's collapse, or no_index
    std::uint8_t* touched;   ///< whether a collapse changes a triangle of the vertex
    double error_limit;      ///< infinite if there is none

    KERMA_HD float& cost(const Corner& corner) const {
        return costs[&corner - surface.fans.corners];
    }
    KERMA_HD bool limits_error() const {
        return error_limit < std::numeric_limits<double>::infinity();
    }

    KERMA_HD bool allows(const Hinge& edge, const Placement& placed) const {
        return surface.keeps_topology(edge) && surface.keeps_shape(edge, placed.position) &&
               (!limits_error() || Drift{surface, edge, placed}.stays_within(error_limit));
    }
};

struct BeginRound : Round {
    Quadric* quadrics;

    KERMA_HD void operator()(std::uint32_t v) const {
        quadrics[v] = surface.quadric(v);
        bids[v] = 0;
        partners[v] = no_index;
        touched[v] = 0;
    }
};

/// The full tests take longer than the price, so they are left to the few edges that win, unless
/// this is `thorough`.
template <bool thorough>
struct PriceEdges : Round {
    double cost_scale; ///< brings costs into the range of a float

    KERMA_HD float price(const Hinge& edge) const {
        if (!surface.follows_borders(edge)) {
            return barred;
        }
        const Placement placed = surface.place(edge);
        if ((limits_error() && !Drift{surface, edge, placed}.may_stay_within(error_limit)) ||
            (thorough && !allows(edge, placed))) {
            return barred;
        }
        return greater(static_cast<float>(placed.cost * cost_scale), 0);
    }

    KERMA_HD void operator()(std::uint32_t v) const {
        for (const Corner& there : surface.fans[v]) {
            if (!surface.may_join(v, there.next)) {
                cost(there) = barred;
            } else if (v < there.next) {
                const Corner& back = surface.corner(there.next, v);
                cost(there) = cost(back) = price(surface.hinge(v, there, back));
            }
        }
    }
};

/// Each vertex bids for its best edge that is cheap enough, and clear of the collapses so far.
struct Bid : Round {
    float dearest;
    std::uint32_t salt;

    /// Costs within half an octave rank at random, and so do all that are far below the dearest.
    /// Otherwise a tie, or a long slope, would have one winner at its end, and none if that edge is
    /// not allowed.
    KERMA_HD std::uint64_t rank(std::uint32_t v, const Corner& corner) const {
        const float ranked = greater(cost(corner), dearest / 32);
        const std::uint32_t noise =
            ((v + salt) * 0x9E3779B1 ^ (corner.next + salt) * 0x9E3779B1) * 0x85EBCA6B;
        return (std::bit_cast<std::uint32_t>(ranked) & 0x7FC00000) | noise >> 10;
    }

    KERMA_HD void operator()(std::uint32_t v) const {
        std::uint64_t best = no_bid;
        std::uint32_t choice = 0;
        if (bids[v] != no_bid && touched[v] == 0) {
            for (const Corner& corner : surface.fans[v]) {
                const std::uint32_t w = corner.next;
                const bool open = (cost(corner) <= dearest) & (touched[w] == 0);
                const std::uint64_t bid = open ? rank(v, corner) << 32 | glm::min(v, w) : no_bid;
                choice = bid < best ? w : choice;
                best = glm::min(bid, best);
            }
        }
        bids[v] = best;
        choices[v] = choice;
    }
};

/// An edge wins if no neighbour of its ends has a better bid; so no two winners share a triangle.
struct Award : Round {
    std::uint32_t* refusals;

    KERMA_HD bool is_outbid(std::uint32_t end, std::uint64_t bid) const {
        std::uint64_t best = bid;
        for (const Corner& corner : surface.fans[end]) {
            best = glm::min(best, bids[corner.next]);
        }
        return best < bid;
    }

    KERMA_HD void touch_neighbours(std::uint32_t end) const {
        for (const Corner& corner : surface.fans[end]) {
            atomic_store(touched[corner.next], std::uint8_t{1});
        }
    }

    KERMA_HD void operator()(std::uint32_t a) const {
        const std::uint64_t bid = bids[a];
        const std::uint32_t b = choices[a];
        if (static_cast<std::uint32_t>(bid) != a || bids[b] != bid || is_outbid(a, bid) ||
            is_outbid(b, bid)) {
            return;
        }
        const Corner& there = surface.corner(a, b);
        const Corner& back = surface.corner(b, a);
        const Hinge edge = surface.hinge(a, there, back);
        if (!allows(edge, surface.place(edge))) {
            cost(there) = cost(back) = barred;
            atomic_increment(*refusals);
            return;
        }
        partners[a] = b;
        partners[b] = a;
        touch_neighbours(a);
        touch_neighbours(b);
    }
};

/// In the last round: the triangles that each collapse removes, at its lower end.
struct CountRemovals : Round {
    std::uint64_t* counts;

    KERMA_HD void operator()(std::uint32_t v) const {
        counts[v] = 0;
        if (partners[v] != no_index && v < partners[v]) {
            const Hinge edge = surface.hinge(v, partners[v]);
            counts[v] = edge.left == surface.ghost || edge.right == surface.ghost ? 1 : 2;
        }
    }
};

/// Then calls off those that come after the target is met.
struct CallOffSurplus : Round {
    const std::uint64_t* removed_before;
    std::uint64_t wanted;

    KERMA_HD void operator()(std::uint32_t v) const {
        if (removed_before[glm::min(v, partners[v])] >= wanted) {
            partners[v] = no_index;
        }
    }
};

/// What stays of each vertex: 1 in the upper half of a word, its corners in the lower.
struct CountSurvivors : Round {
    std::uint64_t* counts;

    KERMA_HD void operator()(std::uint32_t v) const {
        const std::uint32_t partner = partners[v];
        std::uint32_t corners = surface.fans[v].size;
        if (partner != no_index) {
            corners += surface.fans[partner].size - 4;
        } else if (touched[v] != 0) {
            for (const Corner& corner : surface.fans[v]) {
                corners -= partners[corner.next] == corner.previous ? 1 : 0;
            }
        }
        counts[v] = partner < v ? 0 : std::uint64_t{1} << 32 | corners;
    }
};

/// Writes the next round's mesh. Fans are merged and renumbered, never sorted again.
struct Rewrite : Round {
    const std::uint64_t* places; ///< the scan of the survivors' counts
    Vertex* vertices;
    std::uint32_t* starts;
    Corner* corners;

    KERMA_HD std::uint32_t renumbered(std::uint32_t v) const {
        return static_cast<std::uint32_t>(places[glm::min(v, partners[v])] >> 32);
    }

    KERMA_HD Corner* copy_fan(std::uint32_t v, std::uint32_t number, Corner* out) const {
        for (const Corner& corner : surface.fans[v]) {
            const Corner copy{renumbered(corner.next), renumbered(corner.previous),
                              corner.triangle};
            if (copy.next != copy.previous && copy.next != number && copy.previous != number) {
                *out++ = copy;
            }
        }
        return out;
    }

    KERMA_HD Vertex joined(std::uint32_t a, std::uint32_t b) const {
        const Hinge edge = surface.hinge(a, b);
        const Placement placed = surface.place(edge);
        const Vertex& first = surface.vertices[a];
        const Vertex& second = surface.vertices[b];
        const bool nearer_first =
            squared(placed.position - first.position) <= squared(placed.position - second.position);
        return {placed.position,
                limits_error() ? static_cast<float>(Drift{surface, edge, placed}.error_after()) : 0,
                nearer_first ? first.colour : second.colour,
                first.role > second.role ? first.role : second.role};
    }

    KERMA_HD void operator()(std::uint32_t v) const {
        const std::uint32_t partner = partners[v];
        if (partner < v) {
            return;
        }
        const auto number = static_cast<std::uint32_t>(places[v] >> 32);
        const auto start = static_cast<std::uint32_t>(places[v]);
        starts[number] = start;
        Corner* const end = copy_fan(v, number, corners + start);
        if (partner != no_index) {
            copy_fan(partner, number, end);
        }
        vertices[number] = partner != no_index ? joined(v, partner) : surface.vertices[v];
        if (v == surface.ghost) {
            starts[number + 1] = start;
        }
    }
};

} // namespace kerma::mesh
