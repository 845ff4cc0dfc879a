#include "compute/study/results_folder.h"

#include "compute/core/failure.h"
#include "compute/io/files.h"
#include "compute/io/own_file.h"
#include "compute/io/scene/scene_file.h"
#include "compute/io/write_together.h"
#include "compute/study/quantity_files.h"
#include "compute/study/result_plan.h"
#include "compute/study/result_preview.h"
#include "compute/study/scene_assets.h"
#include "compute/study/scene_walk.h"
#include "compute/study/time_limit.h"

#include <algorithm>
#include <random>

namespace kerma {
namespace {

namespace fs = std::filesystem;

/// The lists that grow during a PET run, and that one which is killed leaves behind.
std::vector<fs::path> unfinished_lists(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const std::string& list : all_list_files()) {
        files.push_back(folder / (list + ".part"));
    }
    return files;
}

} // namespace

ResultsFolder::ResultsFolder(const Scene& scene, const RunOptions& options)
    : path_(options.folder), resume_(options.resume),
      with_checkpoints_(options.checkpoint_seconds.has_value()),
      writes_volumes_(options.writes_volumes), say_(options.say),
      guard_(files_named_in(scene), options.foreign_files) {
    guard_.add_inputs({options.scene_file});
    std::error_code missing;
    scene_name_ = fs::equivalent(options.scene_file, path_ / saved_scene_name, missing)
                      ? other_scene_name
                      : saved_scene_name;
    if (resume_) {
        earlier_ = StoredResult::in(path_);
    }
    // A finished run is only looked at, so its folder may be read-only.
    if (fs::is_directory(path_, missing) &&
        (!holds_finished_run() || FolderLock::may_be_taken(path_))) {
        lock();
    }
}

void ResultsFolder::lock() {
    if (lock_) {
        return;
    }
    provide_folder(path_);
    if (!lock_.emplace(path_).is_held()) {
        say_(fmt::format("The file system of {} has no locks, so start no other run into it.",
                         path_.string()));
    }
    earlier_ = StoredResult::in(path_);
}

bool ResultsFolder::holds_finished_run() const {
    return earlier_ && earlier_->fields().at("complete").get<bool>();
}

std::optional<StudyReport> ResultsFolder::begin(const LoadedScene& loaded, Simulation& simulation,
                                                Device device) {
    guard_.stop_listening();
    checkpoint_.emplace(path_, loaded, simulation, device);
    if (!holds_finished_run()) {
        lock();
    }
    if (std::optional<StudyReport> report = finished_report(loaded)) {
        lock_.reset();
        return report;
    }
    lock();
    check_outputs(loaded);

    const std::string file = checkpoint_->file().string();
    const bool found = checkpoint_->exists();
    simulation.stream_into(path_, found && resume_ ? Start::resumed : Start::afresh);
    if (found && resume_) {
        checkpoint_->resume();
        say_(fmt::format("Resuming after {} histories.", simulation.status().histories));
    } else if (resume_) {
        say_(fmt::format("There is no {}, so the run starts from its beginning.", file));
    } else if (found) {
        say_(fmt::format("Starting again; --resume would go on from {}.", file));
    }
    remove_temporaries(checkpoint_->file());
    return std::nullopt;
}

std::optional<StudyReport> ResultsFolder::finished_report(const LoadedScene& loaded) {
    if (!resume_ || !holds_finished_run()) {
        return std::nullopt;
    }
    // A checkpoint beside a finished result is of a run that was started to replace it.
    if (const std::optional<std::string> difference = difference_from_finished(loaded)) {
        if (checkpoint_->exists()) {
            return std::nullopt;
        }
        throw InputError("{} holds a finished result, which --resume does not replace: {}. Choose "
                         "another folder, or leave out --resume to replace it",
                         path_.string(), *difference);
    }
    const Json& fields = earlier_->fields();
    const auto lost = std::ranges::find_if_not(earlier_->files(), is_there);
    const bool whole = lost == earlier_->files().end();
    const bool was_only_a_trial =
        fields.contains("time_limit_s") &&
        fields.at("time_limit_s").get<double>() < time_limit_s().value_or(INFINITY);
    if (was_only_a_trial || (!whole && checkpoint_->exists())) {
        return std::nullopt;
    }
    say_(fmt::format("The run in {} is already complete; nothing was changed.", path_.string()));
    if (!whole) {
        say_(fmt::format("{} is missing; a run without --resume makes it again.", lost->string()));
    }
    return StudyReport{
        .fields = earlier_->all_fields(),
        .summary = {{"Histories", fields.at("histories").dump() + ", already complete"}},
        .warnings = fields.at("warnings").get<Warnings>()};
}

std::optional<std::string> ResultsFolder::difference_from_finished(const LoadedScene& loaded) try {
    const Scene theirs = earlier_->scene();
    // A run that went on from a checkpoint of 0.1 has that version's defaults written out.
    const bool begun_first = loaded.scene.run.study == Study::neutron
                                 ? loaded.scene.neutron.photons && !theirs.neutron.photons
                                 : loaded.scene.run.estimator == Estimator::automatic &&
                                       theirs.run.estimator == first_defaults.estimator &&
                                       theirs.run.electrons == first_defaults.electrons &&
                                       !theirs.run.splitting;
    Defaults defaults = begun_first || !earlier_->lists_files() ? first_defaults : Defaults{};
    defaults.estimator = theirs.run.estimator;
    if (std::optional<std::string> difference =
            scene_difference(going_on_with(defaults, loaded.scene), theirs)) {
        return difference;
    }
    const Json& fields = earlier_->fields();
    if (fields.contains("inputs_crc32") &&
        fields.at("inputs_crc32") != checkpoint_->identity().inputs.value()) {
        return other_inputs;
    }
    return std::nullopt;
} catch (const InputError& error) {
    return fmt::format("its scene is not known, since {}", error.what());
}

