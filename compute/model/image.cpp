#include "compute/model/image.h"

#include "compute/core/error.h"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

std::vector<std::uint8_t> greys_between(const Image& image, float low, float high, float gamma) {
    std::vector<std::uint8_t> greys(image.values.size());
    std::ranges::transform(image.values, greys.begin(), [=](float value) {
        const float share = high > low ? (value - low) / (high - low) : 0;
        return static_cast<std::uint8_t>(255 * std::pow(std::clamp(share, 0.0F, 1.0F), gamma));
    });
    return greys;
}

} // namespace

Image crop(const Image& image, const PixelBox& box) {
    const IVec2 room = image.size - glm::max(box.corner, 0);
    if (box.corner.x < 0 || box.corner.y < 0 || box.size.x < 1 || box.size.y < 1 ||
        box.size.x > room.x || box.size.y > room.y) {
        throw InputError("the box at {}, {} of {} x {} pixels does not lie inside the picture, "
                         "which has {} x {}",
                         box.corner.x, box.corner.y, box.size.x, box.size.y, image.size.x,
                         image.size.y);
    }
    Image part{.size = box.size, .pixel_mm = image.pixel_mm};
    for (int y = 0; y < box.size.y; ++y) {
        const std::size_t first = image.offset(box.corner.x, box.corner.y + y);
        std::copy_n(&image.values[first], box.size.x, std::back_inserter(part.values));
        if (!image.mask.empty()) {
            std::copy_n(&image.mask[first], box.size.x, std::back_inserter(part.mask));
        }
    }
    return part;
}

void apply_mask(Image& image, const Image& mask) {
    if (mask.size != image.size) {
        throw InputError("the mask has {} x {} pixels, and the template {} x {}; make them equal",
                         mask.size.x, mask.size.y, image.size.x, image.size.y);
    }
    const float half = std::ranges::max(mask.values) / 2;
    image.mask.resize(image.values.size(), 1);
    for (std::size_t i = 0; i < image.mask.size(); ++i) {
        if (mask.values[i] <= half || (!mask.mask.empty() && mask.mask[i] == 0)) {
            image.mask[i] = 0;
        }
    }
}

std::vector<float> flip_rows(const std::vector<float>& values, const IVec2& size) {
    std::vector<float> flipped;
    flipped.reserve(values.size());
    for (auto end = values.end(); end != values.begin(); end -= size.x) {
        flipped.insert(flipped.end(), end - size.x, end);
    }
    return flipped;
}

std::vector<std::uint8_t> display_greys(const Image& image) {
    std::vector<float> sorted = image.values;
    const auto outer = std::ssize(sorted) / 1000;
    const auto ranked = [&sorted](std::ptrdiff_t rank) {
        std::ranges::nth_element(sorted, sorted.begin() + rank);
        return sorted[rank];
    };
    float low = ranked(outer);
    float high = ranked(std::ssize(sorted) - 1 - outer);
    if (low == high) { // the extremes are all that there is to see
        low = std::ranges::min(sorted);
        high = std::ranges::max(sorted);
    }
    // Behind a patient a linear signal is a few per cent of that beside them, and would be black.
    const float median = high > low ? (ranked(std::ssize(sorted) / 2) - low) / (high - low) : 1;
    const float gamma =
        median > 0 && median < 0.3F ? std::max(std::log(0.3F) / std::log(median), 0.25F) : 1;
    return greys_between(image, low, high, gamma);
}

std::vector<std::uint8_t> display_greys(const Image& image, float low, float high) {
    return greys_between(image, low, high, 1);
}

} // namespace kerma
