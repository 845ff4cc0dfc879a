#include "compute/study/mesh_shapes.h"

#include "compute/geometry/solid_mesh.h"

namespace kerma {
namespace {

/// Calls `visit(kind, item, shape)` for each mesh.
template <class Visit>
void for_each_mesh(Scene& scene, const Visit& visit) {
    const auto look_at = [&visit](const char* kind, Item& item, Shape& shape) {
        if (shape.kind == ShapeKind::mesh) {
            visit(kind, item, shape);
        }
    };
    for (Object& object : scene.objects) {
        look_at("object", object, object.shape);
    }
    for (Region& region : scene.regions) {
        look_at("region", region, region.shape);
    }
    for (Source& source : scene.sources) {
        if (source.type == SourceType::volume) {
            look_at("source", source, source.shape);
        }
    }
}

} // namespace

Scene with_surfaces_of(Scene loaded, Scene edited) {
    std::map<std::filesystem::path, std::shared_ptr<const SolidMesh>> surfaces;
    for_each_mesh(loaded, [&surfaces](const char*, const Item&, const Shape& shape) {
        if (shape.surface) {
            surfaces[shape.file] = shape.surface;
        }
    });
    for_each_mesh(edited, [&surfaces](const char*, Item& item, Shape& shape) {
        if (surfaces.contains(shape.file)) {
            attach(shape, surfaces[shape.file]);
        } else {
            item.visible = false;
        }
    });
    return edited;
}

} // namespace kerma
