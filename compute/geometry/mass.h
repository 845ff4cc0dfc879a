// Masses, which turn energy into dose. They are measured on the host, with the rays that photons
// follow, so thin and small objects count in full.
#pragma once

#include "compute/geometry/binned_solid.h"
#include "compute/geometry/navigator.h"

#include <vector>

namespace kerma {

/// The mean density of each voxel of a grid that shares the phantom's axes, g/cm³.
std::vector<float> voxel_densities(const Navigator& matter, const Grid& grid,
                                   const Phantom* phantom);

/// The mass of each of a phantom's materials, g.
std::vector<double> phantom_masses(const Phantom& phantom);

/// The mass of each material in all bodies, g. `masses` comes in as the phantom's.
std::vector<double> material_masses(const Navigator& matter, std::vector<double> masses);

/// Takes from each material's mass what lies outside the world, the first body.
void cut_to_world(const Navigator& matter, std::vector<double>& masses);

struct BinContent {
    double volume_mm3 = 0;
    double mass_g = 0;
};

/// Matter outside the world meets photons, but not neutrons.
enum class Reach { everywhere, world };

std::vector<BinContent> bin_contents(const Navigator& matter, const BinnedSolid& region,
                                     Reach reach = Reach::everywhere);

double volume_mm3(const Solid& solid);

} // namespace kerma
