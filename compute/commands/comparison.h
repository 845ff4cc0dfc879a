// Two doses against each other, and one along a line.
#pragma once

#include "compute/analysis/gamma.h"
#include "compute/commands/report.h"
#include "compute/io/output_guard.h"

namespace kerma::commands {

struct CompareArguments {
    std::filesystem::path reference, dose;
    GammaCriteria criteria;
    bool fit_scale = false; ///< the dose is first multiplied by what fits it to the reference
};

struct Comparison : Report {
    Volume gamma; ///< see GammaResult
};
Comparison compare(const CompareArguments& arguments, const Progress& progress = {});

struct ProfileArguments {
    std::filesystem::path dose;
    DVec3 from_mm{0}, to_mm{0};
    std::filesystem::path output; ///< a CSV file; may be empty
    ForeignFiles foreign = ForeignFiles::keep;
};

Report profile(const ProfileArguments& arguments, const Progress& progress = {});

} // namespace kerma::commands
