#include "compute/study/printed_report.h"

#include "compute/core/figure_text.h"
#include "compute/core/text.h"
#include "compute/core/version.h"
#include "compute/io/dicom/dicom_file.h"
#include "compute/scene/scene_fields.h"
#include "compute/study/dose/quantity_list.h"
#include "compute/study/scene_walk.h"

#include <fmt/ranges.h>

namespace kerma {
namespace {

/// "12.3 ± 0.4".
std::string with_sigma(const Figure& figure) {
    if (figure.is_unreached()) {
        return fmt::format("< {:.2g}", figure.upper_bound());
    }
    return figure.sigma > 0 ? plus_minus(figure) : fmt::format("{:.4g}", figure.value);
}

Figure figure_in(const Json& json) {
    return {json.at("value").get<double>(), json.at("sigma").get<double>()};
}

/// With the prefix that suits a dose.
struct PrefixedUnit {
    double factor = 1;
    std::string name;

    PrefixedUnit(double typical, const std::string& unit) {
        constexpr std::array prefixes{"", "m", "µ", "n", "p", "f", "a"};
        const int step =
            typical > 0 ? std::clamp(-static_cast<int>(std::floor(std::log10(typical) / 3)), 0, 6)
                        : 0;
        factor = std::pow(1000, step);
        name = prefixes.at(step) + unit;
    }
};

class ReportWriter {
public:
    explicit ReportWriter(const ReportSubject& subject)
        : subject_(subject), fields_(subject.fields), scene_(enabled_part(subject.loaded->scene)) {}

    Json write() && {
        add("title", scene_.run.study == Study::dose  ? "Dose report"
                     : scene_.run.study == Study::pet ? "PET report"
                                                      : "Neutron report");
        add("text",
            fmt::format(
                "Made by Kerma {}, which is not for clinical use. Each ± is one standard error.",
                version()));
        add_patient();
        add_results();
        for (const auto& [caption, file] : subject_.pictures) {
            blocks_.push_back({{"picture", file.string()}, {"caption", caption}});
        }
        add_organs();
        add_histograms();
        add_bins("Regions", "regions");
        if (subject_.dvhs.empty()) {
            add_bins("Materials", "materials");
        }
        TextRows measured;
        for (const auto& [where, what] : subject_.measurements) {
            measured.push_back({where, what});
        }
        add_table("Measurements", measured, false);
        add_setup();
        add_run();
        return std::move(blocks_);
    }

private:
    void add(const char* kind, const std::string& text) { blocks_.push_back({{kind, text}}); }

    void add_table(const std::string& heading, const TextRows& rows, bool has_header) {
        if (rows.size() > (has_header ? 1U : 0U)) {
            add("heading", heading);
            blocks_.push_back({{"rows", rows}, {"header", has_header}});
        }
    }

    void add_patient() {
        if (!subject_.names_patient || !subject_.loaded->phantom) {
            return;
        }
        const auto& identity = subject_.loaded->phantom->image->dicom_identity;
        TextRows rows;
        for (const auto& [title, tag] : {std::pair{"Name", Tag::patient_name},
                                         {"ID", Tag::patient_id},
                                         {"Study date", Tag::study_date}}) {
            if (const auto found = identity.find(tag_key(tag));
                found != identity.end() && !found->second.empty()) {
                std::ranges::replace(
                    rows.emplace_back(std::vector<std::string>{title, found->second}).back(), '^',
                    ' ');
            }
        }
        add_table("Patient", rows, false);
    }

    /// A figure in Gy or Sv, or else the same for one history.
    static std::optional<Figure> dose_in(const Json& object, const std::string& key) {
        for (const std::string& name : {key, key + "_per_history"}) {
            if (object.contains(name)) {
                return figure_in(object[name]);
            }
        }
        return std::nullopt;
    }

    std::string per_history() const { return fields_.contains("photons") ? "" : "/history"; }

