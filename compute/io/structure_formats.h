// The formats behind structure_file.h. Messages leave the file's name to the caller.
#pragma once

#include "compute/io/structure_file.h"
#include "compute/model/volume.h"

namespace kerma {

inline constexpr std::size_t max_structures = 4096;

StructureSet read_rtstruct(const std::filesystem::path& file, Warnings& warnings,
                           const Progress& progress);

/// A structure for each value but 0, outlined along the voxels' faces.
StructureSet structures_from_labels(const Volume& labels, const std::map<int, std::string>& names,
                                    const Progress& progress);

} // namespace kerma
