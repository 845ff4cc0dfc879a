#pragma once

#include "compute/study/simulation.h"

namespace kerma {

std::unique_ptr<Simulation> make_pet_simulation(Device device, const Team& team);

} // namespace kerma
