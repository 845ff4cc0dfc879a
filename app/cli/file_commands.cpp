// The commands `info`, `convert` and `dvh`.
#include "app/cli/families.h"
#include "app/cli/number_list.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/overwrite_option.h"
#include "compute/commands/convert.h"
#include "compute/commands/dvh.h"
#include "compute/commands/info.h"

namespace kerma::cli {

void declare_files(CommandLine& line) {
    const char* const series_help = "The UID of one series in a DICOM folder";
    auto& describing = line.keep<commands::InfoArguments>();
    auto& probes = line.keep<std::vector<std::string>>();
    CLI::App& info = line.add("info", "Describe a volume, a structure set or a mesh", [&] {
        for (const std::string& probe : probes) {
            const std::vector<double> mm = numbers_of("--probe", probe, "-12.5,0,40", INFINITY);
            describing.probes.push_back({.name = probe, .at_mm = {mm[0], mm[1], mm[2]}});
        }
        return commands::info(describing, ProgressBar().progress("reading"));
    });
    info.add_option("FILE", describing.file, "A file, or a DICOM folder")->required();
    info.add_option("--probe", probes, "Also give the value at a point, in mm")
        ->type_name("X,Y,Z")
        ->allow_extra_args(false);
    info.add_option("--series", describing.series, series_help);
    declare_flaws(info, describing.crossings);

    auto& converting = line.keep<commands::ConvertArguments>();
    CLI::App& convert =
        line.add("convert", "Write a volume, a mesh or a picture in another format",
                 [&] { return commands::convert(converting, ProgressBar().progress("reading")); });
    convert.add_option("IN", converting.input, "A file, or a DICOM folder")->required();
    convert
        .add_option(
            "OUT", converting.output,
            ".nrrd, .nii, .nii.gz, .mha, .mhd or .dcm (RTDOSE or PET); for a mesh .stl, .obj, "
            ".ply, .off, .gltf or .glb; for a picture .png, .tif, .dcm or .nrrd")
        ->required();
    convert.add_option("--series", converting.series, series_help);
    convert.add_option("--ct", converting.ct,
                       "The DICOM CT that a .dcm belongs to; by default that of the volume's run");
    declare_flaws(convert, converting.crossings);
    declare_overwrite(convert, converting.foreign);

    auto& measuring = line.keep<commands::DvhArguments>();
    CLI::App& dvh = line.add("dvh", "Dose-volume figures of structures", [&] {
        line.device().limit_threads();
        return commands::dvh(measuring, ProgressBar().progress("measuring"));
    });
    dvh.add_option("DOSE", measuring.dose, "An RTDOSE or another volume")->required();
    dvh.add_option("STRUCTURES", measuring.structures, "An RTSTRUCT or a label volume")->required();
    dvh.add_option("--names", measuring.names, "A CSV table of each label's name");
    dvh.add_option("--uncertainty", measuring.uncertainty,
                   "A volume of the dose's sigmas; by default a run's own");
    dvh.add_option("-o,--output", measuring.output, "Save the histograms")->type_name("OUT.csv");
    declare_overwrite(dvh, measuring.foreign);
    line.device().declare(dvh);
}

} // namespace kerma::cli
