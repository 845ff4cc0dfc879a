#include "compute/study/dose/dose_output.h"

#include "compute/core/tally.h"
#include "compute/scene/ct_tissue.h"
#include "compute/source/linac_tables.h"
#include "compute/study/dose/quantity_list.h"
#include "compute/study/report.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <set>

namespace kerma {
namespace {

/// `name_per_history` and, where sources have strengths, `name`.
void add_scaled(Json& object, const std::string& name, const Figure& per_history,
                const DoseResult& result) {
    object[name + "_per_history"] = figure_json(per_history);
    if (result.photons) {
        object[name] = figure_json(result.scaled(per_history));
    }
}

Json deposit_json(const Deposit& deposit, const DoseResult& result) {
    Json object{{"mass_g", deposit.mass_g}, {"deposited_kev", figure_json(deposit.kev)}};
    add_scaled(object, "dose_gy", deposit.gy_per_history(), result);
    return object;
}

Json fluence_json(const Fluence& fluence, const DoseResult& result) {
    Json object = Json::object();
    add_scaled(object, "fluence_per_mm2", fluence.per_mm2, result);
    add_scaled(object, "energy_fluence_kev_per_mm2", fluence.energy_kev_per_mm2, result);
    add_scaled(object, "air_kerma_gy", fluence.air_kerma_gy, result);
    add_scaled(object, "water_kerma_gy", fluence.water_kerma_gy, result);
    add_scaled(object, "ambient_dose_sv", fluence.ambient_sv, result);
    for (const Figure& bin : fluence.spectrum_per_mm2) {
        object["spectrum_per_mm2_per_history"].push_back(figure_json(bin));
    }
    return object;
}

Json region_json(const RegionDose& region, const DoseResult& result) {
    Json bins = Json::array();
    for (const RegionBin& bin : region.bins) {
        Json object{{"from_mm", bin.from_mm}, {"to_mm", bin.to_mm}, {"volume_mm3", bin.volume_mm3}};
        object.update(deposit_json(bin.deposit, result));
        if (region.spectrum_step_kev > 0) {
            object["spectrum_step_kev"] = region.spectrum_step_kev;
        }
        if (bin.fluence) {
            object["total"] = fluence_json(bin.fluence->total, result);
            object["primary"] = fluence_json(bin.fluence->primary, result);
            object["scatter"] = fluence_json(bin.fluence->scatter, result);
        }
        bins.push_back(std::move(object));
    }
    return bins;
}

void add_patient(const DoseResult& result, Json& json) {
    const PatientDose& patient = result.patient;
    for (const PatientQuantity& quantity : patient_quantities) {
        if (const std::optional<Figure>& figure = patient.*quantity.figure) {
            add_scaled(json, quantity.key, *figure, result);
        }
    }
    if (const char* const lack = effective_dose_lack(patient)) {
        json["no_effective_dose"] = lack;
    }
    if (patient.peak_skin_gy) {
        json["peak_skin_mm"] = {patient.peak_skin_mm.x, patient.peak_skin_mm.y,
                                patient.peak_skin_mm.z};
    }
    for (const TissueDose& tissue : patient.tissues) {
        Json& object = json["tissues"][tissue.name] = {
            {"weight", tissue.weight}, {"coverage", coverage_word(tissue.coverage)}};
        if (has_dose(tissue)) {
            add_scaled(object, "dose_gy", tissue.gy, result);
        }
    }
}

Json source_json(const SourceOutput& source) {
    Json object{{"mean_kev", source.mean_kev}};
    for (const SourceReading& reading : source_readings) {
        if (const std::optional<double>& value = source.*reading.value) {
            object[reading.key] = *value;
        }
    }
    return object;
}

void add_fields(const DoseResult& result, const Scene& scene, Json& json) {
    json["uncertainty_percent"] = or_null(result.dose().uncertainty_percent);
    json["quantity"] = scene.run.electrons == Electrons::local ? "kerma" : "absorbed dose";
    json["dose_unit"] = result.unit();
    json["deposited_kev"] = figure_json(result.deposited_kev);
    if (result.photons) {
        json["photons"] = figure_json(*result.photons);
    }
    json["dose_to"] = scene.run.dose_to == DoseTo::water ? "water" : "medium";
    add_patient(result, json);
    for (const SourceOutput& source : result.sources) {
        json["sources"][source.name] = source_json(source);
    }
    for (const char* list : {"materials", "structures", "regions", "detectors"}) {
        json[list] = Json::object();
    }
    for (const MaterialDose& material : result.materials) {
        Json& object = json["materials"][material.name] = deposit_json(material.deposit, result);
        if (const std::string title = material_title(scene, material.name);
            title != material.name) {
            object["title"] = title;
        }
    }
    for (const StructureDose& structure : result.structures) {
        Json& object = json["structures"][structure.name] = deposit_json(structure.deposit, result);
        add_scaled(object, "mean_gy", structure.mean_gy_per_history, result);
    }
    for (const RegionDose& region : result.regions) {
        json["regions"][region.name] = region_json(region, result);
    }
    for (const DetectorReading& detector : result.detectors) {
        json["detectors"][detector.name] = {
            {"primary_kev", figure_json(detector.primary_kev)},
            {"scatter_kev", figure_json(detector.scatter_kev)},
            {"recorded_primary_kev", figure_json(detector.recorded_primary_kev)},
            {"recorded_scatter_kev", figure_json(detector.recorded_scatter_kev)}};
    }
}

void add_summary(const DoseResult& result, TextRows& head) {
    head.push_back({"Deposited", figure_text(result.deposited_kev) + " keV per history"});
    if (const std::optional<double> percent = result.dose().uncertainty_percent) {
        head.push_back(
            {"Uncertainty", fmt::format("{:.3g} % in the voxels above half the peak", *percent)});
    }
    constexpr std::size_t most_sources_shown = 6;
    for (const SourceOutput& source : result.sources) {
        std::string text = fmt::format("mean {:.4g} keV", source.mean_kev);
        for (const SourceReading& reading : source_readings) {
            if (const std::optional<double>& value = source.*reading.value) {
                text += fmt::format(", {} {:.4g} {}", reading.title, *value, reading.unit);
            }
        }
        if (result.sources.size() <= most_sources_shown) {
            head.push_back({"Source " + source.name, text});
        }
    }
    double missing = 0;
    for (const TissueDose& tissue : result.patient.tissues) {
        missing += has_dose(tissue) ? 0 : tissue.weight;
    }
    if (const char* const lack = effective_dose_lack(result.patient)) {
        head.push_back({"No effective dose", lack});
    }
    for (const PatientQuantity& quantity : patient_quantities) {
        if (const std::optional<Figure>& figure = result.patient.*quantity.figure) {
            head.push_back({title_of(quantity, missing),
                            fmt::format("{} {}{}", figure_text(result.scaled(*figure)),
                                        quantity.unit, result.photons ? "" : "/history")});
        }
    }
    if (const std::string names = tissues_that_are(TissueDose::Coverage::cut_off, result.patient);
        !names.empty()) {
        head.push_back({"Tissues cut off", names});
    }
    const std::string absent = tissues_that_are(TissueDose::Coverage::missing, result.patient);
    if (const double percent = estimated_percent(result.patient); percent > 0) {
        head.push_back({"Tissues estimated",
                        fmt::format("{} ({:.1f} % of the effective dose)", absent, percent)});
    } else if (!absent.empty()) {
        head.push_back({"Tissues missing", absent});
    }
    for (const DetectorReading& detector : result.detectors) {
        head.push_back(
            {"Detector " + detector.name,
             fmt::format("primary {}, scatter {} keV per history",
                         figure_text(detector.primary_kev), figure_text(detector.scatter_kev))});
    }
}

void add_beams(const Scene& scene, const RunStatus& status, StudyReport& report) {
    double mu = 0;
    std::set<double> calibrations;
    for (const Source& beam : scene.sources) {
        if (beam.type != SourceType::linac) {
            continue;
        }
        Json& object = report.fields["sources"][beam.name];
        object["machine"] = beam.linac.machine.stem().string();
        if (beam.mu) {
            object.update({{"mu", *beam.mu},
                           {"fractions", beam.fractions},
                           {"gy_per_mu", beam.linac.gy_per_mu}});
            mu += *beam.mu * beam.fractions;
            calibrations.insert(beam.linac.gy_per_mu);
        }
        if (const std::size_t own = beam.linac.tables ? beam.linac.tables->record_choice.size() : 0;
            own > 0 && status.histories > own * scene.sources.size()) {
            report.warnings.push_back(fmt::format(
                "Only {} particles of the phase space of '{}' reach the field, so each was used "
                "many times. The file's own noise, which no sigma shows, is then the larger.",
                own, beam.name));
        }
    }
    if (mu > 0) {
        report.summary.push_back(
            {"Treatment", fmt::format("{:.6g} MU in all, at {:g} Gy/MU. Not for clinical use", mu,
                                      fmt::join(calibrations, " or "))});
    }
}

TextRows dose_table(const DoseResult& result, const Scene& scene) {
    constexpr std::size_t most_bins_shown = 30;
    TextRows doses{{"", "", "Mass, g", result.dose().title + ", mean by mass, " + result.unit()}};
    const auto add = [&](const char* kind, const std::string& name, const Deposit& deposit) {
        doses.push_back({kind, name, fmt::format("{:.5g}", deposit.mass_g),
                         deposit.kev != Figure{}
                             ? figure_text(result.scaled(deposit.gy_per_history()))
                             : "nothing scored"});
    };
    for (const MaterialDose& material : result.materials) {
        add("material", material_title(scene, material.name), material.deposit);
    }
    for (const StructureDose& structure : result.structures) {
        const auto is_same =
            [&structure](const MaterialDose& material) { // a built-in phantom's organ
                return material.name == structure.name &&
                       material.deposit.mass_g == structure.deposit.mass_g;
            };
        if (std::ranges::none_of(result.materials, is_same)) {
            add("structure", structure.name, structure.deposit);
        }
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
    return doses;
}

} // namespace

void describe_dose(const DoseResult& result, const Scene& scene, const RunStatus& status,
                   StudyReport& report) {
    add_fields(result, scene, report.fields);
    add_summary(result, report.summary);
    add_beams(scene, status, report);
    report.tables.push_back(dose_table(result, scene));
    if (status.histories <= block_end(0)) {
        report.warnings.push_back(
            fmt::format("Uncertainties take more than {} histories to estimate; each is given as "
                        "its value.",
                        block_end(0)));
    }
    for (const DetectorReading& detector : result.detectors) {
        if (detector.projections && !detector.projections->flat) {
            report.warnings.push_back(fmt::format(
                "The run ended before all views of '{}' were traced, so it has no projections.",
                detector.name));
        }
    }
    if (result.dose().peak == 0) {
        report.warnings.emplace_back("No dose was scored in the grid. Check that particles reach "
                                     "it and that it holds matter, or run more histories.");
    }
}

} // namespace kerma
