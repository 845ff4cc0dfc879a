#include "compute/transport/estimator_choice.h"

#include "compute/core/units.h"
#include "compute/model/shape_cuts.h"
#include "compute/photon/attenuation.h"

#include <algorithm>
#include <cmath>

namespace kerma::transport {
namespace {

/// A track scores every voxel that it crosses, and a collision only one. That gain is gone once a
/// voxel is about this many mean free paths across, since a history with tracks costs 1.5
/// times as much there on a CPU, and 2.5 times on a GPU.
double break_even_paths(Device device) {
    return device.is_cuda() ? 0.5 : 1;
}

double per_mm(const Material& material, double density_g_cm3, double energy_kev) {
    return photon::attenuation(material, energy_kev).total() * density_g_cm3 / mm_per_cm;
}

/// The mean attenuation of a phantom's matter, from a sample of its voxels. None if all is air.
std::optional<double> phantom_per_mm(const Phantom& phantom, double energy_kev) {
    std::vector<double> densities(phantom.materials.size());
    double count = 0;
    const std::size_t stride = (phantom.voxels.size() / 1009) | 1;
    for (std::size_t i = 0; i < phantom.voxels.size(); i += stride) {
        if (const Medium& medium = phantom.media[phantom.voxels[i]];
            medium.density_g_cm3 >= densest_gas_g_cm3) {
            densities[medium.material] += medium.density_g_cm3;
            ++count;
        }
    }
    double sum = 0;
    for (std::size_t m = 0; m < densities.size(); ++m) {
        sum += densities[m] > 0 ? per_mm(phantom.materials[m], densities[m], energy_kev) : 0;
    }
    return count > 0 ? std::optional{sum / count} : std::nullopt;
}

} // namespace

Estimator estimator_for(const Problem& problem, Device device) {
    const Scene& scene = problem.scene;
    if (scene.run.dose_to == DoseTo::water) { // a collision knows only the medium's own share
        return Estimator::track;
    }
    if (scene.run.estimator != Estimator::automatic) {
        return scene.run.estimator;
    }
    // Collisions must do for the most penetrating source, in the most transparent matter.
    double energy_kev = min_photon_kev;
    for (const Spectrum& spectrum : problem.spectra) {
        energy_kev = std::max(energy_kev, spectrum.mean_kev());
    }
    const double voxel_mm = std::cbrt(problem.grid.voxel_volume_mm3());
    std::vector<double> paths; // of each piece of matter, in a voxel
    const auto add = [&](const std::string& name, double thickness_mm) {
        if (const Material material = find_material(name, scene.materials);
            material.density_g_cm3 >= densest_gas_g_cm3) {
            paths.push_back(per_mm(material, material.density_g_cm3, energy_kev) *
                            std::min(thickness_mm, voxel_mm));
        }
    };
    if (problem.phantom) {
        paths.push_back(phantom_per_mm(*problem.phantom, energy_kev).value_or(0) * voxel_mm);
    }
    add(scene.world.material, voxel_mm);
    const auto is_thin = [device](double in_voxel) { return in_voxel < break_even_paths(device); };
    for (const Object& object : scene.objects) {
        if (paths.empty() || !is_thin(paths.back())) {
            add(object.material, thickness_mm(object.shape));
        }
    }
    for (const Lattice& lattice : scene.lattices) {
        for (const LatticePart& part : lattice.parts) {
            if (part.lattice.empty()) {
                add(part.material, thickness_mm(part.shape));
            }
        }
    }
    return paths.empty() || std::ranges::any_of(paths, is_thin) ? Estimator::track
                                                                : Estimator::collision;
}

} // namespace kerma::transport
