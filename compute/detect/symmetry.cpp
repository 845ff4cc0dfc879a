#include "compute/detect/symmetry.h"

#include <algorithm>
#include <cmath>

namespace kerma::detect {
namespace {

/// The shares of an object's variance, beyond its noise, that may break each symmetry.
constexpr double half_turn_slack = 0.15;
constexpr double round_slack = 0.015;

bool on_rim(const PatternLevel& level, int x, int y) {
    return !level.holds(x - 1, y) || !level.holds(x + 1, y) || !level.holds(x, y - 1) ||
           !level.holds(x, y + 1);
}

/// Takes away the plane that fits the rim.
PatternLevel without_background(PatternLevel level) {
    DMat3 normal{1e-6};
    DVec3 moments{0};
    level.for_each([&](int x, int y, float value) {
        if (on_rim(level, x, y)) {
            const DVec3 terms{1, x, y};
            normal += glm::outerProduct(terms, terms);
            moments += terms * static_cast<double>(value);
        }
    });
    const DVec3 plane = glm::inverse(normal) * moments;
    level.for_each([&](int x, int y, float value) {
        level.values[y * level.size.x + x] =
            value - static_cast<float>(glm::dot(plane, DVec3{1, x, y}));
    });
    return level;
}

/// The sum of the values round a pixel, weighted by (side, middle, side) each way. Pixels outside
/// the mask count as the one itself.
float filtered(const PatternLevel& level, int x, int y, float side, float middle) {
    float sum = 0;
    for (int j = -1; j <= 1; ++j) {
        for (int i = -1; i <= 1; ++i) {
            sum += (i == 0 ? middle : side) * (j == 0 ? middle : side) *
                   (level.holds(x + i, y + j) ? level.at(x + i, y + j) : level.at(x, y));
        }
    }
    return sum;
}

/// From the median response to a filter that smooth shading does not pass.
double noise_variance(const PatternLevel& level) {
    std::vector<float> responses;
    level.for_each(
        [&](int x, int y, float) { responses.push_back(std::abs(filtered(level, x, y, 1, -2))); });
    const auto median = responses.begin() + std::ssize(responses) / 2;
    std::ranges::nth_element(responses, median);
    return std::pow(*median / (6 * 0.6745), 2);
}

/// Climbs the autoconvolution, from the centroid. Its peak is at twice the centre.
Vec2 center_of_half_turn(const PatternLevel& object) {
    const auto likeness = [&object](const IVec2& twice) {
        float sum = 0;
        object.for_each([&](int x, int y, float value) {
            if (object.holds(twice.x - x, twice.y - y)) {
                sum += value * object.at(twice.x - x, twice.y - y);
            }
        });
        return sum;
    };
    Vec3 moments{0, 0, 1e-20F};
    object.for_each([&](int x, int y, float value) { moments += Vec3(x, y, 1) * value * value; });
    IVec2 twice{glm::round(2.0F * Vec2(moments) / moments.z)};
    while (true) {
        const float here = likeness(twice);
        const Vec2 before{likeness(twice - IVec2{1, 0}), likeness(twice - IVec2{0, 1})};
        const Vec2 after{likeness(twice + IVec2{1, 0}), likeness(twice + IVec2{0, 1})};
        const Vec2 best = glm::max(before, after);
        const int axis = best.x > best.y ? 0 : 1;
        if (best[axis] <= here) {
            const Vec2 bend = glm::max(2 * here - before - after, 1e-20F);
            return (Vec2(twice) + (after - before) / (2.0F * bend)) / 2.0F;
        }
        twice[axis] += after[axis] > before[axis] ? 1 : -1;
    }
}

/// The variance that is left by a model in which values depend on the radius alone.
double variance_about_rings(const PatternLevel& object, const Vec2& center) {
    constexpr float rings_per_pixel = 4;
    std::vector<DVec3> rings;
    object.for_each([&](int x, int y, float value) {
        const auto ring =
            static_cast<std::size_t>(rings_per_pixel * glm::distance(Vec2(x, y), center));
        rings.resize(std::max(rings.size(), ring + 1), DVec3{0});
        rings[ring] += DVec3{1, value, value * value};
    });
    double squares = 0;
    double freedom = 1e-9;
    for (const DVec3& ring : rings) {
        if (ring.x > 0) {
            squares += ring.z - ring.y * ring.y / ring.x;
            freedom += ring.x - 1;
        }
    }
    return squares / freedom;
}

} // namespace

Symmetry find_symmetry(const PatternLevel& level) {
    const PatternLevel rough = without_background(level);
    PatternLevel object = rough;
    DVec2 sums{0};
    rough.for_each([&](int x, int y, float) {
        const float value = object.values[y * level.size.x + x] =
            filtered(rough, x, y, 0.25F, 0.5F);
        sums += DVec2{value, value * value} / static_cast<double>(level.count);
    });
    const double variance = sums.y - sums.x * sums.x;
    // Smoothing leaves 0.14 of white noise; twice that allows for noise that is not white.
    const double noise = 0.28 * noise_variance(level);
    if (variance < std::max(0.25 * level.variance, 4 * noise)) { // there is only a slope, or grain
        return {};
    }
    const Vec2 center = center_of_half_turn(object);
    double changed = 0;
    object.for_each([&](int x, int y, float value) {
        changed += std::pow(value - object.between(2.0F * center - Vec2(x, y)).value_or(0), 2);
    });
    if (changed / 2 / level.count > noise + half_turn_slack * variance) {
        return {};
    }
    return {center, variance_about_rings(object, center) <= noise + round_slack * variance};
}

} // namespace kerma::detect
