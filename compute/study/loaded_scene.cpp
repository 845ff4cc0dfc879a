#include "compute/study/loaded_scene.h"

#include "compute/geometry/solid.h"

#include <ranges>

namespace kerma {

MatterAtPoint matter_at(const LoadedScene& loaded, const DVec3& point_mm) {
    const Scene& scene = loaded.scene;
    const auto made_of = [&scene](const std::string& name) {
        const Material material = find_material(name, scene.materials);
        return MatterAtPoint{material.name, material.density_g_cm3};
    };
    for (const Object& object : std::views::reverse(scene.objects)) {
        if (object.enabled && contains(make_solid(object.shape), point_mm)) {
            return made_of(object.material);
        }
    }
    if (const auto voxel =
            loaded.phantom ? loaded.phantom->grid.voxel_at(point_mm) : std::nullopt) {
        const Medium& medium = loaded.phantom->medium(*voxel);
        return {loaded.phantom->materials[medium.material].name, medium.density_g_cm3};
    }
    const bool in_world =
        !scene.world.has_shape || contains(make_solid(scene.world.shape), point_mm);
    return made_of(in_world ? scene.world.material : "vacuum");
}

} // namespace kerma
