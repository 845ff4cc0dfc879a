#include "app/cli/commands.h"

#include "app/cli/terminal.h"
#include "compute/core/threads.h"
#include "compute/study/open_scene.h"
#include "compute/study/outcome.h"
#include "compute/study/scene_loader.h"

#include <csignal>
#include <mutex>

namespace kerma::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first Ctrl+C ends the run with a result; a second ends the program at once. A scheduler and
/// mpirun may each send SIGTERM, so that may come twice.
extern "C" void on_interrupt(int signal) {
    interrupted = 1;
    std::signal(signal, signal == SIGINT ? SIG_DFL : on_interrupt);
}

void catch_interrupts() {
    std::signal(SIGINT, on_interrupt);
    std::signal(SIGTERM, on_interrupt);
}

void throw_if_interrupted(double /*fraction*/ = 0) {
    if (interrupted != 0) {
        throw Cancelled{};
    }
}

Outcome run_with_progress(const RunArguments& arguments,
                          const std::function<Outcome(const Scene&, const RunOptions&)>& run) {
    const Scene scene = open_scene(arguments.scene, arguments.settings);
    catch_interrupts();
    ProgressBar bar;
    std::mutex reporting; // readers report from the pool's threads
    const Progress loading{{}, [&](double fraction) {
                               throw_if_interrupted();
                               const std::scoped_lock lock(reporting);
                               bar.show(fraction, "preparing");
                           }};
    const auto keep_going = [&](const RunStatus& status) {
        bar.show(status.fraction,
                 fmt::format("{:.3g} histories, {:.3g} /s", static_cast<double>(status.histories),
                             status.histories_per_second()));
        return interrupted == 0;
    };
    const double period = arguments.checkpoint_seconds;
    return run(scene, {loading, keep_going, arguments.folder,
                       period > 0 ? std::optional{period} : std::nullopt, arguments.resume,
                       [&bar](const std::string& sentence) { bar.say(sentence); }});
}

Report save_and_report(const Outcome& outcome, const RunArguments& arguments) {
    write_result_files(outcome, arguments.folder, arguments.scene);
    StudyReport report = report_of(outcome);
    report.summary.push_back({"Files", arguments.folder.string()});
    std::string text = table_text(report.summary);
    for (const TextRows& table : report.tables) {
        text += '\n' + table_text(table);
    }
    return {report.fields, text, report.warnings, outcome.status.complete ? 0 : exit_interrupted};
}

/// Rank 0 speaks for all, in its exit status too: a launcher ends every rank when one fails.
Report run_as_rank(const RunArguments& arguments,
                   const std::function<std::vector<Device>()>& devices) {
    const MpiRank rank = start_mpi();
    std::optional<ThreadLimit> threads;
    const auto own_device = [&] {
        const int share = std::max(1, thread_count() / rank.on_same_cores);
        const std::vector<Device> all = devices();
        threads.emplace(share);
        return all[rank.on_node % all.size()];
    };
    if (rank.link->rank() > 0) {
        catch_interrupts();
        follow(*rank.link, [&] {
            const Device device = own_device();
            const Progress loading{{}, throw_if_interrupted};
            const Scene scene = open_scene(arguments.scene, arguments.settings);
            const std::shared_ptr<LoadedScene> loaded = SceneLoader().load(scene, loading);
            return follower_of(std::move(*loaded), device, loading);
        });
        return {.silent = true};
    }
    const Team team(rank.link);
    const Device device = own_device();
    const auto lead = [&](const Scene& scene, const RunOptions& options) {
        return lead_study(scene, device, team, options);
    };
    return save_and_report(run_with_progress(arguments, lead), arguments);
}

} // namespace

Report run(const RunArguments& arguments, const std::function<std::vector<Device>()>& devices) {
    if (mpi_launch().several_ranks) {
        return run_as_rank(arguments, devices);
    }
    const auto on_each = [all = devices()](const Scene& scene, const RunOptions& options) {
        return run_study_on(scene, all, options);
    };
    return save_and_report(run_with_progress(arguments, on_each), arguments);
}

} // namespace kerma::cli
