// Include it from .cu files, as launch.h.
#pragma once

#include "compute/core/buffer.h"
#include "compute/core/launch.h"

namespace kerma {

template <class T>
struct GatherByIndex {
    const T* values;
    const std::uint32_t* indices;
    T* gathered;

    KERMA_HD void operator()(std::uint64_t i) const { gathered[i] = values[indices[i]]; }
};

/// `values[indices[i]]` for each i: applies a selection or an order to records of any type.
template <class T>
Buffer<T> gather(const Buffer<T>& values, const Buffer<std::uint32_t>& indices) {
    Buffer<T> gathered(values.device(), indices.size());
    launch(values.device(), indices.size(),
           GatherByIndex<T>{values.data(), indices.data(), gathered.data()});
    return gathered;
}

} // namespace kerma
