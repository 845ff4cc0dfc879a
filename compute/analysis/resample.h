#pragma once

#include "compute/core/progress.h"
#include "compute/model/volume.h"

namespace kerma {

/// Trilinear values at the voxel centres of `grid`; 0 outside the volume.
Volume resample(const Volume& volume, const Grid& grid, const Progress& progress = {});

/// `volume` less `reference`, on the grid of `volume`. Throws InputError where both name a unit
/// and the units differ.
Volume difference(const Volume& volume, const Volume& reference, const Progress& progress = {});

} // namespace kerma
