// Integer sums and maxima commute, so they do not depend on the order of threads.
#pragma once

#include "compute/core/macros.h"

#include <atomic>
#include <cstdint>

namespace kerma {

KERMA_HD inline void atomic_add(std::uint64_t& sum, std::uint64_t term) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(&sum));
    atomicAdd(reinterpret_cast<unsigned long long*>(&sum), term);
#else
    std::atomic_ref(sum).fetch_add(term, std::memory_order_relaxed);
#endif
}

KERMA_HD inline void atomic_max(std::uint32_t& highest, std::uint32_t value) {
#ifdef __CUDA_ARCH__
    if (value > highest) {
        atomicMax(&highest, value);
    }
#else
    const std::atomic_ref shared(highest);
    std::uint32_t seen = shared.load(std::memory_order_relaxed);
    while (value > seen && !shared.compare_exchange_weak(seen, value)) {
    }
#endif
}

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

} // namespace kerma
