#include "compute/core/archive.h"

#include "compute/core/cuda_check.h"

#include <cstring>

namespace kerma {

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

std::size_t Archive::length(std::uint64_t count) {
    pass(count);
    require(!loading_ || count <= bytes_.size() - loaded_);
    return count;
}

void Archive::pass_bytes(Device device, void* data, std::size_t size) {
    if (loading_) {
        require(size <= bytes_.size() - loaded_);
        copy_memory(device, data, bytes_.data() + loaded_, size);
        loaded_ += size;
    } else {
        bytes_.resize(bytes_.size() + size);
        copy_memory(device, bytes_.data() + bytes_.size() - size, data, size);
    }
}

void Archive::require(bool fits) {
    if (!fits) {
        throw InputError("the data come from another build of Kerma");
    }
}

} // namespace kerma
