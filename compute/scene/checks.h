// The parts of check_scene that go beyond the limits of single keys. Each takes a tidied scene
// whose keys are within those limits, and throws InputError.
#pragma once

#include "compute/scene/scene.h"

namespace kerma {

void check_cuts(const Scene& scene);
void check_world(const Scene& scene);
void check_materials(const Scene& scene);
void check_lattices(const Scene& scene);
void check_sources(const Scene& scene);
void check_pet_settings(const Scene& scene);
void check_neutron_settings(const NeutronSettings& settings);

} // namespace kerma
