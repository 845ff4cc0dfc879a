#include "compute/study/pet/pet_report.h"

#include "compute/study/report.h"

namespace kerma {
namespace {

Json nema_json(const NemaResult& result) {
    Json json{{"scanner", result.scanner}, {"standard", result.standard}};
    for (const NemaFigure& figure : result.figures) {
        json[figure.key] = figure_json(figure.figure);
    }
    for (const CountRates& rates : result.count_rates) {
        json["count_rates"].push_back({{"activity_mbq", rates.activity_mbq},
                                       {"kbq_ml", rates.kbq_ml},
                                       {"trues_kcps", figure_json(rates.trues)},
                                       {"scatters_kcps", figure_json(rates.scatters)},
                                       {"randoms_kcps", figure_json(rates.randoms)},
                                       {"necr_kcps", figure_json(rates.necr)}});
    }
    return json;
}

TextRows count_rate_rows(const NemaResult& result) {
    TextRows rows{{result.scanner + " (kBq/mL)", "Trues (kcps)", "Scatters", "Randoms", "NECR"}};
    for (const CountRates& rates : result.count_rates) {
        std::vector<std::string>& row = rows.emplace_back();
        for (const double value : {rates.kbq_ml, rates.trues.value, rates.scatters.value,
                                   rates.randoms.value, rates.necr.value}) {
            row.push_back(fmt::format("{:.1f}", value));
        }
    }
    return rows;
}

} // namespace

void describe_pet(const PetResult& result, StudyReport& report) {
    const PetCounts& counts = result.counts;
    report.fields.update(
        {{"scanned_s", counts.scanned_s},
         {"decays", counts.decays},
         {"singles", counts.singles},
         {"trues", counts.trues},
         {"scatters", counts.scatters},
         {"randoms", counts.randoms},
         {"delayeds", counts.delayeds},
         {"live_fraction", counts.live_fraction()},
         {"scatter_fraction", figure_json(counts.scatter_fraction())},
         {"sensitivity_cps_per_kbq", figure_json(counts.sensitivity_cps_per_kbq())},
         {"necr_kcps", figure_json(counts.necr_kcps())}});
    report.summary.insert(report.summary.end(),
                          {{"Scanned", fmt::format("{:.4g} s", counts.scanned_s)},
                           {"Scatter fraction", figure_text(counts.scatter_fraction())},
                           {"Sensitivity (cps/kBq)", figure_text(counts.sensitivity_cps_per_kbq())},
                           {"NECR (kcps)", figure_text(counts.necr_kcps())}});
    TextRows& rows = report.tables.emplace_back(TextRows{{"Events", "Count", "kcps"}});
    for (const auto& [name, count] : {std::pair{"Singles", counts.singles},
                                      {"Trues", counts.trues},
                                      {"Scatters", counts.scatters},
                                      {"Randoms", counts.randoms},
                                      {"Delayeds", counts.delayeds}}) {
        rows.push_back({name, fmt::to_string(count), figure_text(counts.kcps(count))});
    }
    if (counts.prompts() == 0) {
        report.warnings.emplace_back(
            "No coincidence was counted. Check that the sources lie in the "
            "scanner, and that the energy window holds 511 keV.");
    }

    const PetImage& image = result.image;
    if (!image.activity) {
        return;
    }
    const ReconstructionSettings& used = image.settings;
    report.fields["image"] = {{"events", image.events},
                              {"scanned_s", image.scanned_s},
                              {"iterations", used.iterations},
                              {"subsets", used.subsets},
                              {"filter_mm", used.filter_mm.value()}};
    report.summary.push_back(
        {"Image", fmt::format("{} events, {} × {} updates, filter {:.1f} mm", image.events,
                              used.iterations, used.subsets, used.filter_mm.value())});
    if (static_cast<double>(image.events) >= used.max_events) {
        report.warnings.push_back(fmt::format(
            "The image is of the scan's first {:.3g} s. Raise reconstruction.max_events for more.",
            image.scanned_s));
    }
}

void describe_nema(const std::vector<NemaResult>& results, StudyReport& report) {
    report.fields["nema"] = nema_json(results.front());
    report.tables.push_back(nema_rows(results));
    for (const NemaResult& result : results) {
        if (results.size() > 1) {
            report.fields["scanners"].push_back(nema_json(result));
        }
        if (!result.count_rates.empty()) {
            report.tables.push_back(count_rate_rows(result));
        }
        report.warnings.insert(report.warnings.end(), result.warnings.begin(),
                               result.warnings.end());
    }
}

} // namespace kerma
