#pragma once

#include "compute/study/simulation.h"

namespace kerma {

std::unique_ptr<Simulation> make_neutron_simulation(Device device, const Team& team);

} // namespace kerma
