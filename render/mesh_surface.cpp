#include "render/mesh_surface.h"

namespace kerma::render {

Surface surface_of(const std::shared_ptr<const DeviceMesh>& mesh, const Vec3& plain) {
    if (mesh->triangles.size() == 0) {
        return {};
    }
    DrawArrays arrays = draw_arrays(*mesh);
    Surface surface{arrays.origin, glm::length(arrays.bounds.size()) / 2,
                    DeviceArray::of(std::move(arrays.positions)),
                    DeviceArray::of(std::move(arrays.normals)),
                    DeviceArray::of(mesh, mesh->triangles)};
    for (const MeshPart& part : mesh->parts) {
        const Colour rgb = part.colour.value_or(Colour{});
        surface.parts.push_back(
            {part.triangle_count, part.colour ? Vec3(rgb[0], rgb[1], rgb[2]) / 255.0F : plain});
    }
    if (surface.parts.empty()) {
        surface.parts.push_back({mesh->triangles.size(), plain});
    }
    if (mesh->vertex_colours.size() > 0) {
        surface.colours = DeviceArray::of(mesh, mesh->vertex_colours);
    }
    return surface;
}

} // namespace kerma::render
