#include "app/cli/commands.h"

#include "app/cli/detect_commands.h"
#include "app/cli/mesh_commands.h"
#include "app/cli/number_list.h"
#include "app/cli/terminal.h"
#include "compute/analysis/rasterise.h"
#include "compute/analysis/summary.h"
#include "compute/core/text.h"
#include "compute/io/analysis_csv.h"
#include "compute/io/files.h"
#include "compute/io/image_file.h"
#include "compute/io/mesh_file.h"
#include "compute/io/structure_file.h"
#include "compute/io/volume_file.h"
#include "compute/study/open_scene.h"

#include <cmath>
#include <limits>
#include <tuple>

namespace kerma::cli {
namespace {

template <class Vector>
Json triple(const Vector& v) {
    return {v.x, v.y, v.z};
}

std::string triple_text(const DVec3& v) {
    return fmt::format("{:g}, {:g}, {:g}", v.x, v.y, v.z);
}

void describe_volume(const Volume& volume, const std::vector<std::string>& probes, Report& report) {
    const Grid& grid = volume.grid;
    const auto [min, max, mean] = summary_of(volume.values);
    report.json = {{"kind", "volume"},
                   {"size", triple(grid.size)},
                   {"spacing_mm", triple(grid.spacing_mm)},
                   {"origin_mm", triple(grid.origin_mm)},
                   {"axes", {triple(grid.axes[0]), triple(grid.axes[1]), triple(grid.axes[2])}},
                   {"unit", volume.unit},
                   {"min", min},
                   {"max", max},
                   {"mean", mean},
                   {"probes", Json::array()}};
    TextRows rows{
        {"Voxels", triple_text(grid.size)},
        {"Spacing", triple_text(grid.spacing_mm) + " mm"},
        {"Origin", triple_text(grid.origin_mm) + " mm (LPS, the first voxel's centre)"},
        {"Values", fmt::format("{:g} to {:g}, mean {:g} {}", min, max, mean, volume.unit)}};
    for (int axis = 0; axis < 3 && grid.axes != DMat3{1}; ++axis) {
        rows.push_back({fmt::format("Axis {}", axis + 1), triple_text(grid.axes[axis])});
    }
    for (const std::string& probe : probes) {
        const std::vector<double> mm = numbers_of("--probe", probe, "-12.5,0,40", INFINITY);
        const std::optional<float> value = volume.value_at({mm[0], mm[1], mm[2]});
        report.json["probes"].push_back(value ? Json(*value) : Json());
        rows.push_back({"At " + probe, value ? fmt::format("{:g}", *value) : "outside the volume"});
    }
    report.text = table_text(rows);
}

void describe_structures(const StructureSet& set, Report& report) {
    report.json = {{"kind", "structures"}, {"structures", Json::object()}};
    TextRows rows{{"Structure", "Volume, cm³"}};
    for (const Structure& structure : set.structures) {
        report.json["structures"][structure.name] = {{"volume_cm3", structure.volume_cm3}};
        rows.push_back({structure.name, fmt::format("{:.5g}", structure.volume_cm3)});
    }
    report.text = table_text(rows);
}

Json or_null(const std::optional<double>& value) {
    return value ? Json(*value) : Json();
}

} // namespace

Report info(const FileArguments& arguments) {
    if (is_mesh_file(arguments.input)) {
        return mesh_info(arguments);
    }
    Report report;
    if (is_rtstruct(arguments.input)) {
        if (!arguments.probes.empty()) {
            throw InputError("--probe reads a volume, and {} holds structures",
                             arguments.input.string());
        }
        describe_structures(read_structures(arguments.input, {}, report.warnings), report);
    } else {
        describe_volume(read_volume(arguments.input, report.warnings, arguments.series),
                        arguments.probes, report);
    }
    return report;
}

Report convert(const FileArguments& arguments) {
    if (is_mesh_file(arguments.input) || is_mesh_file(arguments.output)) {
        return convert_mesh(arguments);
    }
    if (names_a_picture(arguments.input) || names_a_picture(arguments.output)) {
        return convert_image(arguments);
    }
    Report report;
    const Volume volume = read_volume(arguments.input, report.warnings, arguments.series);
    write_volume(volume, arguments.output);
    describe_volume(volume, {}, report);
    report.json["file"] = arguments.output.string();
    report.text += "Written to " + arguments.output.string() + '\n';
    return report;
}

Report dvh(const FileArguments& arguments) {
    Report report;
    const Volume dose = read_volume(arguments.input, report.warnings);
    const std::string unit = dose.unit.empty() ? "Gy" : dose.unit;
    if (unit == "HU") {
        throw InputError("{} is a CT; give the dose first, then the structures",
                         arguments.input.string());
    }
    if (unit != "Gy") {
        report.warnings.push_back(fmt::format("The dose is in {}, and so are the figures.", unit));
    }
    const StructureSet set = read_structures(
        arguments.structures,
        arguments.names.empty() ? structures_in(arguments.structures).names : arguments.names,
        report.warnings);
    warn_of_another_patient(dose, set, report.warnings);
    const std::vector<Dvh> dvhs = make_dvhs(set, rasterise(set, dose.grid), dose.grid, dose.values);

    report.json = {{"dose_unit", unit}, {"structures", Json::object()}};
    TextRows rows{{"Structure", "Volume, cm³", "Mean, " + unit, "Min", "Max", "D95"}};
    for (const Dvh& one : dvhs) {
        const double d95 = one.dose_to_percent(95);
        report.json["structures"][one.name] = {
            {"volume_cm3", one.volume_cm3},
            {"outside_cm3", one.outside_cm3},
            {"mean_gy", one.mean},
            {"min_gy", one.min},
            {"max_gy", one.max},
            {"d95_gy", d95},
            {"d2cc_gy", or_null(one.dose_to_cm3(2))},
            {"v20_percent", unit == "Gy" ? Json(one.percent_at_least(20)) : Json()}};
        std::vector<std::string>& row = rows.emplace_back(std::vector{one.name});
        for (const double number : {one.volume_cm3, one.mean, one.min, one.max, d95}) {
            row.push_back(fmt::format("{:.5g}", number));
        }
        if (one.outside_cm3 > 0.01 * one.volume_cm3) {
            report.warnings.push_back(
                fmt::format("{:.0f} % of '{}' lies outside the dose grid, and is left out.",
                            100 * one.outside_cm3 / one.volume_cm3, one.name));
        }
    }
    report.text = table_text(rows);
    if (!arguments.output.empty()) {
        write_text(arguments.output, dvh_csv(dvhs, unit));
    }
    return report;
}

} // namespace kerma::cli
