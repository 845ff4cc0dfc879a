#include "compute/study/simulation.h"

#include "compute/study/dose/dose_simulation.h"
#include "compute/study/neutron/neutron_simulation.h"
#include "compute/study/pet/pet_simulation.h"

namespace kerma {

std::unique_ptr<Simulation> make_simulation(Study study, Device device, const Team& team) {
    switch (study) {
    case Study::dose:
        return make_dose_simulation(device, team);
    case Study::pet:
        return make_pet_simulation(device, team);
    case Study::neutron:
        return make_neutron_simulation(device, team);
    }
    throw std::logic_error("a study has no simulation");
}

} // namespace kerma
