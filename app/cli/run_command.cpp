// The command `run`.
#include "app/cli/families.h"
#include "app/cli/interrupts.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/overwrite_option.h"
#include "compute/commands/run.h"

namespace kerma::cli {
namespace {

struct AskedRun {
    commands::RunArguments arguments;
    std::string histories, seed;
    double checkpoint_seconds = default_checkpoint_seconds;
};

/// A signal cancels the set-up. Once histories are run, it ends the run with a result.
commands::RunReport run_scene(AskedRun& asked, DeviceOptions& device) {
    RunOptions& options = asked.arguments.options;
    if (options.folder.empty()) {
        throw InputError("--output is empty; name a folder for the results");
    }
    if (!asked.histories.empty()) {
        asked.arguments.settings.push_back("run.histories=" + asked.histories);
    }
    if (!asked.seed.empty()) {
        asked.arguments.settings.push_back("run.seed=" + asked.seed);
    }
    if (asked.checkpoint_seconds > 0) {
        options.checkpoint_seconds = asked.checkpoint_seconds;
    }
    ProgressBar bar;
    options.loading = bar.progress("preparing");
    options.say = [&bar](const std::string& sentence) { bar.say(sentence); };
    options.keep_going = [&bar](const RunStatus& status) {
        bar.show(status.fraction,
                 fmt::format("{:.3g} histories, {:.3g} /s", static_cast<double>(status.histories),
                             status.histories_per_second()));
        return !interrupted();
    };
    return commands::run(asked.arguments, [&device] {
        // A GPU's driver can take seconds to start. Meanwhile a signal ends the program itself.
        std::vector<Device> devices = device.apply_several();
        catch_interrupts();
        return devices;
    });
}

} // namespace

void declare_run(CommandLine& line) {
    auto& asked = line.keep<AskedRun>();
    CLI::App& run = line.add("run", "Run a scene and save its results",
                             [&] { return run_scene(asked, line.device()); });
    run.add_option("SCENE", asked.arguments.scene, "A scene file, or example:NAME")->required();
    run.add_option("-o,--output", asked.arguments.options.folder, "The folder for the results")
        ->type_name("DIR")
        ->required();
    run.add_option("--histories", asked.histories, "Sets run.histories")->type_name("N");
    run.add_option("--seed", asked.seed, "Sets run.seed")->type_name("N");
    declare_set(run, asked.arguments.settings,
                "Changes a key, as source.tube.energy_kev=80, or adds an entry");
    run.add_flag("!--no-volumes", asked.arguments.options.writes_volumes,
                 "Write the figures, but no dose, flux or activity in voxels");
    run.add_flag("--resume", asked.arguments.options.resume,
                 "Go on from the checkpoint in DIR, if there is one");
    run.add_option("--checkpoint-seconds", asked.checkpoint_seconds,
                   "Between checkpoints; by default 300, and 0 for none")
        ->option_text("S")
        ->check(CLI::Range(0.0, 1e9));
    declare_overwrite(run, asked.arguments.options.foreign_files);
    line.device().declare_several(run);
}

} // namespace kerma::cli
