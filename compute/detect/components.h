#pragma once

#include "compute/core/buffer.h"
#include "compute/model/image.h"

namespace kerma::detect {

/// Gives each set pixel the number of its 4-connected component, and the others 0. A component that
/// is at least `too_long` wide or high gets 0 too.
Buffer<std::uint32_t> label_components(const Buffer<float>& binary, const IVec2& size,
                                       int too_long);

} // namespace kerma::detect
