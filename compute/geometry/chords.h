// Integrals over a volume, taken along evenly spread chords.
#pragma once

#include "compute/geometry/navigator.h"

#include <algorithm>
#include <numbers>

namespace kerma {

/// Calls `visit(ray, span, offset)` for chords that fill a box evenly. They run along its diagonal
/// and wrap round at the sides, so each sees a foil parallel to any face in its true share.
/// `count` is a Fibonacci number: the starts form a golden-ratio lattice.
template <class Visit>
void fill_with_chords(const Solid& box, int count, Visit visit) {
    const Vec3 diagonal = 2.0F * box.half;
    const float length = glm::length(diagonal);
    const Vec3 direction = box.axes * (diagonal / length);
    for (int i = 0; i < count; ++i) {
        const double place = i + 0.5;
        const Vec3 start(place / count, glm::fract(place * std::numbers::phi), 0);
        const std::array cuts{0.0F, 1 - std::max(start.x, start.y), 1 - std::min(start.x, start.y),
                              1.0F};
        for (int piece = 0; piece < 3; ++piece) {
            const float half_share = (cuts.at(piece + 1) - cuts.at(piece)) / 2;
            const Vec3 middle = glm::fract(start + cuts.at(piece) + half_share);
            visit(Ray{box.to_patient((middle - 0.5F) * diagonal), direction},
                  Span{-half_share * length, half_share * length},
                  static_cast<float>(glm::fract(place * std::numbers::sqrt2)));
        }
    }
}

/// Calls `visit(medium, length)` for the matter along a stretch of a ray.
template <class Visit>
void for_matter(const Navigator& matter, const Ray& ray, const Span& range, float offset,
                Visit visit) {
    matter.walk(ray, range, {}, [&](const Span& span, const Body& body) {
        matter.sample_media(ray, span, body, offset, visit);
    });
}

/// Density times length along a stretch of a ray.
inline double thickness(const Navigator& matter, const Ray& ray, const Span& range, float offset) {
    double sum = 0;
    for_matter(matter, ray, range, offset,
               [&](const Medium& medium, float length) { sum += medium.density_g_cm3 * length; });
    return sum;
}

} // namespace kerma
