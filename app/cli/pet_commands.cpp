// The commands `import-gpet` and `nema`.
#include "app/cli/families.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/overwrite_option.h"
#include "compute/commands/pet.h"

namespace kerma::cli {

void declare_pet(CommandLine& line) {
    auto& importing = line.keep<commands::ImportGpetArguments>();
    CLI::App& gpet = line.add("import-gpet", "Turn gPET's input files into a scene",
                              [&] { return commands::import_gpet(importing); });
    gpet.add_option("SETTINGS", importing.settings, "Such as input_PET.in")->required();
    gpet.add_option("-o,--output", importing.scene, "The scene; its phantom goes beside it")
        ->type_name("SCENE")
        ->required();
    declare_overwrite(gpet, importing.foreign);

    auto& scanning = line.keep<commands::NemaArguments>();
    CLI::App& nema = line.add("nema", "Measure PET scanners as NEMA does, side by side", [&] {
        return commands::nema(scanning, line.device().apply(), ProgressBar().progress("scanning"));
    });
    nema.add_option("SCANNER", scanning.scanners, "Presets such as vereos, or scenes")->required();
    nema.add_option("--test", scanning.test,
                    "sensitivity, scatter, count-rate, resolution, image-quality or all");
    nema.add_option("--effort", scanning.effort, "Scales the number of decays")
        ->check(CLI::Range(0.01, 1000.0));
    declare_set(nema, scanning.settings, "Changes a key: digitizer.timing_ps=200");
    line.device().declare(nema);
}

} // namespace kerma::cli
