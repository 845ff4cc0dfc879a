#include "compute/core/failure.h"

#include "compute/core/error.h"

#include <new>

namespace kerma {

Failure::Failure(const std::exception& error)
    : cause(dynamic_cast<const std::bad_alloc*>(&error) != nullptr
                ? "there is not enough memory; use a coarser grid or a smaller input"
                : error.what()),
      of_gpu(dynamic_cast<const GpuError*>(&error) != nullptr) {}

} // namespace kerma
