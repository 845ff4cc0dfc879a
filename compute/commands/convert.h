// A volume, a mesh or a picture in another format.
#pragma once

#include "compute/commands/crossings.h"
#include "compute/commands/report.h"
#include "compute/core/progress.h"
#include "compute/io/output_guard.h"

namespace kerma::commands {

struct ConvertArguments {
    std::filesystem::path input;  ///< a file, or a DICOM folder
    std::filesystem::path output; ///< its ending names the format
    std::filesystem::path ct;     ///< that an RTDOSE belongs to; by default that of the dose's run
    std::string series;           ///< of `ct` where that is given, or else of the input
    ForeignFiles foreign = ForeignFiles::keep;
    Crossings crossings = Crossings::uncounted;
};
Report convert(const ConvertArguments& arguments, const Progress& progress = {});

} // namespace kerma::commands
