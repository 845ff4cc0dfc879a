#pragma once

#include "compute/core/archive.h"
#include "compute/study/simulation.h"

namespace kerma {

/// All that decides a run's results. A team's workers must agree in it, and so must a checkpoint
/// and the run that resumes it. Files count by what was read from them, so they may move.
struct RunIdentity {
    std::string version;
    std::string device_kind;
    std::string scene; ///< as TOML, without its files' names
    Checksum inputs;

    RunIdentity() = default;
    /// The simulation has been started with this scene.
    RunIdentity(const LoadedScene& loaded, const Simulation& simulation, Device device);

    /// How another differs from this one, as a clause about "it"; nothing if they agree.
    std::optional<std::string> difference(const RunIdentity& other) const;

    void persist(Archive& archive) { archive(version, device_kind, scene, inputs); }
};

void add_grid(Checksum& inputs, const Grid& grid);

} // namespace kerma
