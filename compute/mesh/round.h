// The kernels of one round of collapses, in the order in which they run. Each has a thread for each
// vertex, and none depends on the order of threads. `screen` and `fetch` are for `sweep`.
#pragma once

#include "compute/mesh/drift.h"

#include <bit>

namespace kerma::mesh {

/// An edge's cost where it may not collapse.
inline constexpr float barred = std::numeric_limits<float>::infinity();
inline constexpr std::uint64_t no_bid = ~std::uint64_t{0};

/// All ones or none. Masks stand for branches that a CPU would often guess wrongly.
template <class Word = std::uint32_t>
KERMA_HD Word mask(bool set) {
    return Word{0} - static_cast<Word>(set);
}

struct Round {
    Surface surface;
    float* costs;            ///< of the edge from each corner's vertex to its `next`
    std::uint64_t* bids;     ///< the rank of each vertex's best edge, then that edge's lower end
    std::uint32_t* choices;  ///< the other end of that edge; once joined, the vertex opposite
    std::uint32_t* partners; ///< the other end of a vertex's collapse, or no_index
    std::uint8_t* touched;   ///< whether a collapse changes a triangle of the vertex
    float error_limit;       ///< in the Frame; infinite if there is none

    KERMA_HD float& cost(const Corner& corner) const {
        return costs[&corner - surface.fans.corners];
    }
    KERMA_HD bool limits_error() const {
        return error_limit < std::numeric_limits<float>::infinity();
    }

    KERMA_HD bool allows(const Hinge& edge, const Placement& placed, bool limited) const {
        return surface.keeps_topology(edge) && surface.keeps_shape(edge, placed.offset) &&
               (!limited || Drift{surface, edge, placed}.stays_within(error_limit));
    }

    /// Two cache lines mostly hold it.
    void fetch_fan(std::uint32_t v) const {
        const Corner* const first = surface.fans[v].begin();
        __builtin_prefetch(first);
        __builtin_prefetch(first + 5);
    }
    void fetch_costs(std::uint32_t v) const { __builtin_prefetch(costs + surface.fans.starts[v]); }
};

struct BeginRound : Round {
    Quadric* quadrics; ///< null if the last round's costs are kept

