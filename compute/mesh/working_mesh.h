#pragma once

#include "compute/mesh/collapse.h"
#include "compute/mesh/device_mesh.h"

namespace kerma::mesh {

/// What a Surface looks at. Its triangles live in the fans alone, and keep their first numbers.
struct WorkingMesh {
    Buffer<Vertex> vertices;
    Fans fans;
    Buffer<std::uint32_t> parts;
    std::uint32_t vertex_count = 0; ///< with the ghost; the buffers do not shrink
    std::uint32_t corner_count = 0;
    std::size_t triangle_count = 0; ///< without ghosts
    Frame frame{};

    Surface surface(const Quadric* quadrics = nullptr) const {
        return {vertices.data(), fans.view(), quadrics, parts.data(), vertex_count - 1};
    }
};

/// Closes the holes of a welded mesh with ghosts, and gives each vertex its role.
WorkingMesh prepare(const DeviceMesh& welded);

/// What is left of the mesh that was prepared, in its order.
DeviceMesh extract(const WorkingMesh& working, const DeviceMesh& welded);

} // namespace kerma::mesh
