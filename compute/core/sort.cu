#include "compute/core/sort.h"

#include "compute/core/cub_call.h"
#include "compute/core/launch.h"

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#endif
#include <tbb/parallel_sort.h>

namespace kerma {
namespace {

struct WriteOwnIndex {
    std::uint32_t* indices;

    KERMA_HD void operator()(std::uint64_t i) const { indices[i] = static_cast<std::uint32_t>(i); }
};

template <class Key>
void sort_pairs_on_cpu(Key* keys, std::uint32_t* values, std::size_t count) {
    struct Pair {
        Key key;
        std::uint32_t place;
        std::uint32_t value;
    };
    Buffer<Pair> buffer(Device{}, count);
    Pair* const pairs = buffer.data();
    parallel_for(count, [&](std::size_t i) {
        pairs[i] = {keys[i], static_cast<std::uint32_t>(i), values[i]};
    });
    tbb::parallel_sort(pairs, pairs + count, [](const Pair& a, const Pair& b) {
        return a.key != b.key ? a.key < b.key : a.place < b.place;
    });
    parallel_for(count, [&](std::size_t i) {
        keys[i] = pairs[i].key;
        values[i] = pairs[i].value;
    });
}

/// Moves each value with its key.
template <class Key>
void sort_pairs(Buffer<Key>& keys, Buffer<std::uint32_t>& values, [[maybe_unused]] int bits) {
    KERMA_EXPECT(keys.size() == values.size());
#ifdef __CUDACC__
    if (keys.device().is_cuda()) {
        Buffer<Key> sorted(keys.device(), keys.size());
        Buffer<std::uint32_t> moved(keys.device(), keys.size());
        call_cub(keys.device(), [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
            return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), sorted.data(),
                                                   values.data(), moved.data(),
                                                   static_cast<int>(keys.size()), 0, bits, stream);
        });
        keys = std::move(sorted);
        values = std::move(moved);
        return;
    }
#endif
    sort_pairs_on_cpu(keys.data(), values.data(), keys.size());
}

} // namespace

template <class Key>
void sort_keys(Buffer<Key>& keys, [[maybe_unused]] int bits) {
#ifdef __CUDACC__
    if (keys.device().is_cuda()) {
        Buffer<Key> sorted(keys.device(), keys.size());
        call_cub(keys.device(), [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
            return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted.data(),
                                                  static_cast<int>(keys.size()), 0, bits, stream);
        });
        keys = std::move(sorted);
        return;
    }
#endif
    tbb::parallel_sort(keys.data(), keys.data() + keys.size());
}

template <class Key>
Buffer<std::uint32_t> sort_with_order(Buffer<Key>& keys, int bits) {
    Buffer<std::uint32_t> order(keys.device(), keys.size());
    launch(keys.device(), keys.size(), WriteOwnIndex{order.data()});
    sort_pairs(keys, order, bits);
    return order;
}

template void sort_keys(Buffer<std::uint32_t>&, int);
template void sort_keys(Buffer<std::uint64_t>&, int);
template Buffer<std::uint32_t> sort_with_order(Buffer<std::uint32_t>&, int);
template Buffer<std::uint32_t> sort_with_order(Buffer<std::uint64_t>&, int);

} // namespace kerma
