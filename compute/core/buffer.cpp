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

/// Whether a card's memory comes from a pool, in the order of a stream. Time-sliced virtual GPUs
/// have none, and KERMA_NO_MEMORY_POOLS=1 treats every card so. The answer never changes, so each
/// block is freed in the way that it was allocated.
bool uses_pool(Device device) {
    // Never destroyed, since static buffers are freed after main has returned.
    static const auto* const has_pool = [] {
        const char* const setting = std::getenv("KERMA_NO_MEMORY_POOLS");
        const bool unwanted =
            setting != nullptr && *setting != '\0' && std::strcmp(setting, "0") != 0;
        auto* cards = new std::vector<bool>;
        for (const Gpu& gpu : survey_gpus().gpus) {
            int supported = 0;
            cards->push_back(
                !unwanted &&
                succeeded(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported,
                                                 gpu.device.ordinal)) &&
                supported != 0);
        }
        return cards;
    }();
    return (*has_pool)[device.ordinal];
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
    void* data = nullptr;
    if (uses_pool(device)) {
        keep_freed_memory(device);
        check(cudaMallocAsync(&data, bytes, stream));
    } else {
        check(cudaMalloc(&data, bytes));
    }
    data_.reset(data);
    zero(bytes);
}

void Memory::Release::operator()(void* data) const {
    if (!device.is_cuda()) {
        free_pages(data);
        return;
    }
    if (!succeeded(cudaSetDevice(device.ordinal))) { // a destructor has no one to tell
        return;
    }
    if (uses_pool(device)) {
        succeeded(cudaFreeAsync(data, cudaStreamPerThread));
    } else { // kernels in the stream may still use it, and cudaFree need not wait for them
        succeeded(cudaStreamSynchronize(cudaStreamPerThread));
        succeeded(cudaFree(data));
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
