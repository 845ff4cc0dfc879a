#include "compute/detect/pyramid.h"

#include "compute/core/launch.h"

namespace kerma::detect {
namespace {

/// Makes a short run of a row, in which neighbours share two of their four columns.
struct Halve {
    static constexpr int run = 16;
    Plane from;
    IVec2 size;
    float* to;

    KERMA_HD int runs_in_row() const { return (size.x + run - 1) / run; }

    KERMA_HD void operator()(std::uint64_t i) const {
        const int y = static_cast<int>(i) / runs_in_row();
        const int first = static_cast<int>(i) % runs_in_row() * run;
        const glm::ivec4 rows =
            glm::clamp(2 * y + glm::ivec4{-1, 0, 1, 2}, 0, from.size.y - 1) * from.size.x;
        const auto column = [&](int x) {
            const float* const top = from.values + glm::clamp(x, 0, from.size.x - 1);
            return top[rows.x] + top[rows.w] + 3 * (top[rows.y] + top[rows.z]);
        };
        Vec2 left{column(2 * first - 1), column(2 * first)};
        for (int x = first; x < glm::min(first + run, size.x); ++x) {
            const Vec2 right{column(2 * x + 1), column(2 * x + 2)};
            to[y * size.x + x] = (left.x + right.y + 3 * (left.y + right.x)) / 64;
            left = right;
        }
    }
};

struct Pad {
    Plane from;
    int border;
    float* to;

    KERMA_HD void operator()(std::uint64_t i) const {
        const IVec2 p = Plane{nullptr, from.size + 2 * border}.pixel(i) - border;
        to[i] = from.at(p.x, p.y);
    }
};

} // namespace

Pyramid::Pyramid(Device device, const Image& image)
    : device_(device), levels_{{image.values.data(), image.size}} {
    if (device.is_cuda()) {
        levels_[0].values = memory_.emplace_back(device, image.values).data();
    }
}

Plane Pyramid::level(int level) {
    while (std::ssize(levels_) <= level) {
        const IVec2 half = size(static_cast<int>(levels_.size()));
        const Halve halve{levels_.back(), half,
                          memory_.emplace_back(device_, std::size_t{1} * half.x * half.y).data()};
        launch(device_, std::size_t{1} * halve.runs_in_row() * half.y, halve);
        levels_.push_back({halve.to, half});
    }
    return levels_[level];
}

Buffer<float> Pyramid::padded(int level, int border, int spare) {
    const std::size_t count = Plane{nullptr, size(level) + 2 * border}.count();
    Buffer<float> values(device_, count + spare);
    launch(device_, count, Pad{this->level(level), border, values.data()});
    return values;
}

} // namespace kerma::detect
