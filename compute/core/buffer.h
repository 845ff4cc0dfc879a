#pragma once

#include "compute/core/device.h"

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace kerma {

/// Copies between a device's memory and the host's, either way, and waits.
void copy_memory(Device device, void* to, const void* from, std::size_t bytes);

/// Copies within a device's memory, in the order of the calling thread's stream.
void copy_on_device(Device device, void* to, const void* from, std::size_t bytes);

/// Untyped memory on a device. Operations are ordered in the calling thread's stream.
class Memory {
public:
    Memory() = default;
    /// Filled with zeros.
    Memory(Device device, std::size_t bytes);

    Device device() const { return data_.get_deleter().device; }
    void* data() const { return data_.get(); }

    void zero(std::size_t bytes);

private:
    struct Release {
        Device device;
        void operator()(void* data) const;
    };
    std::unique_ptr<void, Release> data_;
};

/// An array that a device owns. Kernels get its `data()`.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    /// Filled with zeros.
    Buffer(Device device, std::size_t size) : memory_(device, size * sizeof(T)), size_(size) {}
    Buffer(Device device, std::span<const T> values) : Buffer(device, values.size()) {
        copy_memory(device, data(), values.data(), values.size_bytes());
    }

    Device device() const { return memory_.device(); }
    std::size_t size() const { return size_; }
    T* data() { return static_cast<T*>(memory_.data()); }
    const T* data() const { return static_cast<const T*>(memory_.data()); }

    void zero() { memory_.zero(size_ * sizeof(T)); }

    T read(std::size_t index) const {
        T value;
        copy_memory(device(), &value, data() + index, sizeof(T));
        return value;
    }

    /// A copy of `count` values from `first` on, on the same device.
    Buffer part(std::size_t first, std::size_t count) const {
        Buffer copied(device(), count);
        copy_on_device(device(), copied.data(), data() + first, count * sizeof(T));
        return copied;
    }

    Buffer copy() const { return part(0, size_); }

    std::vector<T> to_host() const {
        std::vector<T> values(size_);
        copy_memory(device(), values.data(), data(), size_ * sizeof(T));
        return values;
    }

private:
    Memory memory_;
    std::size_t size_ = 0;
};

} // namespace kerma