    KERMA_HD void operator()(std::uint32_t v) const {
        if (quadrics != nullptr) {
            quadrics[v] = surface.quadric(v);
        }
        bids[v] = 0; // none yet
        choices[v] = v;
        partners[v] = no_index;
        touched[v] = 0;
    }
};

/// The full tests take longer than the price, so they are left to the few edges that win, unless
/// this is `thorough`.
template <bool thorough>
struct PriceEdges : Round {
    KERMA_HD float price(const Hinge& edge) const {
        if (!surface.follows_borders(edge)) {
            return barred;
        }
        const Placement placed =
            surface.place(edge, surface.quadrics[edge.a], surface.quadrics[edge.b]);
        if ((limits_error() && !Drift{surface, edge, placed}.may_stay_within(error_limit)) ||
            (thorough && !allows(edge, placed, limits_error()))) {
            return barred;
        }
        return placed.cost;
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

/// Far from the target it is enough to tell cheap edges from dear ones.
struct PriceRoughly : Round {
    KERMA_HD void operator()(std::uint32_t v) const {
        const bool inner = surface.vertices[v].role == Role::inner;
        for (const Corner& there : surface.fans[v]) {
            const bool open = surface.may_join(v, there.next) &&
                              (inner || surface.follows_borders(surface.hinge(v, there.next)));
            cost(there) = open ? surface.rough_cost(v, there.next) : barred;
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

    /// A bid stands until either end is touched.
    KERMA_HD bool screen(std::uint32_t v) const {
        const std::uint64_t last = bids[v];
        const bool out = (last == no_bid) | (touched[v] != 0);
        bids[v] = last | mask<std::uint64_t>(out);
        return !out & ((last == 0) | (touched[choices[v]] != 0));
    }

    void fetch(std::uint32_t v) const {
        fetch_fan(v);
        fetch_costs(v);
    }

    KERMA_HD void operator()(std::uint32_t v) const {
        std::uint64_t best = no_bid;
        for (const Corner& corner : surface.fans[v]) {
            const bool closed = (cost(corner) > dearest) | (touched[corner.next] != 0);
            best =
                glm::min(best, rank(v, corner) << 32 | corner.next | mask<std::uint64_t>(closed));
        }
        const auto choice = static_cast<std::uint32_t>(best);
        bids[v] = (best >> 32 << 32) | glm::min(v, choice) | mask<std::uint64_t>(best == no_bid);
        choices[v] = best == no_bid ? 0 : choice;
    }
};

/// An edge wins if no neighbour of its ends has a better bid; so no two winners share a triangle.
struct Award : Round {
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

    /// Whether it is the lower end of an edge that both ends chose.
    KERMA_HD bool screen(std::uint32_t a) const {
        return (static_cast<std::uint32_t>(bids[a]) == a) & (bids[choices[a]] == bids[a]);
    }

    void fetch(std::uint32_t a) const {
        fetch_fan(a);
        fetch_fan(choices[a]);
    }

    KERMA_HD void operator()(std::uint32_t a) const {
        const std::uint32_t b = choices[a];
        if (is_outbid(a, bids[a]) || is_outbid(b, bids[a])) {
            return;
        }
        partners[a] = b;
        partners[b] = a;
        touch_neighbours(a);
        touch_neighbours(b);
    }
};

/// Tests each winner, and makes its new vertex while its triangles are in the cache. The code
/// for an error limit would cost a GPU its registers, so it is there only if `limited`.
template <bool limited>
struct Join : Round {
    Vertex* joined; ///< at the lower end
    std::uint32_t* refusals;

    KERMA_HD bool screen(std::uint32_t a) const {
        const std::uint32_t b = atomic_load(partners[a]);
        return (a < b) & (b != no_index);
    }

    void fetch(std::uint32_t a) const {
        fetch_fan(a);
        fetch_fan(partners[a]);
    }

    /// The neighbours, once the fans have come.
    void fetch_more(std::uint32_t a) const {
        for (const std::uint32_t end : {a, partners[a]}) {
            const Fan fan = surface.fans[end];
            for (std::uint32_t i = 0; i < 7; ++i) { // a loop of one length is foreseen
                __builtin_prefetch(&surface.at(fan.corners[glm::min(i, fan.size - 1)].next));
            }
        }
    }

    KERMA_HD void operator()(std::uint32_t a) const {
        const std::uint32_t b = partners[a];
        const Corner& there = surface.corner(a, b);
        const Corner& back = surface.corner(b, a);
        const Hinge edge = surface.hinge(a, there, back);
        const Placement placed = surface.place(edge, surface.quadric(a), surface.quadric(b));
        if (!allows(edge, placed, limited)) {
            cost(there) = cost(back) = barred;
            atomic_store(partners[a], no_index);
            atomic_store(partners[b], no_index);
            atomic_increment(*refusals);
            return;
        }
        choices[a] = edge.left;
        choices[b] = edge.right;
        const Vertex& first = surface.vertices[a];
        const Vertex& second = surface.vertices[b];
        const bool nearer_first =
            squared(placed.offset) <= squared(placed.offset - (second.point - first.point));
        // A fixed vertex must find its own place in the input.
        const bool from_first =
            first.role == Role::fixed || (second.role != Role::fixed && nearer_first);
        joined[a] = Vertex{surface.point(edge, placed),
                           limited ? Drift{surface, edge, placed}.error_after() : 0,
                           from_first ? first.origin : second.origin,
                           first.role > second.role ? first.role : second.role};
    }
};

/// In the last round: the triangles that each collapse removes, at its lower end.
struct CountRemovals : Round {
    std::uint64_t* counts;

    KERMA_HD void operator()(std::uint32_t v) const {
        counts[v] = 0;
        if (partners[v] != no_index && v < partners[v]) {
            counts[v] =
                choices[v] == surface.ghost || choices[partners[v]] == surface.ghost ? 1 : 2;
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
        const bool joins = partner != no_index;
        const std::uint32_t gained = surface.fans[joins ? partner : v].size - 4;
        const std::uint32_t corners = surface.fans[v].size + (gained & mask(joins));
        counts[v] = (std::uint64_t{1} << 32 | corners) & mask<std::uint64_t>(partner > v);
    }
};

/// A vertex opposite a collapse loses a corner.
struct DiscountOpposite : Round {
    static constexpr std::uint64_t minus_one = ~std::uint64_t{0};

    std::uint64_t* counts;

    KERMA_HD bool screen(std::uint32_t v) const {
        return (partners[v] != no_index) & (choices[v] != surface.ghost);
    }
    void fetch(std::uint32_t v) const { __builtin_prefetch(counts + choices[v]); }
    KERMA_HD void operator()(std::uint32_t v) const { atomic_add(counts[choices[v]], minus_one); }
};

/// Writes the next round's mesh. Fans are merged and renumbered, never sorted again.
struct Rewrite : Round {
    const std::uint64_t* places; ///< the scan of the survivors' counts
    const Vertex* joined;
    float* kept_costs; ///< or null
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
                if (kept_costs != nullptr) {
                    // The edges of a joined vertex wait for the next pricing.
                    const bool stays = (partners[v] & partners[corner.next]) == no_index;
                    const auto least = std::bit_cast<std::uint32_t>(barred) & mask(!stays);
                    kept_costs[out - corners] = greater(cost(corner), std::bit_cast<float>(least));
                }
                *out++ = copy;
            }
        }
        return out;
    }

    KERMA_HD bool screen(std::uint32_t v) const { return partners[v] > v; }

    void fetch(std::uint32_t v) const {
        const std::uint32_t joins = mask(partners[v] != no_index);
        fetch_fan(partners[v] & joins);
        fetch_costs(partners[v] & joins);
        __builtin_prefetch(joined + (v & joins));
        __builtin_prefetch(&joined[v & joins].error); // it may straddle two lines
    }

    KERMA_HD void operator()(std::uint32_t v) const {
        const std::uint32_t partner = partners[v];
        const auto number = static_cast<std::uint32_t>(places[v] >> 32);
        const auto start = static_cast<std::uint32_t>(places[v]);
        starts[number] = start;
        Corner* const end = copy_fan(v, number, corners + start);
        if (partner != no_index) {
            copy_fan(partner, number, end);
        }
        vertices[number] = partner != no_index ? joined[v] : surface.vertices[v];
        if (v == surface.ghost) {
            starts[number + 1] = start;
        }
    }
};

} // namespace kerma::mesh
