#include "compute/geometry/solid.h"

#include "compute/geometry/solid_mesh.h"
#include "compute/model/shape_cuts.h"

#include <algorithm>

namespace kerma {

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
    if (const std::vector<CutPlane> planes = unit_cuts(shape); !planes.empty()) {
        std::array<SolidCut, max_cuts> cuts{};
        for (const CutPlane& plane : planes) {
            cuts.at(solid.cut_count++) = {Vec3(plane.normal), static_cast<float>(plane.offset_mm)};
        }
        solid.cuts = cuts;
    }
    return solid;
}

Solid on_device(Solid solid, Device device) {
    if (solid.kind == ShapeKind::mesh && solid.mesh.owner != nullptr) {
        solid.mesh = solid.mesh.owner->tree(device);
    }
    return solid;
}

Solid make_solid(const Grid& grid) {
    return {ShapeKind::box, Vec3(grid.center_mm()), Mat3(grid.axes), Vec3(grid.extent_mm() / 2.0)};
}

} // namespace kerma
