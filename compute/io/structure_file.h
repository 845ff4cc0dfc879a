#pragma once

#include "compute/core/error.h"
#include "compute/core/progress.h"
#include "compute/model/structure.h"

#include <filesystem>

namespace kerma {

/// Whether this is a DICOM RTSTRUCT. Reads the header alone.
bool is_rtstruct(const std::filesystem::path& file);

/// Reads an RTSTRUCT or a label volume. `names`, which may be empty, is a table of label and name
/// for the latter. Throws InputError.
StructureSet read_structures(const std::filesystem::path& file, const std::filesystem::path& names,
                             Warnings& warnings, const Progress& progress = {});

} // namespace kerma