    void add_results() {
        TextRows rows;
        for (const PatientQuantity& quantity : patient_quantities) {
            if (const std::optional<Figure> dose = dose_in(fields_, quantity.key)) {
                const PrefixedUnit unit(dose->value, quantity.unit + per_history());
                double missing = 0;
                for (const Json& tissue : fields_.value("tissues", Json::object())) {
                    missing += dose_in(tissue, "dose_gy") ? 0 : tissue.at("weight").get<double>();
                }
                rows.push_back({title_of(quantity, missing),
                                with_sigma(*dose * unit.factor) + ' ' + unit.name});
            }
        }
        if (fields_.contains("no_effective_dose")) {
            rows.push_back(
                {"No effective dose", fields_.at("no_effective_dose").get<std::string>()});
        }
        const Json tissues = fields_.value("tissues", Json::object());
        for (const char* coverage : {"cut off", "missing"}) {
            std::vector<std::string> names;
            for (const auto& tissue : tissues.items()) {
                names.insert(names.end(), tissue.value()["coverage"] == coverage ? 1 : 0,
                             tissue.key());
            }
            if (!names.empty()) {
                rows.push_back({fmt::format("Its tissues that are {} in the structures", coverage),
                                fmt::to_string(fmt::join(names, ", "))});
                std::ranges::rotate(rows.begin() + 1, rows.end() - 1,
                                    rows.end()); // under the effective dose
            }
        }
        const Json sources = fields_.value("sources", Json::object());
        for (const auto& source : sources.items()) {
            std::string text =
                fmt::format("mean energy {:.4g} keV", source.value().value("mean_kev", 0.0));
            for (const SourceReading& reading : source_readings) {
                if (source.value().contains(reading.key)) {
                    text += fmt::format("; {} {:.4g} {}", reading.title,
                                        source.value()[reading.key].get<double>(), reading.unit);
                }
            }
            rows.push_back({"Source " + source.key(), text});
        }
        for (const auto& field : fields_.items()) { // the other studies' own figures
            if (scene_.run.study != Study::dose && field.value().contains("sigma")) {
                rows.push_back({field.key(), with_sigma(figure_in(field.value()))});
            }
        }
        add_table("Results", rows, false);
    }

    PrefixedUnit organ_unit() const {
        return {std::ranges::max(subject_.dvhs, {}, &Dvh::mean).mean, subject_.dose_unit};
    }

    void add_organs() {
        if (subject_.dvhs.empty()) {
            return;
        }
        const PrefixedUnit unit = organ_unit();
        const bool compared = subject_.reference_dvhs.size() == subject_.dvhs.size();
        TextRows doses{{"Structure", "Volume (cm³)", "Mean"}};
        for (const DvhColumn& column : dvh_columns) {
            doses[0].emplace_back(column.title);
        }
        TextRows changes{{"Structure", "Mean", "Reference", "Difference", "Difference (%)"}};
        for (std::size_t i = 0; i < subject_.dvhs.size(); ++i) {
            const Dvh& dvh = subject_.dvhs[i];
            const std::optional<Figure> mean = dvh.mean_figure();
            const auto text = [](const std::optional<Figure>& figure, double factor) {
                return figure ? with_sigma(*figure * factor) : "–";
            };
            doses.push_back({dvh.name,
                             fmt::format("{:.{}f}", dvh.volume_cm3, dvh.volume_cm3 < 100 ? 2 : 0),
                             text(mean, unit.factor)});
            for (const DvhColumn& column : dvh_columns) {
                const std::optional<DvhFigure>& figure = dvh.*column.figure;
                doses.back().push_back(
                    !figure ? "–"
                    : figure->settled()
                        ? with_sigma(Figure{figure->dose, figure->sigma.value_or(0)} * unit.factor)
                        : "noisy");
            }
            if (compared) {
                const MeanChange change = change_of_mean(dvh, subject_.reference_dvhs[i]);
                changes.push_back({dvh.name, text(mean, unit.factor),
                                   text(change.reference, unit.factor),
                                   text(change.difference, unit.factor), text(change.percent, 1)});
            }
        }
        add_table(fmt::format("Organ doses ({})", unit.name), doses, true);
        if (const std::optional<std::string> note = unsettled_note(subject_.dvhs)) {
            add("text", *note);
        }
        add_table(fmt::format("Against {} ({})", subject_.reference_name, unit.name), changes,
                  true);
    }

