#include "compute/detect/pattern.h"

#include "compute/core/error.h"
#include "compute/detect/pyramid.h"
#include "compute/detect/symmetry.h"

#include <algorithm>

namespace kerma::detect {
namespace {

constexpr int fewest_pixels = 9;
constexpr int fewest_coarse_pixels = 30;
constexpr int most_symmetry_pixels = 64 * 64;

/// Sets the count, the mean and the variance.
void measure(PatternLevel& level) {
    double sum = 0;
    level.count = 0;
    level.for_each([&](int, int, float value) {
        sum += value;
        ++level.count;
    });
    const double mean = level.mean = sum / std::max(level.count, 1);
    double squares = 0;
    level.for_each([&](int, int, float value) { squares += (value - mean) * (value - mean); });
    level.variance = squares / std::max(level.count, 1);
}

PatternLevel full_size(const Image& image) {
    PatternLevel level{image.size, image.values, image.mask, Vec2(image.center())};
    level.mask.resize(level.values.size(), 1);
    measure(level);
    const double mean = std::exchange(level.mean, 0);
    if (level.count < fewest_pixels || std::min(image.size.x, image.size.y) < 3) {
        throw InputError("the template is too small: it has {} x {} pixels, and {} of them count. "
                         "It needs at least 3 x 3",
                         image.size.x, image.size.y, level.count);
    }
    const double deviation = std::sqrt(level.variance);
    if (!std::isfinite(deviation)) {
        throw InputError("the template has pixels that are not finite numbers");
    }
    if (deviation <= 1e-6 * std::abs(mean)) {
        throw InputError("the template is flat: all its pixels{} are {:g}, so it would match "
                         "anything. Include the object's edge, and some background",
                         image.mask.empty() ? "" : " in the mask", mean);
    }
    for (float& value : level.values) {
        value = static_cast<float>((value - mean) / deviation);
    }
    level.variance = 1;
    return level;
}

/// As Pyramid does, from the pixels in the mask alone.
PatternLevel halved(const PatternLevel& from) {
    constexpr std::array weights{0.125F, 0.375F, 0.375F, 0.125F};
    PatternLevel level{.size = (from.size + 1) / 2, .center = to_level(from.center, 1)};
    for (int y = 0; y < level.size.y; ++y) {
        for (int x = 0; x < level.size.x; ++x) {
            float sum = 0;
            float covered = 0;
            for (int j = 0; j < 4; ++j) {
                for (int i = 0; i < 4; ++i) {
                    if (from.holds(2 * x + i - 1, 2 * y + j - 1)) {
                        sum += weights[i] * weights[j] * from.at(2 * x + i - 1, 2 * y + j - 1);
                        covered += weights[i] * weights[j];
                    }
                }
            }
            level.mask.push_back(covered > 0.55F ? 1 : 0);
            level.values.push_back(covered > 0 ? sum / covered : 0);
        }
    }
    measure(level);
    return level;
}

} // namespace

std::optional<float> PatternLevel::between(const Vec2& point) const {
    const Vec2 low = glm::floor(point);
    const Vec2 part = point - low;
    float sum = 0;
    float covered = 0;
    for (int j = 0; j < 2; ++j) {
        for (int i = 0; i < 2; ++i) {
            const IVec2 p = IVec2(low) + IVec2{i, j};
            if (holds(p.x, p.y)) {
                const float weight =
                    (i == 0 ? 1 - part.x : part.x) * (j == 0 ? 1 - part.y : part.y);
                sum += weight * at(p.x, p.y);
                covered += weight;
            }
        }
    }
    return covered >= 0.5F ? std::optional{sum / covered} : std::nullopt;
}

Pattern::Pattern(const Image& image) : levels{full_size(image)} {
    while (true) {
        PatternLevel next = halved(levels.back());
        if (next.count < fewest_coarse_pixels || next.variance < 1e-4) {
            break;
        }
        levels.push_back(std::move(next));
    }
    int level = 0;
    while (level + 1 < std::ssize(levels) && levels[level].count > most_symmetry_pixels) {
        ++level;
    }
    const Symmetry symmetry = find_symmetry(levels[level]);
    round = symmetry.round;
    if (symmetry.center) {
        marker_offset = DVec2(from_level(*symmetry.center, level)) - image.center();
    }
}

} // namespace kerma::detect
