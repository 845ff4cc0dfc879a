#include "compute/geometry/solid.h"

#include "compute/geometry/solid_mesh.h"

#include <algorithm>

namespace kerma {
namespace {

bool quadric_may_be_near(const std::array<float, 10>& q, const Vec3& p, float reach) {
    using namespace solid_detail;
    Vec3 gradient{q[6], q[7], q[8]};
    float curvature = 0; // no less than the form's largest eigenvalue
    for (int axis = 0; axis < 3; ++axis) {
        gradient[axis] += 2 * quadric_form(q, p, Mat3{1}[axis]);
        curvature = std::max(curvature, std::abs(q.at(axis)));
    }
    curvature += (std::abs(q[3]) + std::abs(q[4]) + std::abs(q[5])) / 2;
    return std::abs(quadric_value(q, p)) <= (glm::length(gradient) + curvature * reach) * reach;
}

} // namespace

Solid make_solid(const Shape& shape) {
    Solid solid{shape.kind, Vec3(shape.center_mm), Mat3(shape.axes()),
                Vec3(shape.extent_mm() / 2.0)};
    if (shape.kind == ShapeKind::quadric) {
        // Scaling changes no root, and keeps any user's numbers within single precision.
        const double scale = std::abs(
            std::ranges::max(shape.coefficients, {}, [](double x) { return std::abs(x); }));
        std::ranges::transform(shape.coefficients, solid.coefficients.begin(), [scale](double x) {
            return static_cast<float>(scale > 0 ? x / scale : 0);
        });
    }
    if (shape.kind == ShapeKind::mesh && shape.surface) {
        solid.mesh_scale = static_cast<float>(shape.scale);
        solid.mesh = shape.surface->tree();
    }
    return solid;
}

Solid on_device(Solid solid, Device device) {
    if (solid.mesh.owner != nullptr) {
        solid.mesh = solid.mesh.owner->tree(device);
    }
    return solid;
}

Solid make_solid(const Grid& grid) {
    return {ShapeKind::box, Vec3(grid.center_mm()), Mat3(grid.axes), Vec3(grid.extent_mm() / 2.0)};
}

bool surface_may_be_near(const Solid& solid, const Vec3& point, float reach) {
    // Each distance is signed, negative inside, and never overstated.
    const Vec3 p = solid.to_local(point);
    const float to_box = largest(glm::abs(p) - solid.half);
    float distance = to_box;
    switch (solid.kind) {
    case ShapeKind::box:
        break;
    case ShapeKind::sphere:
        distance = glm::length(p) - solid.half.x;
        break;
    case ShapeKind::cylinder:
        distance = std::max(to_box, glm::length(Vec2(p)) - solid.half.x);
        break;
    case ShapeKind::hexagon:
        distance = std::max(to_box, solid_detail::sin60 * std::abs(p.x) + 0.5F * std::abs(p.y) -
                                        solid.half.y);
        break;
    case ShapeKind::quadric:
        if (to_box <= reach && quadric_may_be_near(solid.coefficients, p, reach)) {
            return true;
        }
        break;
    case ShapeKind::mesh:
        return to_box <= reach && solid.mesh.owner != nullptr &&
               solid.mesh.owner->may_be_near(p / solid.mesh_scale, reach / solid.mesh_scale);
    }
    return std::abs(distance) <= reach;
}

} // namespace kerma
