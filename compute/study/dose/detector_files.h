// A detector's images, as volumes and as files.
#pragma once

#include "compute/model/dose_result.h"

#include <filesystem>
#include <functional>

namespace kerma {

/// `kind` starts the name of the volume's file: see `detector_file`.
using DetectorVisit = std::function<void(std::string_view kind, const Volume& volume)>;

/// Develops its radiographs, or its stacks of projections, one after the other.
void for_each_volume_of(const DetectorReading& detector, const DetectorVisit& visit);

/// Into an existing folder.
void write_detector_files(const DetectorReading& detector, const std::filesystem::path& folder);

} // namespace kerma
