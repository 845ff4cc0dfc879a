// An image as kernels see it, and the score that they give to a window of it.
#pragma once

#include "compute/detect/detect.h"

#include <cmath>

namespace kerma::detect {

/// Beyond its edges the outermost pixels repeat.
struct Plane {
    const float* values = nullptr;
    IVec2 size{0};

    KERMA_HD int count() const { return size.x * size.y; }
    KERMA_HD IVec2 pixel(std::uint64_t offset) const {
        const auto i = static_cast<int>(offset);
        return {i % size.x, i / size.x};
    }
    KERMA_HD bool holds(const IVec2& p) const {
        return p.x >= 0 && p.y >= 0 && p.x < size.x && p.y < size.y;
    }
    KERMA_HD int offset(const IVec2& p) const { return p.y * size.x + p.x; }
    KERMA_HD float at(int x, int y) const {
        return values[offset(glm::clamp(IVec2{x, y}, IVec2{0}, size - 1))];
    }

    KERMA_HD float linear(const Vec2& point) const {
        const Vec2 inside{lesser(greater(point.x, 0), static_cast<float>(size.x - 1)),
                          lesser(greater(point.y, 0), static_cast<float>(size.y - 1))};
        return blend(glm::min(IVec2(inside), size - 2), inside);
    }

    /// For a point that is clear of the edges.
    KERMA_HD float linear_inside(const Vec2& point) const { return blend(IVec2(point), point); }

    /// Catmull-Rom, of the values less `base`. It smooths noise far less than `linear`.
    KERMA_HD float cubic(const Vec2& point, float base) const {
        const Vec2 low = glm::floor(point);
        const Vec4 across = cubic_weights(point.x - low.x);
        const Vec4 down = cubic_weights(point.y - low.y);
        const IVec2 first = IVec2(low) - 1;
        const glm::ivec4 columns = glm::clamp(first.x + glm::ivec4{0, 1, 2, 3}, 0, size.x - 1);
        Vec4 rows{0};
        KERMA_UNROLL
        for (int j = 0; j < 4; ++j) {
            const float* const row = values + offset({0, glm::clamp(first.y + j, 0, size.y - 1)});
            const Vec4 four{row[columns.x], row[columns.y], row[columns.z], row[columns.w]};
            rows[j] = glm::dot(across, four - base);
        }
        return glm::dot(down, rows);
    }

private:
    KERMA_HD float blend(const IVec2& low, const Vec2& point) const {
        const float* const above = values + offset(low);
        const float* const below = above + size.x;
        const Vec2 part = point - Vec2(low);
        const Vec2 top{above[0], above[1]};
        const Vec2 sides = top + (Vec2{below[0], below[1]} - top) * part.y;
        return sides.x + (sides.y - sides.x) * part.x;
    }

    KERMA_HD static Vec4 cubic_weights(float t) {
        return 0.5F * Vec4{t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2,
                           t * (t * (4 - 3 * t) + 1), t * t * (t - 1)};
    }
};

/// Sums over a window of its values less `base`, which is one of them. So single precision is
/// enough, however bright the window and wherever it lies.
struct WindowSums {
    float sum = 0;
    float squares = 0;
    float products = 0; ///< with a template of mean 0 and length 1

    KERMA_HD void add(float value, float weight) {
        sum += value;
        squares += value * value;
        products += value * weight;
    }

    /// The sum of squares about the mean; 0 where the window is flat but for rounding.
    KERMA_HD float spread(float count, float base) const {
        const float about_mean = squares - sum * sum / count;
        const float rounding = 4e-7F * base;
        return about_mean > count * rounding * rounding + 1e-35F && about_mean < 1e38F ? about_mean
                                                                                       : 0;
    }

    /// From -1 to 1, and 0 where the window is flat or not finite.
    KERMA_HD float correlation(float count, float base) const {
        const float about_mean = spread(count, base);
        return about_mean > 0 ? lesser(greater(products / sqrtf(about_mean), -1), 1) : 0;
    }
};

KERMA_HD inline float score_of(float correlation, Contrast contrast) {
    return contrast == Contrast::either ? fabsf(correlation)
           : contrast == Contrast::same ? correlation
                                        : -correlation;
}

} // namespace kerma::detect
