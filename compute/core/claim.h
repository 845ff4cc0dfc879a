#pragma once

#include "compute/core/atomic.h"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#endif

namespace kerma {

/// Reserves places at the end of a shared list, and returns the first. A warp's lanes ask as one,
/// or all of a GPU's threads would queue at that one address.
KERMA_HD inline std::uint64_t claim_places(std::uint64_t& taken, std::uint32_t places) {
#ifdef __CUDA_ARCH__
    const auto lanes = cooperative_groups::coalesced_threads();
    const std::uint32_t so_far = cooperative_groups::inclusive_scan(lanes, places);
    const unsigned last = lanes.size() - 1;
    unsigned long long first = 0;
    if (lanes.thread_rank() == last) {
        first = atomicAdd(reinterpret_cast<unsigned long long*>(&taken), so_far);
    }
    return lanes.shfl(first, last) + so_far - places;
#else
    return std::atomic_ref(taken).fetch_add(places, std::memory_order_relaxed);
#endif
}

/// Lanes that part in a loop with such a claim in it stay apart, and take turns, until all of them
/// that are still running have come here.
KERMA_HD inline void regroup() {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
}

} // namespace kerma
