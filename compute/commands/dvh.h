// Dose-volume figures of structures.
#pragma once

#include "compute/analysis/dvh.h"
#include "compute/commands/report.h"
#include "compute/io/output_guard.h"

namespace kerma::commands {

/// The table of histograms that `make_dvhs` has made of a dose in this unit.
Report describe_dvhs(std::span<const Dvh> dvhs, const std::string& unit);

struct DvhArguments {
    std::filesystem::path dose;
    std::filesystem::path uncertainty; ///< by default that of the dose's run
    std::filesystem::path structures;
    std::filesystem::path names;  ///< of labels; by default the table beside them
    std::filesystem::path output; ///< for the histograms as CSV; may be empty
    ForeignFiles foreign = ForeignFiles::keep;
};

struct DvhReport : Report {
    std::vector<Dvh> histograms;
};
DvhReport dvh(const DvhArguments& arguments, const Progress& progress = {});

} // namespace kerma::commands
