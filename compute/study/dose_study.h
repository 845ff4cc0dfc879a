#pragma once

#include "compute/core/progress.h"
#include "compute/model/dose_result.h"
#include "compute/study/loaded_scene.h"

namespace kerma {

/// A dose run that has ended.
struct DoseOutcome {
    std::shared_ptr<const LoadedScene> loaded;
    Device device;
    RunStatus status;
    DoseResult result;
    Warnings warnings;
};

/// Loads a scene and runs it on the calling thread. `keep_going` is asked several times a second,
/// first just before the run starts; false ends the run with what it has.
DoseOutcome run_dose_study(const Scene& scene, Device device, const Progress& loading,
                           const std::function<bool(const RunStatus&)>& keep_going);

} // namespace kerma
