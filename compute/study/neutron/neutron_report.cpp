#include "compute/study/neutron/neutron_output.h"

#include "compute/neutron/convergence.h"
#include "compute/study/report.h"

#include <fmt/ranges.h>

namespace kerma {
namespace {

Json list_json(const std::vector<Figure>& figures) {
    Json list = Json::array();
    for (const Figure& figure : figures) {
        list.push_back(figure_json(figure));
    }
    return list;
}

/// `name_per_history` and, where sources have strengths, `name`.
void add_dose(Json& object, const std::string& name, const Figure& gy,
              const NeutronResult& result) {
    object[name + "_per_history"] = figure_json(gy);
    if (result.strength) {
        object[name] = figure_json(gy * result.strength->value);
    }
}

void add_doses(Json& object, const NeutronDose& dose, double mass_g, const NeutronResult& result) {
    if (mass_g > 0) {
        object["mass_g"] = mass_g;
        for (const DosePart& part : dose_parts(result)) {
            add_dose(object, part.field + std::string("dose_gy"), part.gy_per_history(dose, mass_g),
                     result);
        }
        if (result.volume(quantity_key::boron_dose) == nullptr) {
            add_dose(object, "boron_dose_gy", {}, result);
        }
    }
}

Json scores_json(const NeutronScores& scores, const NeutronResult& result) {
    Json object{{"track_cm", figure_json(scores.track_cm)},
                {"heating_ev", figure_json(scores.heating_ev)},
                {"absorption", figure_json(scores.absorption)},
                {"fission", figure_json(scores.fission)},
                {"n_gamma", figure_json(scores.n_gamma)}};
    if (result.groups == 0) {
        object["thermal_track_cm"] = figure_json(scores.thermal_track_cm);
        object["boron_heating_ev"] = figure_json(scores.boron_heating_ev);
    }
    for (std::size_t i = 0; i < scores.reactions.size(); ++i) {
        object["reactions"][result.reaction_names.at(i)] = figure_json(scores.reactions[i]);
    }
    if (!scores.spectrum_track_cm.empty()) {
        object["spectrum_track_cm"] = list_json(scores.spectrum_track_cm);
    }
    return object;
}

Json region_json(const NeutronRegion& region, const NeutronResult& result) {
    Json bins = Json::array();
    for (const NeutronBin& bin : region.bins) {
        Json object{{"from_mm", bin.from_mm}, {"to_mm", bin.to_mm}, {"volume_mm3", bin.volume_mm3}};
        object.update(scores_json(bin.scores, result));
        add_doses(object, bin.dose, bin.mass_g, result);
        if (const auto& sv = bin.ambient_sv) {
            add_dose(object, "ambient_dose_sv", sv->front(), result);
            add_dose(object, "neutron_ambient_dose_sv", sv->back(), result);
        }
        if (!region.spectrum_edges_ev.empty()) {
            object["spectrum_edges_ev"] = region.spectrum_edges_ev;
        }
        bins.push_back(std::move(object));
    }
    return bins;
}

void add_batches(const NeutronResult& result, Json& json) {
    json["k"] = figure_json(*result.k);
    json["inactive"] = result.inactive;
    json["dominance_ratio"] = result.dominance_ratio;
    for (const Batch& batch : result.batches) {
        json["k_by_batch"].push_back(batch.k);
        json["entropy_by_batch"].push_back(batch.entropy);
    }
}

void add_fields(const NeutronResult& result, Json& json) {
    json["mode"] = result.k ? "eigenvalue" : "fixed-source";
    json["groups"] = result.groups;
    if (result.k) {
        add_batches(result, json);
    }
    json["leakage"] = figure_json(result.leakage);
    json["lost_particles"] = result.lost;
    if (const auto& at = result.first_lost_mm) {
        json["first_lost_mm"] = {at->x, at->y, at->z};
    }
    if (result.strength) {
        json[result.k ? "neutrons_per_s" : "neutrons"] = figure_json(*result.strength);
    }
    if (result.groups == 0) {
        json["spectrum_edges_ev"] = result.spectrum_edges_ev;
    }
    json["leakage_spectrum"] = list_json(result.leakage_spectrum);
    json["total"] = scores_json(result.total, result);
    if (result.photons) {
        json["photons"] = figure_json(*result.photons);
        json["photon_energy_ev"] = figure_json(result.photon_energy_ev);
    }
    for (const CellPower& cell : result.cells) {
        Json& peak = json["lattices"][cell.lattice]["peak_to_mean"][cell.depth];
        const Figure own = cell.fission * (1 / cell.mean_fission);
        peak = peak.is_null() || own.value > peak["value"] ? figure_json(own) : peak;
    }
    for (const char* list : {"materials", "structures", "regions"}) {
        json[list] = Json::object();
    }
    for (const NeutronMaterial& material : result.materials) {
        Json& object = json["materials"][material.name] = scores_json(material.scores, result);
        add_doses(object, material.dose, material.mass_g, result);
    }
    for (const auto& [name, mass_g, dose] : result.structures) {
        Json& object = json["structures"][name] = Json::object();
        add_doses(object, dose, mass_g, result);
    }
    for (const NeutronRegion& region : result.regions) {
        json["regions"][region.name] = region_json(region, result);
    }
}

TextRows score_table(const NeutronResult& result) {
    constexpr std::size_t most_bins_shown = 30;
    const std::vector<DosePart> parts = dose_parts(result);
    const double strength = result.strength.value_or(Figure{1}).value;
    TextRows rows{{"Per neutron", "", "Track, cm", "Absorption",
                   parts.empty()
                       ? "Fission"
                       : parts[0].title + ", " + result.volume(quantity_key::dose)->unit}};
    for (std::size_t i = 1; i < parts.size(); ++i) {
        rows[0].push_back(parts[i].title);
    }
    const auto add_doses = [&](const NeutronDose& dose, double mass_g) {
        for (std::size_t i = 0; i < parts.size() && mass_g > 0; ++i) {
            rows.back().push_back(figure_text(parts[i].gy_per_history(dose, mass_g) * strength));
        }
    };
    const auto add = [&](const char* kind, const std::string& name, const auto& place) {
        const NeutronScores& scores = place.scores;
        rows.push_back({kind, name, figure_text(scores.track_cm), figure_text(scores.absorption)});
        if (parts.empty()) {
            rows.back().push_back(figure_text(scores.fission));
        }
        add_doses(place.dose, place.mass_g);
    };
    for (const NeutronMaterial& material : result.materials) {
        add("material", material.name, material);
    }
    for (const NeutronStructure& structure : result.structures) {
        rows.push_back({"structure", structure.name, "", ""});
        add_doses(structure.dose, structure.mass_g);
    }
    for (const NeutronRegion& region : result.regions) {
        if (region.bins.size() > most_bins_shown) {
            rows.push_back({"region", region.name, "see result.json"});
            continue;
        }
        for (const NeutronBin& bin : region.bins) {
            const std::string span = fmt::format(", {:.6g} to {:.6g} mm", bin.from_mm, bin.to_mm);
            add("region", region.name + (region.bins.size() > 1 ? span : ""), bin);
        }
    }
    return rows;
}

} // namespace

std::vector<DosePart> dose_parts(const NeutronResult& result) {
    const Quantity* whole = result.volume(quantity_key::dose);
    std::vector<DosePart> parts;
    const auto add = [&](const char* key, DosePart part) {
        if (result.volume(key) != nullptr) {
            parts.push_back(std::move(part));
        }
    };
    add(quantity_key::dose, {"", whole != nullptr ? whole->title : "", &NeutronDose::total});
    add(quantity_key::boron_dose, {"boron_", "Boron", &NeutronDose::boron});
    add(quantity_key::nitrogen_dose, {"nitrogen_", "Nitrogen", &NeutronDose::nitrogen});
    add(quantity_key::dose, {"recoil_", "Recoils", &NeutronDose::recoil});
    add(quantity_key::photon_dose, {"photon_", "Photons", &NeutronDose::photon});
    add(quantity_key::weighted_dose, {"weighted_", "Weighted", &NeutronDose::weighted});
    return parts;
}

std::string k_text(const Figure& k) {
    const int decimals = k.sigma > 1e-2 ? 3 : k.sigma > 1e-3 ? 4 : k.sigma > 1e-4 ? 5 : 6;
    return fmt::format("{:.{}f} ± {:.{}f}", k.value, decimals, k.sigma, decimals);
}

Warnings neutron_warnings(const NeutronResult& result) {
    // A source that forgets more slowly than the active batches last wanders even once it has
    // settled, and its entropy would take that for a drift.
    const bool only_wanders = 4 * result.inactive >= 3 * result.inactive_needed &&
                              result.inactive_needed > std::ssize(result.batches) - result.inactive;
    Warnings warnings;
    if (result.settling) {
        warnings.emplace_back("The run ended before its first active batch, so the fission source "
                              "may not have settled, and all figures are provisional.");
    } else if (const auto unsettled = neutron::unsettled_source(result.batches, result.inactive);
               unsettled && !only_wanders) {
        warnings.push_back(*unsettled);
    } else if (result.inactive_needed > 2 * result.inactive + 10) {
        warnings.push_back(fmt::format("The fission source had not settled when the active batches "
                                       "began: it needs about {} inactive ones. Leave "
                                       "neutron.inactive out, or raise it.",
                                       result.inactive_needed));
    }
    if (!result.lack_photons.empty()) {
        warnings.push_back(fmt::format("The library has no photons for {}, so the dose lacks them. "
                                       "Use a library with photon production.",
                                       fmt::join(result.lack_photons, ", ")));
    }
    if (const auto& at = result.first_lost_mm) {
        warnings.push_back(fmt::format(
            "{} neutrons were lost, the first at ({:.6g}, {:.6g}, {:.6g}) mm. Check that no source "
            "reaches outside a world that has reflecting faces.",
            result.lost, at->x, at->y, at->z));
    }
    if (result.volumes.front()->peak == 0) {
        warnings.emplace_back("No neutron crossed the grid. Check where the sources point, or run "
                              "more histories.");
    }
    return warnings;
}

void describe_neutrons(const NeutronResult& result, StudyReport& report) {
    add_fields(result, report.fields);
    if (result.k) {
        report.summary.push_back({"k", k_text(*result.k)});
    }
    report.summary.push_back({"Leakage", figure_text(result.leakage) + " per neutron"});
    report.summary.push_back({"Lost", std::to_string(result.lost)});
    for (std::size_t i = 0; i < result.total.reactions.size(); ++i) {
        report.summary.push_back(
            {result.reaction_names.at(i), figure_text(result.total.reactions[i]) + " per neutron"});
    }
    report.tables.push_back(score_table(result));
    std::ranges::move(neutron_warnings(result), std::back_inserter(report.warnings));
}

} // namespace kerma
