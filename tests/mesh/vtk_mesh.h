// VTK as a peer.
#pragma once

#include "compute/model/mesh.h"
#include "compute/model/volume.h"

#include <span>

namespace kerma::test {

struct PeerResult {
    Mesh mesh;
    double seconds = 0; ///< of the peer's own work, without any copying
};

/// By vtkQuadricDecimation, with its defaults.
PeerResult vtk_decimated(const Mesh& mesh, double ratio);

/// By vtkFlyingEdges3D at 0, without normals. The mesh is left out.
PeerResult vtk_contoured(const Volume& volume);

/// By vtkImplicitPolyDataDistance, without the sign.
std::vector<double> vtk_distances(const Mesh& mesh, std::span<const DVec3> points);

} // namespace kerma::test
