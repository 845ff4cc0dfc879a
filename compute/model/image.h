#pragma once

#include "compute/core/vector.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace kerma {

using IVec2 = glm::ivec2;
using DVec2 = glm::dvec2;

/// The most pixels that an image may have, and the most along a side.
inline constexpr std::size_t max_pixels = std::size_t{1} << 27;
inline constexpr int max_image_side = 1 << 15;

struct PixelBox {
    IVec2 corner{0}; ///< left and top
    IVec2 size{0};

    bool operator==(const PixelBox&) const = default;
};

/// Grey values, in rows from the top. Pixel centres are at whole numbers, and y runs down.
struct Image {
    IVec2 size{0};
    std::vector<float> values; ///< 8-bit and 16-bit pixels are held exactly
    std::optional<DVec2> pixel_mm;
    /// Empty, or 0 for each pixel that is no part of a template.
    std::vector<std::uint8_t> mask;

    /// Filled with zeros.
    static Image blank(const IVec2& size) {
        return {size, std::vector<float>(static_cast<std::size_t>(size.x) * size.y)};
    }

    std::size_t offset(int x, int y) const { return static_cast<std::size_t>(y) * size.x + x; }
    float at(int x, int y) const { return values[offset(x, y)]; }
    float& at(int x, int y) { return values[offset(x, y)]; }
    DVec2 center() const { return DVec2(size - 1) / 2.0; }
};

/// Throws InputError unless the box lies inside the image.
Image crop(const Image& image, const PixelBox& box);

/// Masks out the pixels where `mask` is dark or transparent. Throws InputError.
void apply_mask(Image& image, const Image& mask);

/// Turns a panel's rows, which run from the bottom up, into an image's, or back.
std::vector<float> flip_rows(const std::vector<float>& values, const IVec2& size);

/// Grey levels to show, stretched over all values but the extremes.
std::vector<std::uint8_t> display_greys(const Image& image);
/// Black at `low` and white at `high`.
std::vector<std::uint8_t> display_greys(const Image& image, float low, float high);

} // namespace kerma
