#include "compute/scene/reflection.h"

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/model/shape_cuts.h"

#include <fmt/ranges.h>

#include <ranges>

namespace kerma {
namespace {

using Faces = std::map<std::string, unsigned>;

Faces faces_of(const Shape& shape) {
    using namespace face;
    const ShapeKind kind = shape.kind;
    Faces faces;
    const auto add_pair = [&faces](const std::string& axis, unsigned low) {
        faces.insert({{'-' + axis, low}, {'+' + axis, 2 * low}, {"±" + axis, 3 * low}});
    };
    faces["side"] = side;
    if (kind == ShapeKind::box) {
        add_pair("x", low_x);
        faces["side"] = low_x | high_x;
    }
    if (kind == ShapeKind::box || kind == ShapeKind::hexagon) {
        add_pair("y", low_y);
        faces["side"] |= low_y | high_y;
    }
    if (kind != ShapeKind::sphere) {
        add_pair("z", low_z);
    }
    faces["all"] = faces["side"] | low_z | high_z;
    for (std::size_t i = 0; i < unit_cuts(shape).size(); ++i) {
        for (const std::string& name :
             {fmt::format("cut{}", i + 1), std::string("cuts"), std::string("all")}) {
            faces[name] |= first_cut << i;
        }
    }
    return faces;
}

} // namespace

unsigned reflecting_faces(const World& world) {
    const Faces known = faces_of(world.shape);
    unsigned faces = 0;
    for (const std::string& name : world.reflect) {
        const auto found = known.find(to_lower(trim(name)));
        if (found == known.end()) {
            throw InputError("world: reflect names the face '{}', but this shape has only {}", name,
                             fmt::join(known | std::views::keys, ", "));
        }
        faces |= found->second;
    }
    return world.has_shape ? faces : 0;
}

} // namespace kerma
