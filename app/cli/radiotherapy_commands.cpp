// The commands `import-plan` and `commission`.
#include "app/cli/families.h"
#include "app/cli/terminal.h"
#include "app/overwrite_option.h"
#include "compute/commands/radiotherapy.h"

namespace kerma::cli {

void declare_radiotherapy(CommandLine& line) {
    auto& importing = line.keep<commands::ImportPlanArguments>();
    CLI::App& plan =
        line.add("import-plan", "Turn an RTPLAN into a scene of its whole course", [&] {
            return commands::import_plan(importing, ProgressBar().progress("reading"));
        });
    plan.add_option("RTPLAN", importing.plan, "Of a linac, or of HDR or PDR")->required();
    plan.add_option("-o,--output", importing.scene, "The scene")->type_name("SCENE")->required();
    plan.add_option("--ct", importing.ct, "A DICOM folder, or another volume in HU");
    plan.add_option("--series", importing.series, "The UID of one series in a DICOM folder");
    plan.add_option("--structures", importing.structures, "The plan's RTSTRUCT");
    const auto add_choices = [&plan](const char* name, auto& list, const char* form,
                                     const char* help) {
        plan.add_option(name, list, help)->type_name(form)->allow_extra_args(false);
    };
    add_choices("--machine", importing.machines, "NAME=MACHINE",
                "For an energy such as 6MV, the plan's machine, or MACHINE/ENERGY");
    add_choices("--wedge", importing.wedges, "ID=FACTOR", "What passes a wedge, on the axis");
    add_choices("--applicator", importing.applicators, "ID=W,H",
                "An electron applicator's size, in mm");
    add_choices("--beam", importing.beams, "N", "Only the beams of these numbers");
    declare_overwrite(plan, importing.foreign);

    auto& fitting = line.keep<commands::CommissionArguments>();
    CLI::App& fit = line.add("commission", "Fit a machine to scans of a water tank", [&] {
        line.device().limit_threads();
        return commands::commission(fitting, ProgressBar().progress("fitting"));
    });
    fit.add_option("SCANS", fitting.scans, "CSV tables of scans and output factors")->required();
    fit.add_option("-o,--output", fitting.machine, "The machine")->type_name("MACHINE")->required();
    fit.add_option("--from", fitting.start, "The machine to start from; by default the nearest");
    fit.add_option("--beam", fitting.beam, "One of several in a table");
    fit.add_option("--plot", fitting.plot, "Save the measured and fitted curves")
        ->type_name("OUT.csv");
    fit.add_option("--effort", fitting.effort, "Scales the histories")
        ->check(CLI::Range(0.01, 1000.0));
    fit.add_flag("!--no-fit", fitting.fit, "Only compare the machine of --from with the scans");
    declare_overwrite(fit, fitting.foreign);
    line.device().declare(fit);
}

} // namespace kerma::cli