    void add_histograms() {
        constexpr std::size_t in_a_chart = 8;
        for (std::size_t first = 0; first < subject_.dvhs.size(); first += in_a_chart) {
            const PrefixedUnit unit = organ_unit();
            Json chart{{"x", fmt::format("Dose ({})", unit.name)},
                       {"y", "Volume (%)"},
                       {"series", Json::array()}};
            double high = 0;
            for (std::size_t i = first; i < std::min(first + in_a_chart, subject_.dvhs.size());
                 ++i) {
                for (const auto* all : {&subject_.dvhs, &subject_.reference_dvhs}) {
                    if (i < all->size() && !(*all)[i].empty()) {
                        Json points = Json::array();
                        for (const glm::dvec2& point : (*all)[i].curve()) {
                            points.push_back({point.x * unit.factor, point.y});
                        }
                        high = std::max(high, 1.15 * unit.factor * (*all)[i].dose_to_percent(1));
                        chart["series"].push_back(
                            {{"name", all == &subject_.dvhs ? (*all)[i].name : ""},
                             {"colour", subject_.loaded->structures->structures.at(i).colour},
                             {"points", points}});
                    }
                }
            }
            chart["high"] = high;
            if (high > 0) {
                blocks_.push_back(
                    {{"chart", chart},
                     {"caption", subject_.reference_dvhs.empty()
                                     ? "Dose-volume histograms."
                                     : "Dose-volume histograms. The reference's are dashed."}});
            }
        }
    }

    /// Of materials, or of the bins of regions.
    void add_bins(const std::string& heading, const char* key) {
        constexpr std::size_t most_bins = 100;
        std::vector<std::tuple<std::string, double, Figure>> bins;
        double highest = 0;
        const Json all = fields_.value(key, Json::object());
        for (const auto& item : all.items()) {
            const Json own = item.value().is_array() ? item.value() : Json::array({item.value()});
            for (const Json& bin : own) {
                if (const auto dose = dose_in(bin, "dose_gy"); dose && own.size() <= most_bins) {
                    const std::string span =
                        own.size() > 1 ? fmt::format(", {:g} to {:g} mm", bin.value("from_mm", 0.0),
                                                     bin.value("to_mm", 0.0))
                                       : "";
                    bins.emplace_back(bin.value("title", item.key()) + span,
                                      bin.value("mass_g", 0.0), *dose);
                    highest = std::max(highest, dose->value);
                }
            }
        }
        const PrefixedUnit unit(highest, fields_.value("dose_unit", "Gy" + per_history()));
        TextRows rows{{"", "Mass (g)", fmt::format("Dose ({})", unit.name)}};
        for (const auto& [name, mass_g, dose] : bins) {
            rows.push_back({name, fmt::format("{:.5g}", mass_g), with_sigma(dose * unit.factor)});
        }
        add_table(heading, rows, true);
    }

    std::string value_text(const Field& field) const {
        const auto numbers = [](std::span<const double> all) {
            return fmt::format("{:.6g}", fmt::join(all, ", "));
        };
        return std::visit(
            Overloaded{
                [&](double* number) { return numbers({number, 1}); },
                [&](std::optional<double>* number) { return numbers({&number->value(), 1}); },
                [&](DVec3* vector) { return numbers({&vector->x, 3}); },
                [&](std::optional<DVec3>* vector) { return numbers({&vector->value().x, 3}); },
                [&](std::vector<double>* all) { return numbers(*all); },
                [](std::int64_t* whole) { return std::to_string(*whole); },
                [](bool* on) -> std::string { return *on ? "yes" : "no"; },
                [](std::string* text) { return *text; },
                [](std::vector<std::string>* texts) {
                    return fmt::to_string(fmt::join(*texts, ", "));
                },
                [&](std::filesystem::path* file) {
                    return subject_.names_patient || field.holds_word() ? file->filename().string()
                                                                        : "from a file";
                },
                [](std::map<std::string, double>* named) {
                    std::string text;
                    for (const auto& [name, number] : *named) {
                        text += fmt::format("{}{} {:g}", text.empty() ? "" : " + ", name, number);
                    }
                    return text;
                },
                [](const Choice& choice) { return choice.words.at(choice.get()); },
                [this](const Group& group) { return '(' + keys_text(group.fields()) + ')'; },
                [](const List& list) { return std::to_string(list.size()); },
                [](const auto&) -> std::string { return "given"; }},
            field.value);
    }

