// Meshes in STL, OBJ, PLY, OFF and glTF files.
#pragma once

#include "compute/core/error.h"
#include "compute/core/progress.h"
#include "compute/model/mesh.h"

#include <filesystem>

namespace kerma {

/// By its extension: .stl, .obj, .ply, .off, .gltf or .glb, in either case.
bool is_mesh_file(const std::filesystem::path& file);

/// Throws InputError unless `is_mesh_file`, so that a wrong name is refused before the work.
void require_mesh_format(const std::filesystem::path& file);

/// What a file's own numbers mean. glTF is in metres, and the others in mm.
struct MeshSpace {
    double mm_per_unit = 1;
    bool ras = false; ///< its header says SPACE=RAS: x and y are the reverse of LPS

    /// The factors from the file's coordinates to patient coordinates.
    DVec3 to_patient() const { return mm_per_unit * (ras ? DVec3{-1, -1, 1} : DVec3{1}); }
};

struct MeshFile {
    Mesh mesh; ///< in mm and LPS; not welded. It has a triangle or more, and finite coordinates
    MeshSpace space;
};

/// Polygons become triangles; points and lines are left out. Throws InputError and Cancelled.
MeshFile read_mesh(const std::filesystem::path& file, Warnings& warnings,
                   const Progress& progress = {});

/// Writes a mesh that is in mm and LPS, so that read_mesh puts it back in its place. The extension
/// picks the format; a warning says what that cannot hold. Writes atomically. Throws InputError.
void write_mesh(const Mesh& mesh, const std::filesystem::path& file, Warnings& warnings);

} // namespace kerma
