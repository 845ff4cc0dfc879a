#include "compute/study/outcome.h"

#include "compute/core/launcher.h"
#include "compute/core/stopwatch.h"
#include "compute/core/version.h"
#include "compute/scene/scene_fields.h"
#include "compute/study/memory_need.h"
#include "compute/study/results_folder.h"
#include "compute/study/scene_loader.h"
#include "compute/study/structure_coverage.h"
#include "compute/study/time_limit.h"

namespace kerma {
namespace {

std::string study_word(RunSettings run) {
    const Fields keys = fields(run);
    const auto& choice = std::get<Choice>(std::ranges::find(keys, "study", &Field::key)->value);
    return choice.words.at(choice.get());
}

std::shared_ptr<Simulation> started(LoadedScene& loaded, Device device, const Team& team,
                                    const Progress& progress) {
    require_memory(loaded, device);
    std::shared_ptr<Simulation> simulation = make_simulation(loaded.scene.run.study, device, team);
    start_or_refuse(*simulation, loaded, progress);
    return simulation;
}

void require_one_run(const Team& team, const RunIdentity& own, const Progress& waiting) {
    int rank = 1;
    for (std::string& greeting : team.greetings(waiting)) {
        RunIdentity theirs;
        Archive archive(std::move(greeting));
        archive(theirs);
        if (const std::optional<std::string> difference = own.difference(theirs)) {
            throw InputError(
                "worker {} has another run than worker 0: {}. Give every rank the same "
                "scene, files and kind of device",
                rank, *difference);
        }
        ++rank;
    }
}

/// Until the run is complete or `keep_going` ends it.
void advance_with_checkpoints(Simulation& simulation, const RunSettings& run, ResultsFolder* folder,
                              const RunOptions& options) {
    const auto is_worth_saving = [&] {
        const RunStatus status = simulation.status();
        return folder != nullptr && options.checkpoint_seconds && status.histories > 0 &&
               !status.complete && !is_cut_short(run, status);
    };
    const double period = options.checkpoint_seconds.value_or(INFINITY);
    Stopwatch unsaved;
    while ((!options.keep_going || options.keep_going(simulation.status())) &&
           !simulation.status().complete) {
        simulation.advance_for(std::min(0.2, period));
        if (unsaved.seconds() >= period && is_worth_saving()) {
            folder->save_checkpoint();
            unsaved = {};
        }
    }
    if (is_worth_saving() && folder->save_checkpoint()) {
        options.say(
            fmt::format("Saved {}; --resume goes on from it.", folder->checkpoint_file().string()));
    }
}

/// All of an outcome that comes before the engine: the locked folder and the loaded scene.
struct Prepared {
    std::shared_ptr<ResultsFolder> folder;
    std::shared_ptr<LoadedScene> loaded;

    Prepared(const Scene& scene, const RunOptions& options)
        : folder(options.folder.empty() ? nullptr
                                        : std::make_shared<ResultsFolder>(scene, options)),
          loaded(SceneLoader().load(
              options.resume ? going_on_with(defaults_of_checkpoint(options.folder), scene) : scene,
              options.loading)) {}
};

Outcome lead(const Prepared& prepared, Device device, const Team& team, const RunOptions& options) {
    const auto& [folder, loaded] = prepared;
    const std::shared_ptr<Simulation> simulation = started(*loaded, device, team, options.loading);
    if (team.size() > 1) {
        require_one_run(team, {*loaded, *simulation, device}, options.loading);
    }
    options.loading.report(1); // the last chance to cancel before the folder is made
    if (const std::optional<std::string> warning = launcher_warning()) {
        loaded->warnings.push_back(*warning);
    }
    Outcome outcome{.folder = folder, .loaded = loaded, .device = device, .simulation = simulation};
    if (auto stored = folder ? folder->begin(*loaded, *simulation, device) : std::nullopt) {
        team.dismiss();
        outcome.status = {.histories = stored->fields.at("histories"), .complete = true};
        outcome.stored = std::make_shared<const StudyReport>(std::move(*stored));
        return outcome;
    }
    advance_with_checkpoints(*simulation, loaded->scene.run, folder.get(), options);
    if (simulation->status().histories > 0 || simulation->status().complete) {
        simulation->stop();
    }
    team.dismiss();
    if (simulation->covered_histories() == 0 && !simulation->status().complete) {
        throw Cancelled{};
    }
    outcome.result = simulation->snapshot({});
    outcome.status = simulation->status();
    outcome.shares = team.histories();
    return outcome;
}

} // namespace

void start_or_refuse(Simulation& simulation, LoadedScene& loaded, const Progress& progress) {
    if (!start_within_time_limit(simulation, loaded, progress)) {
        throw InputError("the scene has no enabled source; add a [[source]]");
    }
}

Outcome run_study(const Scene& scene, Device device, const RunOptions& options) {
    return lead_study(scene, device, {}, options);
}

Outcome run_study_on(const Scene& scene, std::span<const Device> devices,
                     const RunOptions& options) {
    if (devices.size() == 1) {
        return run_study(scene, devices.front(), options);
    }
    const Prepared prepared(scene, options);
    const auto follower = [copy = *prepared.loaded, devices](Link& link) {
        follow(link,
               [&] { return follower_of(copy, devices[link.rank()], until_dismissed(link, {})); });
    };
    const Team team(link_threads(static_cast<int>(devices.size()), follower));
    return lead(prepared, devices.front(), team, options);
}

Outcome lead_study(const Scene& scene, Device device, const Team& team, const RunOptions& options) {
    return lead({scene, options}, device, team, options);
}

Follower follower_of(LoadedScene loaded, Device device, const Progress& progress) {
    const std::shared_ptr<Simulation> simulation = started(loaded, device, {}, progress);
    RunIdentity identity(loaded, *simulation, device);
    Archive greeting;
    greeting(identity);
    return {{simulation, &simulation->shared_work()}, greeting.take_bytes()};
}

StudyReport report_of(const Outcome& outcome) {
    if (outcome.stored) {
        return *outcome.stored;
    }
    const RunStatus& status = outcome.status;
    const RunSettings& run = outcome.loaded->scene.run;
    StudyReport report{
        .fields = {{"format", result_format},
                   {"version", version()},
                   {"study", study_word(run)},
                   {"device", device_word(outcome.device)},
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
    if (is_cut_short(run, status)) {
        report.fields["time_limit_s"] = time_limit_s().value();
        report.summary.push_back({"Ended by", "KERMA_SECONDS"});
    }
    if (!outcome.shares.empty()) {
        report.fields["worker_histories"] = outcome.shares;
        report.summary.push_back({"Workers", fmt::to_string(outcome.shares.size())});
    }
    outcome.simulation->describe(outcome.result, report);
    describe_structure_coverage(*outcome.loaded, report);
    report.fields["warnings"] = report.warnings;
    return report;
}

void write_result_files(const Outcome& outcome, StudyReport& report) {
    if (!outcome.folder) {
        throw std::logic_error("the run was given no folder for its results");
    }
    if (!outcome.stored) {
        outcome.folder->save(outcome, report);
    }
}

void write_result_files(const Outcome& outcome) {
    StudyReport report = report_of(outcome);
    write_result_files(outcome, report);
}

} // namespace kerma
