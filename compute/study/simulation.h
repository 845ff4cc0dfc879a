// What the window's live run and `kerma-cli run` know of a study.
#pragma once

#include "compute/core/progress.h"
#include "compute/core/run_status.h"
#include "compute/core/team.h"
#include "compute/io/checksum.h"
#include "compute/model/dose_result.h"
#include "compute/study/loaded_scene.h"

namespace kerma {

struct NeutronResult;
struct PetResult;
struct StudyReport;

/// What a run has found so far: its volumes, and the details of its own study. It never changes.
struct Snapshot {
    Quantities volumes;
    std::shared_ptr<const DoseResult> dose;
    std::shared_ptr<const std::vector<Track>> tracks; ///< of a dose run's first histories
    std::shared_ptr<const PetResult> pet;
    std::shared_ptr<const NeutronResult> neutron;

    bool empty() const { return !dose && !pet && !neutron; }
};

enum class Start { afresh, resumed };

/// One study's engine and the run that drives it. One thread uses it.
class Simulation {
public:
    virtual ~Simulation() = default;

    /// Starts from the first history, keeping what this scene shares with the last one, and adds
    /// to the scene's warnings. False if nothing emits. After a throw it can be started again.
    virtual bool start(LoadedScene& loaded, const Progress& progress) = 0;

    /// Lets it spend memory so that later scenes cost less.
    virtual void expect_edits() {}

    /// Names the folder for files that grow during the run. Without one, none are written.
    virtual void stream_into(const std::filesystem::path& /*folder*/, Start /*start*/) {}

    /// Works for about so long, or until the run is complete.
    virtual void advance_for(double seconds) = 0;
    /// Ends the run, complete or not, so that a snapshot covers all of it.
    virtual void stop() = 0;

    /// What a follower does for the leader's simulation.
    virtual SharedWork& shared_work() = 0;
    /// Saves a run that has not been stopped, or loads into one that has not yet advanced.
    virtual void persist(Archive& archive) = 0;
    /// Adds what it has read from files that the LoadedScene does not hold.
    virtual void add_inputs(Checksum& /*inputs*/) const {}

    virtual RunStatus status() const = 0;
    /// How many histories a snapshot would cover; take none while it is 0.
    virtual std::uint64_t covered_histories() const = 0;
    /// A PET image takes long, so it can be cancelled; the run must then be started again.
    virtual Snapshot snapshot(const Progress& progress) = 0;

    /// Adds the study's own fields, rows and warnings for the last snapshot, which may be a live
    /// one.
    virtual void describe(const Snapshot& snapshot, StudyReport& report) const = 0;
    /// Writes what only this study has, such as radiographs or lists, into an existing folder.
    virtual void write_files(const Snapshot& snapshot,
                             const std::filesystem::path& folder) const = 0;
};

std::unique_ptr<Simulation> make_simulation(Study study, Device device, const Team& team = {});

} // namespace kerma
