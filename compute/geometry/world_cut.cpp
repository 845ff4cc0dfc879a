#include "compute/geometry/world_cut.h"

#include "compute/core/threads.h"
#include "compute/geometry/chords.h"

namespace kerma {

Span within_world(const Navigator& matter, const Ray& ray, const Span& span) {
    const Span inside = cross(matter.bodies[0].solid, ray, span.begin).within(span);
    return inside.empty() ? Span{span.end, span.end} : inside;
}

void cut_to_world(const Navigator& matter, const Grid& grid, std::vector<float>& densities) {
    constexpr int chords = 8;
    const Solid& world = matter.bodies[0].solid;
    const Solid voxel = make_solid(Grid{IVec3{1}, grid.spacing_mm, DVec3{0}, grid.axes});
    parallel_for(densities.size(), [&](std::size_t i) {
        if (densities[i] == 0) {
            return;
        }
        Solid box = voxel;
        box.center = Vec3(grid.to_patient(grid.voxel(i)));
        if (!surface_may_be_near(world, box.center, glm::length(box.half))) {
            densities[i] = contains(world, box.center) ? densities[i] : 0;
            return;
        }
        float all = 0;
        float inside = 0;
        fill_with_chords(box, chords, [&](const Ray& ray, const Span& span, float) {
            all += span.length();
            inside += within_world(matter, ray, span).length();
        });
        densities[i] *= inside / all;
    });
}

} // namespace kerma
