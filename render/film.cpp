#include "render/film.h"

#include <algorithm>
#include <cmath>

namespace kerma::render {

std::vector<std::uint8_t> film_greys(const std::vector<float>& exposure) {
    std::vector<std::uint8_t> greys(exposure.size(), 255);
    std::vector<float> lit = exposure;
    std::erase_if(lit, [](float value) { return !(value > 0); });
    if (lit.empty()) {
        return greys;
    }
    const auto quantile = [&lit](std::ptrdiff_t percent) {
        const auto nth = lit.begin() + std::ssize(lit) * percent / 100;
        std::ranges::nth_element(lit, nth);
        return *nth;
    };
    const float most = quantile(99);
    const float range = std::max(std::log(most / quantile(2)), 0.5F);
    std::ranges::transform(exposure, greys.begin(), [=](float value) {
        // Bone stays short of white, which leaves room for metal.
        const float depth = value > 0 ? std::max(std::log(most / value) / range, 0.0F) : 2;
        const float share = 0.08F + 0.7F * depth * std::sqrt(depth);
        return static_cast<std::uint8_t>(255 * std::clamp(share, 0.0F, 1.0F));
    });
    return greys;
}

} // namespace kerma::render
