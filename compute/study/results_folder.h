// A run's output folder. It is locked while in use, and holds the files of one run: the earlier
// run's stay whole until all of the new one's are written.
#pragma once

#include "compute/io/folder_lock.h"
#include "compute/io/output_guard.h"
#include "compute/study/checkpoint.h"
#include "compute/study/outcome.h"
#include "compute/study/stored_result.h"

namespace kerma {

class ResultsFolder {
public:
    /// Make it before the scene's files are read. Throws InputError if another run has the folder.
    ResultsFolder(const Scene& scene, const RunOptions& options);

    /// Once the simulation has started: checks names and room, and resumes a checkpoint if asked
    /// to. Returns the stored result instead, where that leaves nothing to do. Throws InputError.
    std::optional<StudyReport> begin(const LoadedScene& loaded, Simulation& simulation,
                                     Device device);

    /// Says so if none can be saved, which is no reason to lose the run as well.
    bool save_checkpoint();
    const std::filesystem::path& checkpoint_file() const { return checkpoint_->file(); }

    /// Writes the run's files, adds their list to the report, removes the earlier run's and unlocks
    /// the folder. If that fails it saves a checkpoint before it throws.
    void save(const Outcome& outcome, StudyReport& report);

private:
    void lock();
    bool holds_finished_run() const;
    std::optional<StudyReport> finished_report(const LoadedScene& loaded);
    std::optional<std::string> difference_from_finished(const LoadedScene& loaded);
    void check_outputs(const LoadedScene& loaded);
    void rescue(const Outcome& outcome);
    void remove_all_but(const std::set<std::string>& names) const;

    std::filesystem::path path_;
    bool resume_, with_checkpoints_, writes_volumes_;
    std::function<void(const std::string&)> say_;
    std::string scene_name_;
    OutputGuard guard_;
    std::optional<FolderLock> lock_;
    std::optional<StoredResult> earlier_;
    std::optional<Checkpoint> checkpoint_;
};

} // namespace kerma
