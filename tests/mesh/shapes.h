// Volumes and meshes whose figures are known.
#pragma once

#include "compute/core/threads.h"
#include "compute/model/mesh.h"
#include "compute/model/volume.h"

namespace kerma::test {

template <class Function>
Volume sampled(const Grid& grid, const Function& value_at) {
    Volume volume{grid, std::vector<float>(grid.voxel_count())};
    parallel_for(volume.values.size(), [&](std::size_t i) {
        volume.values[i] = static_cast<float>(value_at(grid.to_patient(grid.voxel(i))));
    });
    return volume;
}

/// Four periods of a gyroid, cut to a ball, on so many points a side from -1 to 1. Its surface is
/// at 0; 256 points give 1.18 million triangles.
Volume gyroid(int points);

/// Of side 2 about the origin, each face cut into `cuts`² squares; a part for each face. Faces
/// share no vertices.
Mesh cube(int cuts);

/// The cube, blown up to radius 1, in one part.
Mesh ball(int cuts);

/// Each triangle with vertices of its own, as in an STL file.
Mesh unwelded(const Mesh& mesh);

Mesh moved(Mesh mesh, const DVec3& shift, const DMat3& turn = DMat3{1});

/// Both, with their parts.
Mesh joined(Mesh first, const Mesh& second);

} // namespace kerma::test
