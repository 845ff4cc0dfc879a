#pragma once

#include "compute/core/atomic.h"

namespace kerma::pet {

/// Counts are kept in so many rows, lest all threads queue at one address.
inline constexpr std::uint64_t count_rows = 64;

KERMA_HD inline std::uint64_t count_row(std::uint64_t event) {
    return event / 256 % count_rows;
}

} // namespace kerma::pet
