// Closed surfaces round the high values of a volume.
#pragma once

#include "compute/core/progress.h"
#include "compute/mesh/device_mesh.h"
#include "compute/model/volume.h"

namespace kerma {

/// They apply in this order.
struct SurfaceOptions {
    double smooth_mm = 0;       ///< the width (σ) of a filter that smooths without shrinking
    std::optional<Bounds> crop; ///< the surface is cut to this box, and closed along it
    bool fill_cavities = false;
    bool largest_piece = false;
};

/// The surface round the voxels whose value is `level` or more, in patient coordinates, on the
/// device of `values`. It is closed, also where it meets the volume's faces, and manifold, and it
/// faces outwards. It is empty if there is no such voxel. Throws InputError and Cancelled.
DeviceMesh iso_surface(const Grid& grid, const Buffer<float>& values, double level,
                       const SurfaceOptions& options = {}, const Progress& progress = {});

DeviceMesh iso_surface(Device device, const Volume& volume, double level,
                       const SurfaceOptions& options = {}, const Progress& progress = {});

/// The same for an organ or a label. It is one part, with the structure's name and colour.
DeviceMesh structure_surface(Device device, const Structure& structure,
                             const SurfaceOptions& options = {}, const Progress& progress = {});

} // namespace kerma
