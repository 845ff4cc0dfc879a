#include "app/cli/commands.h"

#include "app/cli/terminal.h"
#include "compute/study/open_scene.h"
#include "compute/study/outcome.h"

#include <csignal>
#include <mutex>

namespace kerma::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first Ctrl+C ends the run with a result; a second ends the program at once.
extern "C" void on_interrupt(int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
}

Outcome run_with_progress(const Scene& scene, Device device, const std::filesystem::path& folder) {
    ProgressBar bar;
    std::mutex reporting; // readers report from the pool's threads
    const Progress loading{{}, [&](double fraction) {
                               if (interrupted != 0) {
                                   throw Cancelled{};
                               }
                               const std::scoped_lock lock(reporting);
                               bar.show(fraction, "preparing");
                           }};
    const auto keep_going = [&](const RunStatus& status) {
        bar.show(status.fraction,
                 fmt::format("{:.3g} histories, {:.3g} /s", static_cast<double>(status.histories),
                             status.histories_per_second()));
        return interrupted == 0;
    };
    return run_study(scene, device, {loading, keep_going, folder});
}

} // namespace

Report run(const RunArguments& arguments, Device device) {
    const Scene scene = open_scene(arguments.scene, arguments.settings);
    std::signal(SIGINT, on_interrupt);
    const Outcome outcome = run_with_progress(scene, device, arguments.folder);
    write_result_files(outcome, arguments.folder, arguments.scene);
    StudyReport report = report_of(outcome);
    report.summary.push_back({"Files", arguments.folder.string()});
    std::string text = table_text(report.summary);
    for (const TextRows& table : report.tables) {
        text += '\n' + table_text(table);
    }
    return {report.fields, text, report.warnings, outcome.status.complete ? 0 : exit_interrupted};
}

} // namespace kerma::cli
