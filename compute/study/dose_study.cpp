#include "compute/study/dose_study.h"

#include "compute/core/tally.h"
#include "compute/photon/dose_engine.h"
#include "compute/study/scene_loader.h"

namespace kerma {

DoseOutcome run_dose_study(const Scene& scene, Device device, const Progress& loading,
                           const std::function<bool(const RunStatus&)>& keep_going) {
    Prepared prepared = SceneLoader(device).load(scene, loading);
    if (!prepared.problem) {
        throw InputError("the scene has no enabled source; add a [[source]]");
    }
    photon::DoseEngine engine(device, std::move(*prepared.problem));
    Run run(engine, scene.run.limits());
    while (keep_going(run.status()) && !run.status().complete) {
        run.advance_for(0.2);
    }
    if (run.status().histories == 0) {
        throw Cancelled{};
    }
    run.stop();

    DoseOutcome outcome{prepared.loaded, device, run.status(), engine.result(),
                        prepared.loaded->warnings};
    if (run.status().histories <= block_end(0)) {
        outcome.warnings.push_back(
            fmt::format("Uncertainties take more than {} histories to estimate; each is given as "
                        "its value.",
                        block_end(0)));
    }
    if (outcome.result.peak == 0) {
        outcome.warnings.emplace_back("No dose was scored in the grid. Check that photons reach "
                                      "it and that it holds matter, or run more histories.");
    }
    return outcome;
}

} // namespace kerma
