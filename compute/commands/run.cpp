#include "compute/commands/run.h"

#include "compute/core/threads.h"
#include "compute/study/checkpoint.h"
#include "compute/study/open_scene.h"
#include "compute/study/scene_loader.h"

namespace kerma::commands {
namespace {

RunOptions options_of(const RunArguments& arguments) {
    RunOptions options = arguments.options;
    options.scene_file = arguments.scene;
    return options;
}

/// Only rank 0 reads the checkpoint, so it tells the others.
Defaults share_defaults(Link& link, const RunOptions& options) {
    if (link.rank() > 0) {
        const auto told = link.receive(0);
        return {static_cast<Estimator>(told.at(0)), static_cast<Electrons>(told.at(1)),
                static_cast<Sealing>(told.at(2)), told.at(3) != 0};
    }
    const Defaults defaults = options.resume ? defaults_of_checkpoint(options.folder) : Defaults{};
    for (int rank = 1; rank < link.size(); ++rank) {
        link.send(rank,
                  {static_cast<char>(defaults.estimator), static_cast<char>(defaults.electrons),
                   static_cast<char>(defaults.sealed), static_cast<char>(defaults.first_physics)});
    }
    return defaults;
}

/// Rank 0 speaks for all, in its exit status too: a launcher ends every rank when one fails.
RunReport run_as_rank(const RunArguments& arguments,
                      const std::function<std::vector<Device>()>& devices) {
    const MpiRank rank = start_mpi();
    const Defaults begun_with = share_defaults(*rank.link, arguments.options);
    std::optional<ThreadLimit> threads;
    const auto own_device = [&] {
        const int share = std::max(1, thread_count() / rank.on_same_cores);
        const std::vector<Device> all = devices();
        threads.emplace(share);
        return all[rank.on_node % all.size()];
    };
    if (rank.link->rank() > 0) {
        follow(*rank.link, [&] {
            const Device device = own_device();
            const Progress loading = until_dismissed(*rank.link, arguments.options.loading);
            const Scene scene =
                going_on_with(begun_with, open_scene(arguments.scene, arguments.settings));
            const std::shared_ptr<LoadedScene> loaded = SceneLoader().load(scene, loading);
            return follower_of(std::move(*loaded), device, loading);
        });
        return {.follower = true};
    }
    const Team team(rank.link);
    const Device device = own_device();
    const Scene scene = open_scene(arguments.scene, arguments.settings);
    return save_and_report(lead_study(scene, device, team, options_of(arguments)),
                           arguments.options.folder);
}

} // namespace

RunReport save_and_report(const Outcome& outcome, const std::filesystem::path& folder) {
    StudyReport study = report_of(outcome);
    RunReport ended{
        .result = outcome.result, .loaded = outcome.loaded, .complete = outcome.status.complete};
    if (outcome.folder) {
        try {
            write_result_files(outcome, study);
        } catch (const std::exception&) {
            ended.failure = std::current_exception();
        }
        study.summary.push_back({"Files", ended.failure ? "not written" : folder.string()});
    }
    ended.report = Report::of(std::move(study));
    return ended;
}

RunReport run(const Scene& scene, std::span<const Device> devices, const RunOptions& options) {
    return save_and_report(run_study_on(scene, devices, options), options.folder);
}

RunReport run(const RunArguments& arguments, const std::function<std::vector<Device>()>& devices) {
    if (mpi_launch().several_ranks) {
        return run_as_rank(arguments, devices);
    }
    const std::vector<Device> all = devices();
    return run(open_scene(arguments.scene, arguments.settings), all, options_of(arguments));
}

} // namespace kerma::commands
