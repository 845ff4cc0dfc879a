// Describing, making and simplifying meshes.
#pragma once

#include "compute/commands/crossings.h"
#include "compute/commands/report.h"
#include "compute/io/mesh/mesh_file.h"
#include "compute/io/output_guard.h"
#include "compute/mesh/simplify.h"
#include "compute/study/mesh/surfaces.h"

namespace kerma::commands {

/// Its figures are in the coordinates and the unit of `space`. Its flaws are the warnings.
Report describe_mesh(const DeviceMesh& mesh, const MeshSpace& space = {},
                     Crossings crossings = Crossings::counted);

/// Throws InputError if crossings are to be counted in a file that is no mesh.
void require_mesh_for(Crossings crossings, const std::filesystem::path& file);

/// Adds the file, and the writer's warnings, to the report.
void save_mesh(const Mesh& mesh, const std::filesystem::path& file, const OutputGuard& guard,
               Report& report);

struct SurfaceArguments {
    SurfaceRequest of;
    std::filesystem::path output;
    ForeignFiles foreign = ForeignFiles::keep;
    Crossings crossings = Crossings::uncounted;
};
Report surface(const SurfaceArguments& arguments, Device device, const Progress& progress = {});

struct ReportedMesh {
    DeviceMesh mesh;
    Report report;
};
/// Simplifies a mesh on its own device, and compares the two.
ReportedMesh simplify_and_compare(const DeviceMesh& original, const SimplifyTarget& target,
                                  const MeshSpace& space = {}, const Progress& progress = {});

struct SimplifyArguments {
    std::filesystem::path input, output;
    SimplifyTarget target;
    ForeignFiles foreign = ForeignFiles::keep;
};
Report simplify(const SimplifyArguments& arguments, Device device, const Progress& progress = {});

} // namespace kerma::commands
