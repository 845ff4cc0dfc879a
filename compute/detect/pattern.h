// A template at each size of the pyramid, and what its symmetry is.
#pragma once

#include "compute/model/image.h"

namespace kerma::detect {

/// Its values are about a mean of 0, with a variance of 1 at full size.
struct PatternLevel {
    IVec2 size{0};
    std::vector<float> values;
    std::vector<std::uint8_t> mask;
    Vec2 center{0}; ///< the template's, in this level's pixels
    int count = 0;  ///< of pixels in the mask
    double mean = 0;
    double variance = 0; ///< so the share of the template's contrast that is left

    bool holds(int x, int y) const {
        return x >= 0 && y >= 0 && x < size.x && y < size.y && mask[y * size.x + x] != 0;
    }
    float at(int x, int y) const { return values[y * size.x + x]; }
    /// Interpolated; none outside the mask.
    std::optional<float> between(const Vec2& point) const;

    /// Calls `visit(x, y, value)` for each pixel in the mask.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                if (mask[y * size.x + x] != 0) {
                    visit(x, y, at(x, y));
                }
            }
        }
    }
};

struct Pattern {
    std::vector<PatternLevel> levels; ///< down to about 6 x 6 pixels
    /// From the template's centre to that of its object, if that looks the same upside down.
    std::optional<DVec2> marker_offset;
    bool round = false; ///< the object looks the same at any angle

    /// Throws InputError for a template that is too small, flat or not finite.
    explicit Pattern(const Image& image);
};

} // namespace kerma::detect
