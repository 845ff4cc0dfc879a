#pragma once

#include "compute/photon/emitter.h"

namespace kerma::photon {

/// A medium that attenuates at least as much as any voxel of a cell, at every energy.
struct alignas(8) Majorant {
    std::uint16_t material = 0;
    bool fills_cell = false; ///< every voxel is this medium, so none need be read
    float density_g_cm3 = 0;
};

/// All that transport reads, in one device's memory.
struct TransportView {
    CrossSections xs;
    Navigator matter;
    CellLayout cells;
    const Majorant* majorants = nullptr; ///< of each cell
    Emitters emitters;
    std::uint64_t seed = 0;
};

} // namespace kerma::photon
