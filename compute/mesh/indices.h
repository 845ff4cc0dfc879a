// Indices that threads share, and searches among them.
#pragma once

#include "compute/core/atomic.h"

namespace kerma::mesh {

inline constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// The finaliser of SplitMix64: each bit of the input stirs all of the output.
KERMA_HD inline std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

/// How many of `count` items come before the first for which `is_before(i)` fails.
template <class IsBefore>
KERMA_HD std::uint32_t count_before(std::uint32_t count, const IsBefore& is_before) {
    std::uint32_t low = 0;
    while (count > 0) {
        const std::uint32_t half = count / 2;
        const bool before = is_before(low + half);
        low += before ? count - half : 0;
        count = half;
    }
    return low;
}

/// Sets that many threads join at once. Each is named by its lowest member, whatever the order.
struct DisjointSets {
    std::uint32_t* steps; ///< from each member down to its parent; all 0 at the start

    KERMA_HD std::uint32_t find(std::uint32_t member) const {
        while (const std::uint32_t step = atomic_load(steps[member])) {
            const std::uint32_t further = atomic_load(steps[member - step]);
            if (further > 0) {
                atomic_store(steps[member], step + further);
            }
            member -= step + further;
        }
        return member;
    }

    KERMA_HD void join(std::uint32_t a, std::uint32_t b) const {
        for (a = find(a), b = find(b); a != b; a = find(a), b = find(b)) {
            const std::uint32_t high = a > b ? a : b;
            if (compare_and_swap(steps[high], 0, a > b ? a - b : b - a) == 0) {
                return;
            }
        }
    }
};

} // namespace kerma::mesh