    /// Those that are not at their defaults, as the window's forms label them.
    std::string keys_text(const Fields& table) const {
        std::string text;
        for (const Field& field : table) {
            const bool passed_over = field.key == "name" || field.key == "visible" ||
                                     field.key == "series" || field.key == "edit";
            const bool says_what = field.key == "type" || field.key == "material";
            if (field.applies && field.is_set() &&
                (field.required || says_what || !field.at_default) && !passed_over) {
                text += fmt::format("{}{}: {}{}{}", text.empty() ? "" : "; ", field.label,
                                    value_text(field),
                                    field.unit.empty() || field.unit == "°" ? "" : " ", field.unit);
            }
        }
        return text;
    }

    void add_setup() {
        const auto grid_text = [](const Grid& grid) {
            return fmt::format("{} × {} × {} voxels of {:.3g} × {:.3g} × {:.3g} mm", grid.size.x,
                               grid.size.y, grid.size.z, grid.spacing_mm.x, grid.spacing_mm.y,
                               grid.spacing_mm.z);
        };
        TextRows rows;
        for (const Field& table : fields(scene_)) {
            if (!table.applies || table.key == "grid" || table.key == "run" ||
                is_kept_table(table.key)) {
                continue;
            }
            if (const auto* list = std::get_if<List>(&table.value)) {
                for (std::size_t i = 0; i < list->size(); ++i) {
                    const Fields own = list->fields(i);
                    rows.push_back(
                        {fmt::format("{}{} {}", static_cast<char>(std::toupper(table.key[0])),
                                     table.key.substr(1),
                                     value_text(*std::ranges::find(own, "name", &Field::key))),
                         keys_text(own)});
                }
            } else if (const auto* group = std::get_if<Group>(&table.value);
                       group != nullptr && table.is_set()) {
                if (const std::string text = keys_text(group->fields()); !text.empty()) {
                    rows.push_back(
                        {table.label, table.key == "phantom"
                                          ? text + "; " + grid_text(subject_.loaded->phantom->grid)
                                          : text});
                }
            }
        }
        rows.push_back({"Scoring grid", grid_text(subject_.loaded->grid)});
        add_table("Set-up", rows, false);
    }

    /// Files, and the folders that they lie in, are often named after patients.
    std::string without_files(std::string text) const {
        for (const std::filesystem::path& file : subject_.names_patient
                                                     ? std::vector<std::filesystem::path>{}
                                                     : files_named_in(subject_.loaded->scene)) {
            for (const std::string& name : {file.string(), file.filename().string()}) {
                for (std::size_t at = 0;
                     name.size() > 2 && (at = text.find(name, at)) != std::string::npos; at += 6) {
                    text.replace(at, name.size(), "a file");
                }
            }
        }
        return text;
    }

    void add_run() {
        TextRows rows;
        for (const auto& [title, key] : {std::pair{"Quantity", "quantity"},
                                         {"Dose to", "dose_to"},
                                         {"Estimator", "estimator"},
                                         {"Histories", "histories"},
                                         {"Seed", "seed"},
                                         {"Device", "device_name"},
                                         {"Version", "version"}}) {
            if (fields_.contains(key)) {
                rows.push_back({title, fields_[key].is_string() ? fields_[key].get<std::string>()
                                                                : fields_[key].dump()});
            }
        }
        if (const Json percent = fields_.value("uncertainty_percent", Json());
            percent.is_number()) {
            rows.push_back({"Uncertainty", fmt::format("{:.3g} % in the voxels above half the peak",
                                                       percent.get<double>())});
        }
        if (!fields_.value("complete", true)) {
            rows.push_back({"State", "The run had not reached its end."});
        }
        add_table("Run", rows, false);
        add("heading", "Warnings");
        const Warnings warnings = fields_.value("warnings", subject_.loaded->warnings);
        for (const std::string& warning : warnings.empty() ? Warnings{"None."} : warnings) {
            add("text", without_files(warning));
        }
    }

    const ReportSubject& subject_;
    const Json& fields_;
    Scene scene_;
    Json blocks_ = Json::array();
};

} // namespace

Json report_blocks(const ReportSubject& subject) {
    return ReportWriter(subject).write();
}

} // namespace kerma
