#pragma once

#include "compute/mesh/census.h"
#include "compute/mesh/distance.h"
#include "compute/mesh/simplify.h"

namespace kerma {

/// A simplified mesh, and what a user is told about it.
struct Simplification {
    DeviceMesh mesh;
    double seconds = 0; ///< of welding and collapsing alone
    bool target_met = true;
    MeshCensus census;
    std::size_t crossings = 0;
    MeshDistance error; ///< from the original
    Warnings warnings;  ///< a missed target, then the result's flaws
};

/// Simplifies, and measures the result. Throws InputError and Cancelled.
Simplification simplify_and_measure(const DeviceMesh& original, const SimplifyTarget& target,
                                    const Progress& progress = {});

} // namespace kerma
