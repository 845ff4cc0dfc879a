#pragma once

#include "compute/neutron/neutron.h"
#include "compute/neutron/problem.h"

namespace kerma::neutron {

/// A material's nuclides added up on the union of their grids, which is exact since all are linear
/// between their points. It covers the low energies, where most collisions are: one search then
/// replaces one for each of a tissue's dozens of nuclides.
struct Mixture {
    std::vector<float> energies; ///< none where it would not help
    std::vector<Rates> rates;
    std::vector<int> index;
};

Mixture mix(const std::vector<Constituent>& constituents);

} // namespace kerma::neutron
