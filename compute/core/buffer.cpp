#include "compute/core/buffer.h"

#include "compute/core/cuda_check.h"
#include "compute/core/platform.h"
#include "compute/core/threads.h"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace kerma {
namespace {

/// Freed blocks stay in the pool, so that a snapshot per frame costs no call into the driver.
void keep_freed_memory(Device device) {
    cudaMemPool_t pool = nullptr;
    check(cudaDeviceGetDefaultMemPool(&pool, device.ordinal));
    std::uint64_t kept_bytes = std::uint64_t{1} << 30;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
}

} // namespace

void copy_memory(Device device, void* to, const void* from, std::size_t bytes) {
    if (bytes == 0) {
        return;
    }
    if (device.is_cuda()) {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_on(device)));
        synchronize(device);
    } else {
        std::memcpy(to, from, bytes);
    }
}

void copy_on_device(Device device, void* to, const void* from, std::size_t bytes) {
    if (bytes > 0 && device.is_cuda()) {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream_on(device)));
        return;
    }
    parallel_ranges(bytes, [=](std::size_t begin, std::size_t end) {
        std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                    end - begin);
    });
}

Memory::Memory(Device device, std::size_t bytes) : data_(nullptr, Release{device}) {
    if (bytes == 0) {
        return;
    }
    if (!device.is_cuda()) {
        data_.reset(std::calloc(bytes, 1));
        if (!data_) {
            throw std::bad_alloc();
        }
        prefer_large_pages(data(), bytes);
        return;
    }
    cudaStream_t stream = stream_on(device);
    keep_freed_memory(device);
    void* data = nullptr;
    check(cudaMallocAsync(&data, bytes, stream));
    data_.reset(data);
    zero(bytes);
}

void Memory::Release::operator()(void* data) const {
    if (!device.is_cuda()) {
        std::free(data);
    } else if (succeeded(cudaSetDevice(device.ordinal))) { // a destructor has no one to tell
        succeeded(cudaFreeAsync(data, cudaStreamPerThread));
    }
}

void Memory::zero(std::size_t bytes) {
    if (bytes > 0 && device().is_cuda()) {
        check(cudaMemsetAsync(data(), 0, bytes, stream_on(device())));
        return;
    }
    parallel_ranges(bytes, [this](std::size_t begin, std::size_t end) {
        std::memset(static_cast<char*>(data()) + begin, 0, end - begin);
    });
}

} // namespace kerma
