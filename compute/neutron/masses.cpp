#include "compute/neutron/masses.h"

#include "compute/geometry/mass.h"
#include "compute/geometry/world_cut.h"

namespace kerma::neutron {

std::shared_ptr<const Masses> weigh(const Problem& problem, const Navigator& matter,
                                    const std::shared_ptr<const Masses>& earlier) {
    const Scene& scene = problem.scene;
    if (problem.eigenvalue() || problem.groups > 0 || !scene.lattices.empty()) {
        return nullptr;
    }
    Masses masses{{scene.world, scene.objects, scene.materials, problem.phantom, problem.grid}};
    if (earlier && earlier->of == masses.of) {
        return earlier;
    }
    masses.voxels_g_cm3 = voxel_densities(matter, problem.grid, problem.phantom.get());
    std::vector<double> own =
        problem.phantom ? phantom_masses(*problem.phantom) : std::vector<double>{};
    own.resize(problem.substances.size());
    masses.materials_g = material_masses(matter, std::move(own));
    if (scene.world.has_shape) {
        cut_to_world(matter, problem.grid, masses.voxels_g_cm3);
        cut_to_world(matter, masses.materials_g);
    }
    return std::make_shared<const Masses>(std::move(masses));
}

} // namespace kerma::neutron
