#pragma once

#include "compute/core/atomic.h"

namespace kerma::pet {

/// Adds 1 atomically, and returns the count before.
KERMA_HD inline std::uint32_t count_one(std::uint32_t& count) {
#ifdef __CUDA_ARCH__
    return atomicAdd(&count, 1U);
#else
    return std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed);
#endif
}

/// Counts are kept in so many rows, lest all threads queue at one address.
inline constexpr std::uint64_t count_rows = 64;

KERMA_HD inline std::uint64_t count_row(std::uint64_t event) {
    return event / 256 % count_rows;
}

} // namespace kerma::pet
