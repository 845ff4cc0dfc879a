// Prefix sums and selection, on either back end. Counts are below 2³¹.
#pragma once

#include "compute/core/buffer.h"

#include <cstdint>

namespace kerma {

/// Replaces each value in a device's memory by the sum of those before it. On a GPU it returns at
/// once. For std::uint32_t and std::uint64_t.
template <class T>
void exclusive_scan(Device device, T* values, std::size_t count);

/// The same for a whole buffer. Waits, and returns the sum of all.
template <class T>
T exclusive_scan(Buffer<T>& values) {
    if (values.size() == 0) {
        return 0;
    }
    const T last = values.read(values.size() - 1);
    exclusive_scan(values.device(), values.data(), values.size());
    return values.read(values.size() - 1) + last;
}

/// The indices of the flags that are not 0, rising. Waits for their number.
Buffer<std::uint32_t> select_indices(const Buffer<std::uint8_t>& flags);

} // namespace kerma
