#include "compute/core/scan.h"

#include "compute/core/cub_call.h"
#include "compute/core/launch.h"

#ifdef __CUDACC__
#include <cub/device/device_scan.cuh>
#endif
#include <tbb/blocked_range.h>
#include <tbb/parallel_scan.h>

#include <utility>

namespace kerma {
namespace {

struct CountFlag {
    const std::uint8_t* flags;
    std::uint32_t* counts;

    KERMA_HD void operator()(std::uint64_t i) const { counts[i] = flags[i] != 0 ? 1 : 0; }
};

struct WriteIndex {
    const std::uint8_t* flags;
    const std::uint32_t* places;
    std::uint32_t* indices;

    KERMA_HD void operator()(std::uint64_t i) const {
        if (flags[i] != 0) {
            indices[places[i]] = static_cast<std::uint32_t>(i);
        }
    }
};

} // namespace

template <class T>
void exclusive_scan([[maybe_unused]] Device device, T* values, std::size_t count) {
#ifdef __CUDACC__
    if (device.is_cuda()) {
        call_cub(device, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
            return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, static_cast<int>(count),
                                                 stream);
        });
        return;
    }
#endif
    using Range = tbb::blocked_range<std::size_t>;
    constexpr std::size_t grain = 1 << 14;
    const auto scan = [values](const Range& range, T sum, bool is_final) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
            sum += is_final ? std::exchange(values[i], sum) : values[i];
        }
        return sum;
    };
    tbb::parallel_scan(Range(0, count, grain), T{0}, scan, std::plus<T>{});
}

template void exclusive_scan(Device, std::uint32_t*, std::size_t);
template void exclusive_scan(Device, std::uint64_t*, std::size_t);

Buffer<std::uint32_t> select_indices(const Buffer<std::uint8_t>& flags) {
    const Device device = flags.device();
    Buffer<std::uint32_t> places(device, flags.size() + 1);
    launch(device, flags.size(), CountFlag{flags.data(), places.data()});
    exclusive_scan(device, places.data(), places.size());
    Buffer<std::uint32_t> indices(device, places.read(flags.size()));
    launch(device, flags.size(), WriteIndex{flags.data(), places.data(), indices.data()});
    return indices;
}

} // namespace kerma
