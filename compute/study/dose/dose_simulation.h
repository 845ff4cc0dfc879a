#pragma once

#include "compute/study/simulation.h"
#include "compute/transport/problem.h"

namespace kerma {

/// What the engine is given of a dose study.
transport::Problem dose_problem(const LoadedScene& loaded);

std::unique_ptr<Simulation> make_dose_simulation(Device device, const Team& team);

} // namespace kerma
