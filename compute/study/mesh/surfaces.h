// From what a user names to a surface that is not empty.
#pragma once

#include "compute/core/error.h"
#include "compute/mesh/surface.h"

#include <filesystem>

namespace kerma {

/// As iso_surface, in one part that is named for the level. Throws InputError, with the cause,
/// where there is no surface.
DeviceMesh surface_at_level(Device device, const Volume& volume, double level,
                            const SurfaceOptions& options = {}, const Progress& progress = {});

/// As structure_surface, by name, or for a label without one by number. Throws InputError for an
/// unknown name, and where there is no surface.
DeviceMesh surface_of_structure(Device device, const StructureSet& set, const std::string& name,
                                const SurfaceOptions& options = {}, const Progress& progress = {});

struct SurfaceRequest {
    std::filesystem::path file; ///< a volume for `level`; else an RTSTRUCT or a label volume
    std::string series;
    std::optional<double> level;
    std::string structure;
    std::filesystem::path names; ///< of labels; by default the table beside the file
    SurfaceOptions options;
};

DeviceMesh surface_from_file(Device device, const SurfaceRequest& request, Warnings& warnings,
                             const Progress& progress = {});

} // namespace kerma
