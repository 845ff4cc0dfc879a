#pragma once

#include "compute/core/buffer.h"
#include "compute/detect/plane.h"

namespace kerma::detect {

/// A position at full size as one in a level, which has 2^level pixels in each of its own.
KERMA_HD inline Vec2 to_level(const Vec2& position, int level) {
    return (position + 0.5F) / static_cast<float>(1 << level) - 0.5F;
}

KERMA_HD inline Vec2 from_level(const Vec2& position, int level) {
    return (position + 0.5F) * static_cast<float>(1 << level) - 0.5F;
}

/// An image on a device, and ever smaller copies: smoothed by (1 3 3 1) / 8, and halved.
class Pyramid {
public:
    /// The CPU reads the image where it lies.
    Pyramid(Device device, const Image& image);

    Device device() const { return device_; }
    IVec2 size(int level) const { return (levels_[0].size + (1 << level) - 1) >> level; }
    /// Made when first asked for.
    Plane level(int level);
    /// A level with a border of repeated pixels, and `spare` more values at its end.
    Buffer<float> padded(int level, int border, int spare);

private:
    Device device_;
    std::vector<Plane> levels_;
    std::vector<Buffer<float>> memory_;
};

} // namespace kerma::detect
