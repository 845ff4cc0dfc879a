// From a scene's materials to the tables of the user's library.
#pragma once

#include "compute/core/error.h"
#include "compute/io/ace/ace_library.h"
#include "compute/neutron/problem.h"

namespace kerma {

/// How many groups the materials have; 0 where they are for continuous energy. Among multigroup
/// materials air counts as empty. Throws InputError for any other mixture of kinds.
int group_count(std::span<const Material> materials);

/// Gives each of the problem's substances its nuclides, boron uptake included. Throws InputError
/// for a table that is missing or cannot be used.
void find_constituents(neutron::Problem& problem, AceLibrary& library, Warnings& warnings,
                       const Progress& progress);

} // namespace kerma
