#include "compute/commands/dvh.h"

#include "compute/core/stages.h"
#include "compute/io/files.h"
#include "compute/io/structures/structure_file.h"
#include "compute/io/table/analysis_csv.h"
#include "compute/study/dose/stored_dose.h"
#include "compute/study/open_scene.h"

namespace kerma::commands {
namespace {

Json dvh_json(const Dvh& dvh, const std::string& unit) {
    Json object{{"volume_cm3", dvh.volume_cm3},
                {"outside_cm3", dvh.outside_cm3},
                {"mean_gy", dvh.empty() ? Json() : Json(dvh.mean)}};
    Json needs = Json::object();
    for (const DvhColumn& column : dvh_columns) {
        const std::optional<DvhFigure>& figure = dvh.*column.figure;
        const std::string key = fmt::format("{}_gy", column.key);
        object[key] = or_null(figure ? figure->shown() : std::nullopt);
        object[fmt::format("{}_sigma_gy", column.key)] =
            or_null(figure && figure->dose > 0 ? figure->sigma : std::nullopt);
        if (figure && !figure->settled()) {
            needs[key] = figure->need();
        }
    }
    object["v20_percent"] = or_null(dvh.v20_percent(unit));
    object["needs"] = needs;
    return object;
}

std::string dvh_figure_text(const std::optional<DvhFigure>& figure) {
    if (!figure) {
        return "-";
    }
    if (!figure->settled()) {
        const std::optional<double> factor = figure->histories_factor();
        return factor ? fmt::format("(needs {:.0f}x)", *factor) : "(unscored)";
    }
    return figure->sigma ? figure_text({figure->dose, *figure->sigma})
                         : fmt::format("{:.5g}", figure->dose);
}

TextRows dvh_table(std::span<const Dvh> dvhs, const std::string& unit) {
    TextRows rows{{"Structure", "Volume, cm³", "Mean by volume, " + unit}};
    for (const DvhColumn& column : dvh_columns) {
        rows.front().emplace_back(column.title);
    }
    rows.front().emplace_back("V20, %");
    for (const Dvh& dvh : dvhs) {
        rows.push_back({dvh.name, fmt::format("{:.5g}", dvh.volume_cm3),
                        dvh.empty() ? "-" : fmt::format("{:.5g}", dvh.mean)});
        for (const DvhColumn& column : dvh_columns) {
            rows.back().push_back(dvh_figure_text(dvh.*column.figure));
        }
        const std::optional<double> v20 = dvh.v20_percent(unit);
        rows.back().push_back(v20 ? fmt::format("{:.4g}", *v20) : "-");
    }
    return rows;
}

} // namespace

Report describe_dvhs(std::span<const Dvh> dvhs, const std::string& unit) {
    Report report{.fields = {{"dose_unit", unit}, {"structures", Json::object()}},
                  .tables = {dvh_table(dvhs, unit)}};
    for (const Dvh& one : dvhs) {
        report.fields["structures"][one.name] = dvh_json(one, unit);
        if (one.outside_cm3 > notable_share_outside * one.volume_cm3) {
            report.warnings.push_back(
                fmt::format("{:.0f} % of '{}' lies outside the dose grid, and is left out.",
                            100 * one.outside_cm3 / one.volume_cm3, one.name));
        }
    }
    if (const std::optional<std::string> note = unsettled_note(dvhs)) {
        report.warnings.push_back(*note);
    }
    return report;
}

DvhReport dvh(const DvhArguments& arguments, const Progress& progress) {
    const std::filesystem::path names_beside = structures_in(arguments.structures).names;
    const OutputGuard guard({arguments.dose, arguments.uncertainty, arguments.structures,
                             arguments.names, names_beside},
                            arguments.foreign);
    guard.check({arguments.output});
    Warnings warnings;
    const auto [dose, sigma, named_unit] =
        read_dose(arguments.dose, arguments.uncertainty, warnings, part_of(progress, 0, 0.3));
    if (dose.unit != "Gy") {
        warnings.push_back(fmt::format("The dose is in {}, and so are the figures.", dose.unit));
    }
    const StructureSet set = read_structures(
        arguments.structures, arguments.names.empty() ? names_beside : arguments.names, warnings,
        part_of(progress, 0.3, 0.6));
    warn_of_another_patient(dose, set, warnings);
    std::vector<Dvh> dvhs =
        make_dvhs(set, cut_into_cells(set, dose.grid, part_of(progress, 0.6, 0.9)), dose.grid,
                  dose.values, sigma);

    Report report = describe_dvhs(dvhs, dose.unit);
    report.warn_first(warnings);
    if (!arguments.output.empty()) {
        guard.write([&] { write_text(arguments.output, dvh_csv(dvhs, dose.unit)); });
    }
    return {std::move(report), std::move(dvhs)};
}

} // namespace kerma::commands
