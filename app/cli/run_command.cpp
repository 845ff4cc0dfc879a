#include "app/cli/commands.h"

#include "app/cli/terminal.h"
#include "compute/io/files.h"
#include "compute/study/open_scene.h"
#include "compute/study/result_files.h"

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

std::string with_error(const Figure& figure) {
    return figure.value > 0
               ? fmt::format("{:.5g} (± {:.2f} %)", figure.value, 100 * figure.sigma / figure.value)
               : "0";
}

std::string summary(const DoseOutcome& outcome, const std::filesystem::path& folder) {
    constexpr std::size_t most_bins_shown = 30;
    const DoseResult& result = outcome.result;
    const RunStatus& status = outcome.status;
    std::vector<std::vector<std::string>> head{
        {"Device", describe(outcome.device)},
        {"Histories",
         fmt::format("{} in {:.3g} s ({:.3g} /s){}", status.histories, status.seconds,
                     status.histories_per_second(), status.complete ? "" : ", interrupted")},
        {"Deposited", with_error(result.deposited_kev) + " keV per history"}};
    if (result.uncertainty_percent) {
        head.push_back({"Uncertainty", fmt::format("{:.3g} % in the voxels above half the peak",
                                                   *result.uncertainty_percent)});
    }
    for (const DetectorReading& detector : result.detectors) {
        head.push_back(
            {"Detector " + detector.name,
             fmt::format("primary {}, scatter {} keV per history", with_error(detector.primary_kev),
                         with_error(detector.scatter_kev))});
    }
    head.push_back({"Files", folder.string()});

    std::vector<std::vector<std::string>> doses{{"", "", "Mass, g", "Kerma, " + result.unit()}};
    const auto add = [&](const char* kind, const std::string& name, const Deposit& deposit) {
        doses.push_back({kind, name, fmt::format("{:.5g}", deposit.mass_g),
                         with_error(result.scaled(deposit.gy_per_history()))});
    };
    for (const MaterialDose& material : result.materials) {
        add("material", material.name, material.deposit);
    }
    for (const StructureDose& structure : result.structures) {
        add("structure", structure.name, structure.deposit);
    }
    for (const RegionDose& region : result.regions) {
        if (region.bins.size() > most_bins_shown) {
            doses.push_back({"region", region.name, "see result.json"});
            continue;
        }
        for (const RegionBin& bin : region.bins) {
            const std::string span = fmt::format(", {:g} to {:g} mm", bin.from_mm, bin.to_mm);
            add("region", region.name + (region.bins.size() > 1 ? span : ""), bin.deposit);
        }
    }
    return table_text(head) + '\n' + table_text(doses);
}

DoseOutcome run_with_progress(const Scene& scene, Device device,
                              const std::filesystem::path& folder) {
    ProgressBar bar;
    std::mutex reporting; // readers report from the pool's threads
    const Progress loading{{}, [&](double fraction) {
                               if (interrupted != 0) {
                                   throw Cancelled{};
                               }
                               const std::scoped_lock lock(reporting);
                               bar.show(fraction, "preparing");
                           }};
    return run_dose_study(scene, device, loading, [&](const RunStatus& status) {
        if (status.histories == 0) { // the scene is good; find a bad folder before the wait
            provide_folder(folder);
        }
        bar.show(status.fraction,
                 fmt::format("{:.3g} histories, {:.3g} /s", static_cast<double>(status.histories),
                             status.histories_per_second()));
        return interrupted == 0;
    });
}

} // namespace

Report run(const RunArguments& arguments, Device device) {
    const Scene scene = open_scene(arguments.scene, arguments.settings);
    std::signal(SIGINT, on_interrupt);
    const DoseOutcome outcome = run_with_progress(scene, device, arguments.folder);
    write_result_files(outcome, arguments.folder, arguments.scene);
    return {result_json(outcome), summary(outcome, arguments.folder), outcome.warnings,
            outcome.status.complete ? 0 : exit_interrupted};
}

} // namespace kerma::cli
