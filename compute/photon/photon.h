// A photon, and what an observer is told about it.
#pragma once

#include "compute/core/lane.h"
#include "compute/geometry/navigator.h"
#include "compute/photon/interactions.h"

namespace kerma::photon {

/// What has happened to a photon, as bits. A primary has none.
enum Past : std::uint32_t {
    had_rayleigh = 1,
    had_compton = 2,
    born_in_matter = 4, ///< a characteristic x-ray or an annihilation photon
};

struct Photon {
    Ray ray;
    float energy_kev = 0;
    int emitter = 0;
    std::uint32_t past = 0;
};

/// A straight path from the photon's ray's origin, to a collision or out of the scene.
struct Flight {
    double length = far_away_mm;
    TablePoint energy;
    Vec2 spare{0}; ///< uniform numbers that the history does not use: for rounding and offsets

    // Of the collision, if there is one.
    int body = -1;
    Medium medium;
    float pick = 0; ///< see choose_process

    KERMA_HD bool escapes() const { return body < 0; }
};

/// Ignores everything. An observer hides the calls that it wants; `lane` is for tallies.
struct Observer {
    KERMA_HD void born(const Photon& /*photon*/) const {}
    KERMA_HD void flew(const Photon& /*photon*/, const Flight& /*flight*/, Lane& /*lane*/) const {}
    /// The photon is at the site, with the energy that it arrived with.
    KERMA_HD void collided(const Photon& /*photon*/, const Flight& /*flight*/, Process /*process*/,
                           float /*deposit_kev*/, Lane& /*lane*/) const {}
};

} // namespace kerma::photon
