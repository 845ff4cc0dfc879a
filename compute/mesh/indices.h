// Indices that threads share, and searches among them.
#pragma once

#include "compute/core/atomic.h"

namespace kerma::mesh {

inline constexpr std::uint32_t no_index = ~std::uint32_t{0};

KERMA_HD inline std::uint32_t atomic_load(std::uint32_t& word) {
#ifdef __CUDA_ARCH__
    return *static_cast<volatile std::uint32_t*>(&word);
#else
    return std::atomic_ref(word).load(std::memory_order_relaxed);
#endif
}

template <class Word>
KERMA_HD void atomic_store(Word& word, Word value) {
#ifdef __CUDA_ARCH__
    *static_cast<volatile Word*>(&word) = value;
#else
    std::atomic_ref(word).store(value, std::memory_order_relaxed);
#endif
}

/// Returns the count before.
KERMA_HD inline std::uint32_t atomic_increment(std::uint32_t& count) {
#ifdef __CUDA_ARCH__
    return atomicAdd(&count, 1U);
#else
    return std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed);
#endif
}

/// Writes `value` if the word is `expected`. Returns what it was.
KERMA_HD inline std::uint32_t compare_and_swap(std::uint32_t& word, std::uint32_t expected,
                                               std::uint32_t value) {
#ifdef __CUDA_ARCH__
    return atomicCAS(&word, expected, value);
#else
    std::atomic_ref(word).compare_exchange_strong(expected, value);
    return expected;
#endif
}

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
