#pragma once

#include "compute/core/progress.h"
#include "compute/mesh/device_mesh.h"

namespace kerma {

/// In the meshes' unit. It is measured exactly, both ways, from every vertex and from 200,000
/// points spread by area over each surface.
struct MeshDistance {
    double mean = 0;      ///< of the spread points
    double hausdorff = 0; ///< the greatest of all

    // On the meshes' device. A vertex that no triangle uses has 0.
    Buffer<float> per_vertex;           ///< from each vertex of the mesh to the reference
    Buffer<float> per_reference_vertex; ///< from each vertex of the reference to the mesh
};

/// Both meshes are on one device. Throws InputError if one has no triangle, and Cancelled.
MeshDistance measure_distance(const DeviceMesh& mesh, const DeviceMesh& reference,
                              const Progress& progress = {});

/// From each point to the nearest place on a mesh, on whose device they are.
Buffer<double> distances_to(const DeviceMesh& mesh, const Buffer<DVec3>& points);

} // namespace kerma
