#pragma once

#include "compute/photon/emitter.h"

namespace kerma::photon {

/// All that transport reads, in one device's memory.
struct TransportView {
    CrossSections xs;
    Navigator matter;
    CellLayout cells;
    /// For each cell, a medium that attenuates at least as much as any of its voxels, at every
    /// energy.
    const Medium* majorants = nullptr;
    Emitters emitters;
    std::uint64_t seed = 0;
};

} // namespace kerma::photon
