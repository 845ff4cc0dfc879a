// The commands `compare`, `profile` and `report`.
#include "app/cli/families.h"
#include "app/cli/number_list.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/overwrite_option.h"
#include "compute/commands/comparison.h"
#include "compute/commands/print.h"

namespace kerma::cli {

void declare_comparisons(CommandLine& line) {
    auto& comparing = line.keep<commands::CompareArguments>();
    CLI::App& compare = line.add("compare", "The gamma index of a dose against a reference", [&] {
        line.device().limit_threads();
        return commands::compare(comparing, ProgressBar().progress("comparing"));
    });
    compare.add_option("REFERENCE", comparing.reference, "An RTDOSE or another volume")->required();
    compare.add_option("DOSE", comparing.dose, "Likewise")->required();
    GammaCriteria& criteria = comparing.criteria;
    compare.add_option("--percent", criteria.dose_percent,
                       "Of the reference's maximum; by default 3");
    compare.add_option("--mm", criteria.distance_mm, "The distance to agreement; by default 3");
    compare.add_option("--threshold", criteria.threshold_percent,
                       "Lower doses are left out; by default 10 %");
    add_read_option(compare, "--scale", "Scale DOSE to fit REFERENCE first",
                    [&](const std::string&) { comparing.fit_scale = true; })
        ->option_text("fit")
        ->transform(CLI::IsMember({"fit"}, CLI::ignore_case));
    line.device().declare(compare);

    auto& sampling = line.keep<commands::ProfileArguments>();
    CLI::App& profile = line.add("profile", "The dose along a line", [&] {
        return commands::profile(sampling, ProgressBar().progress("reading"));
    });
    profile.add_option("DOSE", sampling.dose, "An RTDOSE or another volume")->required();
    for (const auto& [name, end] :
         {std::pair{"--from", &sampling.from_mm}, {"--to", &sampling.to_mm}}) {
        add_read_option(profile, name, "An end of the line, in mm",
                        [name, end](const std::string& text) {
                            const std::vector<double> mm = numbers_of(name, text, "-12.5,0,40");
                            *end = {mm[0], mm[1], mm[2]};
                        })
            ->type_name("X,Y,Z")
            ->required();
    }
    profile.add_option("-o,--output", sampling.output, "Save the points")->type_name("OUT.csv");
    declare_overwrite(profile, sampling.foreign);

    auto& printing = line.keep<commands::PrintArguments>();
    CLI::App& report = line.add("report", "A PDF of a study's set-up and results", [&] {
        return commands::print(printing, line.device().apply(),
                               ProgressBar().progress("reporting"));
    });
    report.add_option("SCENE_OR_RESULTS", printing.input, "A results folder, or a scene to run")
        ->required();
    report.add_option("-o,--output", printing.output, "The report")
        ->type_name("OUT.pdf")
        ->required();
    declare_set(report, printing.settings, "Changes a key of the scene");
    report.add_flag("--name-patient", printing.names_patient,
                    "Give the patient's name and ID, and the files' names");
    declare_overwrite(report, printing.foreign);
    line.device().declare(report);
}

} // namespace kerma::cli
