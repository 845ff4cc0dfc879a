#include "compute/study/outcome.h"

#include "compute/core/version.h"
#include "compute/io/files.h"
#include "compute/io/scene_file.h"
#include "compute/model/scene_fields.h"
#include "compute/study/report.h"
#include "compute/study/scene_loader.h"

namespace kerma {
namespace {

std::string study_word(RunSettings run) {
    const Fields keys = fields(run);
    const auto& choice = std::get<Choice>(std::ranges::find(keys, "study", &Field::key)->value);
    return choice.words.at(choice.get());
}

} // namespace

Outcome run_study(const Scene& scene, Device device, const RunOptions& options) {
    const std::shared_ptr<LoadedScene> loaded = SceneLoader().load(scene, options.loading);
    const std::shared_ptr<Simulation> simulation = make_simulation(scene.run.study, device);
    if (!simulation->start(*loaded, options.loading)) {
        throw InputError("the scene has no enabled source; add a [[source]]");
    }
    if (!options.folder.empty()) {
        provide_folder(options.folder);
        simulation->stream_into(options.folder);
    }
    while ((!options.keep_going || options.keep_going(simulation->status())) &&
           !simulation->status().complete) {
        simulation->advance_for(0.2);
    }
    if (simulation->status().histories > 0 || simulation->status().complete) {
        simulation->stop();
    }
    if (simulation->covered_histories() == 0 && !simulation->status().complete) {
        throw Cancelled{};
    }
    Snapshot result = simulation->snapshot();
    return {loaded, device, simulation->status(), std::move(result), simulation};
}

StudyReport report_of(const Outcome& outcome) {
    const RunStatus& status = outcome.status;
    const RunSettings& run = outcome.loaded->scene.run;
    StudyReport report{
        .fields = {{"format", result_format},
                   {"version", version()},
                   {"study", study_word(run)},
                   {"device", outcome.device.is_cuda() ? "cuda" : "cpu"},
                   {"device_name", describe(outcome.device)},
                   {"seed", run.seed},
                   {"histories", status.histories},
                   {"seconds", status.seconds},
                   {"complete", status.complete},
                   {"warnings", Json::array()}},
        .summary = {{"Device", describe(outcome.device)},
                    {"Histories", fmt::format("{} in {:.3g} s ({:.3g} /s){}", status.histories,
                                              status.seconds, status.histories_per_second(),
                                              status.complete ? "" : ", interrupted")}},
        .warnings = outcome.loaded->warnings};
    outcome.simulation->describe(outcome.result, report);
    report.fields["warnings"] = report.warnings;
    return report;
}

void write_result_files(const Outcome& outcome, const std::filesystem::path& folder,
                        const std::filesystem::path& scene_file) {
    outcome.simulation->write_files(outcome.result, *outcome.loaded, folder);
    std::error_code either_is_missing;
    const bool taken =
        std::filesystem::equivalent(scene_file, folder / "scene.toml", either_is_missing);
    write_scene(outcome.loaded->scene, folder / (taken ? "scene-as-run.toml" : "scene.toml"));
    write_text(folder / "result.json", json_text(report_of(outcome).fields));
}

} // namespace kerma
