// What a volume, a structure set or a mesh holds.
#pragma once

#include "compute/commands/crossings.h"
#include "compute/commands/report.h"
#include "compute/core/progress.h"
#include "compute/model/stored_volume.h"
#include "compute/model/structure.h"

#include <span>

namespace kerma::commands {

/// A point at which a volume is read.
struct ProbePoint {
    std::string name; ///< in the table
    DVec3 at_mm{0};
};

Report describe_volume(const Volume& volume, std::span<const ProbePoint> probes = {});
Report describe_stored_volume(const StoredVolume& volume, std::span<const ProbePoint> probes = {});
Report describe_structures(const StructureSet& set);

struct InfoArguments {
    std::filesystem::path file; ///< or a DICOM folder
    std::string series;
    std::vector<ProbePoint> probes;
    Crossings crossings = Crossings::uncounted;
};
Report info(const InfoArguments& arguments, const Progress& progress = {});

} // namespace kerma::commands
