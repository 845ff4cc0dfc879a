// Running a scene to its end, and saving what it found.
#pragma once

#include "compute/io/output_guard.h"
#include "compute/study/simulation.h"

namespace kerma {

class ResultsFolder;

/// A run that has ended.
struct Outcome {
    /// Null for a run without one. It stays locked until the results are written, or this goes.
    std::shared_ptr<ResultsFolder> folder;
    std::shared_ptr<const LoadedScene> loaded;
    Device device;
    RunStatus status;
    Snapshot result;
    std::shared_ptr<const Simulation> simulation;
    /// How many histories each worker has run since the start or the resumption; empty for one.
    std::vector<std::uint64_t> shares;
    /// Of a run that was asked to resume and was complete already; it has no `result`.
    std::shared_ptr<const StudyReport> stored;
};

inline constexpr double default_checkpoint_seconds = 300;

struct RunOptions {
    Progress loading; ///< of all that comes before the first history
    /// Asked several times a second; false ends the run with what it has.
    std::function<bool(const RunStatus&)> keep_going;
    /// For the results. It is made once the scene has proved good, before the wait.
    std::filesystem::path folder;
    /// The file that the scene came from, if any; it is never overwritten.
    std::filesystem::path scene_file;
    ForeignFiles foreign_files = ForeignFiles::keep;
    /// Whether the dose, flux or activity in each voxel is written, beside the figures.
    bool writes_volumes = true;

    /// Between checkpoints in that folder; one is also saved if `keep_going` ends the run.
    std::optional<double> checkpoint_seconds;
    /// Goes on from the folder's checkpoint, if it has one, and leaves a finished run alone.
    bool resume = false;
    /// Gets what a user should hear before the run ends.
    std::function<void(const std::string&)> say = [](const std::string& /*sentence*/) {};
};

/// Throws InputError where nothing emits.
void start_or_refuse(Simulation& simulation, LoadedScene& loaded, const Progress& progress);

/// Loads a scene and runs it on the calling thread.
Outcome run_study(const Scene& scene, Device device, const RunOptions& options = {});
/// The same with a worker for each device, the further ones on threads of their own.
Outcome run_study_on(const Scene& scene, std::span<const Device> devices,
                     const RunOptions& options = {});
/// The same as the leader of a team, whose followers are made by `follower_of`.
Outcome lead_study(const Scene& scene, Device device, const Team& team, const RunOptions& options);

Follower follower_of(LoadedScene loaded, Device device, const Progress& progress);

/// Its fields are what result.json holds.
StudyReport report_of(const Outcome& outcome);

/// Writes the study's files, the scene and, last, result.json into the run's folder, and removes
/// what is left of earlier runs. `report` is the outcome's, and gets the list of `files`. Throws
/// InputError, once it has tried to save a checkpoint.
void write_result_files(const Outcome& outcome, StudyReport& report);
void write_result_files(const Outcome& outcome);

} // namespace kerma
