#pragma once

#include "compute/geometry/navigator.h"
#include "compute/neutron/problem.h"

namespace kerma::neutron {

/// What turns heating into kerma.
struct Masses {
    /// Moving a source changes none of these, and so needs no new weighing.
    struct Weighed {
        World world;
        std::vector<Object> objects;
        std::vector<MaterialRecipe> materials;
        std::shared_ptr<const Phantom> phantom;
        Grid grid;

        bool operator==(const Weighed&) const = default;
    };

    Weighed of;
    std::vector<float> voxels_g_cm3;
    std::vector<double> materials_g; ///< of each substance
};

/// Null for a problem that has no kerma: an eigenvalue run, or one with groups or lattices.
/// `matter` is in host memory. Returns `earlier` if that still holds.
std::shared_ptr<const Masses> weigh(const Problem& problem, const Navigator& matter,
                                    const std::shared_ptr<const Masses>& earlier);

} // namespace kerma::neutron
