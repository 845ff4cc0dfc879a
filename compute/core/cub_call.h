#pragma once

#include "compute/core/buffer.h"
#include "compute/core/cuda_check.h"

namespace kerma {

/// Runs `algorithm(scratch, bytes, stream)` as CUB wants: once to learn the size of its scratch
/// memory, and once to work.
template <class Algorithm>
void call_cub(Device device, const Algorithm& algorithm) {
    std::size_t bytes = 0;
    check(algorithm(nullptr, bytes, stream_on(device)));
    const Memory scratch(device, bytes);
    check(algorithm(scratch.data(), bytes, stream_on(device)));
}

} // namespace kerma
