#pragma once

#include "compute/core/device.h"

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace kerma {

/// Untyped memory on a device. Operations are ordered in the calling thread's stream.
class Memory {
public:
    Memory() = default;
    /// Filled with zeros.
    Memory(Device device, std::size_t bytes);

    Device device() const { return data_.get_deleter().device; }
    void* data() const { return data_.get(); }

    void zero(std::size_t bytes);
    void write(const void* host, std::size_t bytes);
    void read(void* host, std::size_t offset, std::size_t bytes) const;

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
        memory_.write(values.data(), values.size_bytes());
    }

    Device device() const { return memory_.device(); }
    std::size_t size() const { return size_; }
    T* data() { return static_cast<T*>(memory_.data()); }
    const T* data() const { return static_cast<const T*>(memory_.data()); }

    void zero() { memory_.zero(size_ * sizeof(T)); }

    T read(std::size_t index) const {
        T value;
        memory_.read(&value, index * sizeof(T), sizeof(T));
        return value;
    }

    std::vector<T> to_host() const {
        std::vector<T> values(size_);
        memory_.read(values.data(), 0, size_ * sizeof(T));
        return values;
    }

private:
    Memory memory_;
    std::size_t size_ = 0;
};

} // namespace kerma
