#pragma once

#include "compute/photon/transport_view.h"

namespace kerma::photon {

/// A bound on the attenuation in each coarse cell of a phantom. Air then costs one step per cell,
/// and a metal voxel slows only the photons in its own.
struct Majorants {
    CellLayout layout;
    std::vector<Majorant> cells;
};

/// `xs` is in host memory, and its first materials are the phantom's.
Majorants find_majorants(const Phantom& phantom, const CrossSections& xs);

} // namespace kerma::photon
