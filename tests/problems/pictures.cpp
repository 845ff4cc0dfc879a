#include "tests/problems/pictures.h"

#include "compute/core/units.h"

#include <algorithm>
#include <cmath>

namespace kerma::test {
namespace {

std::uint32_t hash(std::size_t pixel) {
    std::uint32_t h = static_cast<std::uint32_t>(pixel) * 2654435761U;
    h = (h ^ h >> 15) * 2246822519U;
    return h ^ h >> 13;
}

/// The share of the background that the nearest object lets through.
double transmission(const Outline& outline, const std::vector<Placement>& objects, const DVec2& p) {
    const Placement& nearest = *std::ranges::min_element(objects, {}, [&p](const Placement& one) {
        return glm::dot(one.position - p, one.position - p);
    });
    const DVec2 d = (p - nearest.position) / nearest.scale;
    const double c = std::cos(nearest.angle_deg * radians_per_degree);
    const double s = std::sin(nearest.angle_deg * radians_per_degree);
    return 1 - 0.4 * std::clamp(0.5 - outline(d.x * c - d.y * s, d.x * s + d.y * c) / 2, 0.0, 1.0);
}

} // namespace

double bracket(double u, double v) {
    const double plate = glm::length(DVec2{u - std::clamp(u, -32.0, 32.0), v - 10}) - 10;
    const double arm = glm::length(DVec2{u - 24, v - std::clamp(v, -26.0, 10.0)}) - 7;
    const double hole = glm::length(DVec2{u + 22, v - 10}) - 5;
    return std::max(std::min(plate, arm), -hole);
}

Outline disc(double radius) {
    return [radius](double u, double v) { return std::hypot(u, v) - radius; };
}

Outline bar(double length, double width) {
    return [=](double u, double v) {
        return std::max(std::abs(u) - length / 2, std::abs(v) - width / 2);
    };
}

Image painted(const IVec2& size, const Outline& outline, const std::vector<Placement>& objects,
              double noise) {
    Image image = Image::blank(size);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            image.at(x, y) = static_cast<float>(
                std::round(170 * transmission(outline, objects, {x, y}) +
                           noise * (hash(image.offset(x, y)) % 201 / 100.0 - 1)));
        }
    }
    return image;
}

Image painted_template(const IVec2& size, const Outline& outline) {
    return painted(size, outline, {{DVec2(size - 1) / 2.0}});
}

DetectionCase detection_w1() {
    DetectionCase w1{Image::blank({2048, 2048}), painted_template({96, 96}, bracket)};
    for (int k = 0; k < 16; ++k) {
        const IVec2 corner = 200 + 512 * IVec2{k % 4, k / 4};
        w1.objects.push_back({DVec2(corner) + DVec2{7.3, 5.7} * (1.0 * k), 10 + 137.5 * k});
    }
    const Outline outline = bracket;
    for (int y = 0; y < 2048; ++y) {
        for (int x = 0; x < 2048; ++x) {
            const double background = 170 + 30 * std::sin(x / 97.0) * std::cos(y / 131.0) +
                                      15 * std::sin((x + 2 * y) / 41.0);
            w1.image.at(x, y) = static_cast<float>(
                std::floor(background * transmission(outline, w1.objects, {x, y}) +
                           hash(w1.image.offset(x, y)) % 25 - 12 + 0.5));
        }
    }
    return w1;
}

Accuracy accuracy_of(const std::vector<detect::Match>& matches,
                     const std::vector<Placement>& objects, double angle_period_deg) {
    Accuracy accuracy;
    DVec2 squares{0};
    for (const Placement& object : objects) {
        const auto near = std::ranges::find_if(matches, [&object](const detect::Match& match) {
            return glm::distance(match.position, object.position) < 3;
        });
        if (near != matches.end()) {
            const DVec2 error{
                glm::distance(near->position, object.position),
                std::remainder(near->angle_deg.value_or(0) - object.angle_deg, angle_period_deg)};
            squares += error * error;
            ++accuracy.found;
        }
    }
    accuracy.extras = static_cast<int>(matches.size()) - accuracy.found;
    accuracy.rms_px = std::sqrt(squares.x / std::max(accuracy.found, 1));
    accuracy.rms_deg = std::sqrt(squares.y / std::max(accuracy.found, 1));
    return accuracy;
}

} // namespace kerma::test
