#include "compute/model/shape.h"

#include "compute/core/units.h"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

/// Right angles are exact, so that a turned box keeps its faces on the axes.
DMat3 turn_about(int axis, double degrees) {
    const auto exact = [](double x) { return std::abs(x) < 1e-15 ? 0 : x; };
    const double cosine = exact(std::cos(degrees * radians_per_degree));
    const double sine = exact(std::sin(degrees * radians_per_degree));
    const int from = (axis + 1) % 3;
    const int to = (axis + 2) % 3;
    DMat3 turn{1};
    turn[from][from] = turn[to][to] = cosine;
    turn[from][to] = sine;
    turn[to][from] = -sine;
    return turn;
}

} // namespace

DMat3 Shape::axes() const {
    return turn_about(2, rotate_deg.z) * turn_about(1, rotate_deg.y) * turn_about(0, rotate_deg.x);
}

DVec3 Shape::extent_mm() const {
    switch (kind) {
    case ShapeKind::sphere:
        return DVec3{2 * radius_mm};
    case ShapeKind::cylinder:
        return {2 * radius_mm, 2 * radius_mm, length_mm};
    case ShapeKind::hexagon:
        return {4 * apothem_mm / std::numbers::sqrt3, 2 * apothem_mm, length_mm};
    default:
        return size_mm;
    }
}

std::array<double, 10> quadric_of(const Shape& shape) {
    const double radius_squared = shape.radius_mm * shape.radius_mm;
    std::array<double, 10> coefficients{};
    if (shape.kind == ShapeKind::sphere || shape.kind == ShapeKind::cylinder) {
        coefficients = {1, 1, shape.kind == ShapeKind::sphere ? 1.0 : 0.0};
        coefficients[9] = -radius_squared;
    } else if (shape.kind == ShapeKind::quadric && shape.coefficients.size() == 10) {
        std::ranges::copy(shape.coefficients, coefficients.begin());
    }
    return coefficients;
}

DVec3 rotation_degrees(const DMat3& axes) {
    const double level = std::hypot(axes[0].x, axes[0].y);
    const double about_y = std::atan2(-axes[0].z, level);
    if (level < 1e-9) { // the first and last turns share an axis
        return DVec3{std::atan2(-axes[2].y, axes[1].y), about_y, 0} / radians_per_degree;
    }
    return DVec3{std::atan2(axes[1].z, axes[2].z), about_y, std::atan2(axes[0].y, axes[0].x)} /
           radians_per_degree;
}

} // namespace kerma
