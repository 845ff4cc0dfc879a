// Integer atomics commute, so their results do not depend on the order of threads.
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

} // namespace kerma
