// Sorting, on either back end. Keys are std::uint32_t or std::uint64_t, and fewer than 2³¹. A GPU
// is quicker for knowing that all are below 2^`bits`, and returns at once. The buffers may get
// other memory: ask for their `data()` afterwards.
#pragma once

#include "compute/core/buffer.h"

#include <cstdint>

namespace kerma {

template <class Key>
void sort_keys(Buffer<Key>& keys, int bits = 8 * sizeof(Key));

/// Sorts the keys, and returns where each was before. Equal keys keep their order.
template <class Key>
Buffer<std::uint32_t> sort_with_order(Buffer<Key>& keys, int bits = 8 * sizeof(Key));

} // namespace kerma
