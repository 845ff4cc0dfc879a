// A result that the window saves beside its scene, so that it need not be computed again. Unlike a
// checkpoint it opens on any device, and cannot be carried on.
#pragma once

#include "compute/study/run_identity.h"

namespace kerma {

struct KeptResult {
    RunIdentity identity;
    Checksum study_inputs; ///< see Simulation::add_inputs
    RunStatus status;
    std::uint64_t covered_histories = 0;
    bool ended = false; ///< the run had reached a limit, or was stopped
    /// Less what follows from the scene alone: a scanner, and the neutrons' geometry and curves.
    Snapshot snapshot;

    /// Whether it is what this scene gives.
    bool is_of(const LoadedScene& loaded, const Checksum& inputs) const;
    /// A run goes on while structures that it does not depend on are edited. If `scene`, which gave
    /// `loaded`, differs from the run's only by such edits, this returns it as the run had it.
    std::optional<Scene> scene_of_run(const Scene& scene, const LoadedScene& loaded) const;
    /// With the parts that it lacks from a snapshot of the same scene.
    Snapshot completed_by(const Snapshot& fresh) const;
};

/// Writes atomically. Throws InputError.
void write_kept_result(const KeptResult& result, const std::filesystem::path& file);

/// Its volumes are made on `device`. Throws InputError for a file that is damaged, or of a later
/// version of Kerma.
KeptResult read_kept_result(const std::filesystem::path& file, Device device);

} // namespace kerma
