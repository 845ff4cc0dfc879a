// Running a scene, alone or as one of several MPI ranks, and saving its results.
#pragma once

#include "compute/commands/report.h"
#include "compute/study/outcome.h"

namespace kerma::commands {

struct RunReport {
    Report report;
    Snapshot result; ///< empty where the folder held the finished run already
    std::shared_ptr<const LoadedScene> loaded;
    bool complete = true;  ///< false if `keep_going` ended it
    bool follower = false; ///< another MPI rank has the report
    /// Why the files could not be written. The report's figures hold all the same.
    std::exception_ptr failure;
};

/// Writes the files too, if the run has a folder.
RunReport save_and_report(const Outcome& outcome, const std::filesystem::path& folder = {});

/// Has a worker for each device. With no folder in the options, no file is written.
RunReport run(const Scene& scene, std::span<const Device> devices, const RunOptions& options = {});

struct RunArguments {
    std::string scene;                 ///< a file, or example:NAME
    std::vector<std::string> settings; ///< KEY=VALUE
    RunOptions options;                ///< its `scene_file` is taken from `scene`
};

/// `devices` is asked once, when MPI has started if there is a launcher. Alone, the run uses them
/// all; the ranks of a node take them in turn.
RunReport run(const RunArguments& arguments, const std::function<std::vector<Device>()>& devices);

} // namespace kerma::commands
