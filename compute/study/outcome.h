// Running a scene to its end, and saving what it found.
#pragma once

#include "compute/study/simulation.h"

namespace kerma {

/// A run that has ended.
struct Outcome {
    std::shared_ptr<const LoadedScene> loaded;
    Device device;
    RunStatus status;
    Snapshot result;
    std::shared_ptr<const Simulation> simulation;
};

struct RunOptions {
    Progress loading;
    /// Asked several times a second; false ends the run with what it has.
    std::function<bool(const RunStatus&)> keep_going;
    /// For the results. It is made once the scene has proved good, before the wait.
    std::filesystem::path folder;
};

/// Loads a scene and runs it on the calling thread.
Outcome run_study(const Scene& scene, Device device, const RunOptions& options = {});

/// Its fields are what result.json holds.
StudyReport report_of(const Outcome& outcome);

/// Writes the study's files, the scene and, last, result.json into an existing folder.
/// `scene_file` is the file that the scene came from, if any; it is never overwritten.
void write_result_files(const Outcome& outcome, const std::filesystem::path& folder,
                        const std::filesystem::path& scene_file);

} // namespace kerma
