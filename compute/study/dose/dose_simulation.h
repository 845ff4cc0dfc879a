#pragma once

#include "compute/study/simulation.h"

namespace kerma {

std::unique_ptr<Simulation> make_dose_simulation(Device device, const Team& team);

} // namespace kerma