void ResultsFolder::check_outputs(const LoadedScene& loaded) {
    for (std::size_t i = 0; earlier_ && i < earlier_->files().size(); ++i) {
        if (earlier_->vouches_for(earlier_->files()[i])) {
            guard_.vouch_for(earlier_->files()[i]);
        }
    }
    const ResultPlan plan = plan_results(loaded, writes_volumes_);
    OutputGuard::Paths outputs{path_ / result_name, path_ / scene_name_};
    for (const std::string& name : plan.names) {
        outputs.push_back(path_ / name);
    }
    for (const fs::path& list : unfinished_lists(path_)) {
        if (list.stem().extension() == ".dat") { // gPET's lists are bare records
            guard_.vouch_for(list);
        }
        if (std::ranges::count(plan.names, list.stem().string()) > 0 &&
            !(resume_ && checkpoint_->exists())) { // or the checkpoint checks it
            outputs.push_back(list);
        }
    }
    if (with_checkpoints_ && !resume_ && fs::is_regular_file(checkpoint_->file())) {
        outputs.push_back(checkpoint_->file());
    }
    guard_.check(outputs);
    require_room(path_, plan.bytes, "the results", "Free some room, or choose another folder");
}

bool ResultsFolder::save_checkpoint() try {
    checkpoint_->save();
    return true;
} catch (const InputError& error) {
    say_(fmt::format("No checkpoint was saved: {}.", error.what()));
    return false;
} catch (const std::bad_alloc&) {
    say_("No checkpoint was saved: there is not enough memory for it.");
    return false;
}

void ResultsFolder::save(const Outcome& outcome, StudyReport& report) {
    const LoadedScene& loaded = *outcome.loaded;
    const bool may_go_on =
        !outcome.status.complete || is_cut_short(loaded.scene.run, outcome.status);
    std::set<std::string> names{result_name};
    if (may_go_on && checkpoint_->exists() && checkpoint_->is_of_this_run()) {
        names.insert(checkpoint_->file().filename().string());
    }
    try {
        guard_.write([&] {
            const Quantities volumes = writes_volumes_ ? outcome.result.volumes : Quantities{};
            write_together(
                {[&] { write_quantity_files(volumes, loaded, path_); },
                 [&] { write_result_preview(outcome.result, loaded, path_ / preview_name); }});
            outcome.simulation->write_files(outcome.result, path_);
            const Scene saved = with_assets_written(loaded.scene, path_);
            write_text(path_ / scene_name_, sealed(scene_text(saved, path_)));
            for (const fs::path& file : files_held_back()) {
                names.insert(file.filename().string());
            }
            report.fields["inputs_crc32"] = checkpoint_->identity().inputs.value();
            report.fields["files"] = names;
            write_text(path_ / result_name, json_text(report.fields));
        });
    } catch (const std::exception&) {
        report.fields["files"] = Json::array();
        if (with_checkpoints_ && !may_go_on) { // an interrupted run saved one before it stopped
            rescue(outcome);
        }
        throw;
    }
    remove_all_but(names);
    lock_.reset();
}

void ResultsFolder::rescue(const Outcome& outcome) {
    const std::string file = checkpoint_->file().string();
    if (save_checkpoint()) {
        say_(
            fmt::format("Saved {}; --resume writes the results from it, with no more work.", file));
        return;
    }
    try { // the folder's disk is full, so another may do
        const fs::path elsewhere =
            fs::temp_directory_path() /
            fmt::format("kerma-checkpoint-{:08x}.bin", std::random_device{}());
        checkpoint_->save_as(elsewhere);
        say_(
            fmt::format("Saved {} instead. Move it to {}, and --resume writes the results from it.",
                        elsewhere.string(), file));
    } catch (const std::exception& error) {
        say_(fmt::format("Nor could one be saved elsewhere, so these {} histories cannot be "
                         "resumed: {}.",
                         outcome.status.histories, Failure(error).cause));
    }
}

void ResultsFolder::remove_all_but(const std::set<std::string>& names) const {
    std::vector<fs::path> left_over = unfinished_lists(path_);
    left_over.push_back(checkpoint_->file());
    if (earlier_) {
        std::ranges::copy(earlier_->files(), std::back_inserter(left_over));
    }
    // All are judged before any goes, since data is known by the header beside it.
    std::erase_if(left_over, [&](const fs::path& file) {
        return names.contains(file.filename().string()) || !guard_.is_own(file) ||
               guard_.is_input(file);
    });
    for (const fs::path& file : left_over) {
        if (std::error_code error; !fs::remove(file, error) && error) {
            say_(fmt::format("{} is of an earlier run, and cannot be removed: {}.", file.string(),
                             error.message()));
        }
    }
    // What a run that was killed while writing has left, as ".0123abcd.NAME".
    std::error_code unreadable;
    for (const fs::path& file : fs::directory_iterator(path_, unreadable)) {
        const std::string hidden = file.filename().string();
        const std::string name = hidden.substr(hidden.find('.', 1) + 1);
        if (hidden.starts_with('.') && names.contains(name)) {
            remove_temporaries(path_ / name);
        }
    }
}

} // namespace kerma
