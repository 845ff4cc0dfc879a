#include "compute/study/dose/quantity_list.h"
#include "gui/dose/panels/measure_page.h"

namespace kerma::gui {
namespace {

constexpr const char* estimate =
    "These tissues have no structure, so their doses are taken where the built-in adult has them. "
    "The ± is only the run's noise.";

std::vector<ResultRow> quantity_rows(const DoseResult& result) {
    std::vector<ResultRow> rows;
    if (const char* const lack = effective_dose_lack(result.patient)) {
        rows.push_back(
            {"Effective dose",
             {{.lack = result.patient.awaits_body ? "to come" : "unknown", .reason = lack}}});
    }
    for (const PatientQuantity& quantity : patient_quantities) {
        if (const std::optional<Figure>& figure = result.patient.*quantity.figure) {
            const Figure all = result.scaled(*figure);
            const ScaledUnit unit(all.value,
                                  quantity.unit + std::string(result.photons ? "" : "/history"));
            rows.push_back(
                {quantity.title + (" (" + unit.name + ')'), {scored_cell(all * unit.factor)}});
            if (figure == result.patient.effective_sv &&
                !std::ranges::all_of(result.patient.tissues, has_dose)) {
                rows.back().name += ", less missing tissues";
            }
            if (const double percent = estimated_percent(result.patient);
                percent > 0 && quantity.figure == &PatientDose::effective_sv) {
                rows.push_back(
                    {"Of that, estimated (%)", {{.value = percent, .reason = estimate}}});
            }
        }
    }
    for (const SourceOutput& source : result.sources) {
        const QString name = qt(source.name) + ": ";
        for (const SourceReading& reading : source_readings) {
            if (const std::optional<double>& value = source.*reading.value) {
                rows.push_back({name + reading.title + " (" + reading.unit + ')', {{value}}});
            }
        }
        rows.push_back({name + "mean energy (keV)", {{source.mean_kev}}});
    }
    return rows;
}

class QuantitiesPage : public MeasurePage {
public:
    explicit QuantitiesPage(DoseSession& session) : MeasurePage(session) {
        quantities_->setObjectName("quantities");
        tissues_->setObjectName("tissues");
        set_content({quantities_, tissues_}, {4000, 6000});
        add_export("Dose Quantities", "Table",
                   [this] { export_table("Quantities", *quantities_); });
        add_export("Weighted Tissues", "Tissues", [this] { export_table("Tissues", *tissues_); });
    }

private:
    void refresh() override {
        const DoseResult* result = session_.measurement().request.result.get();
        quantities_->set_rows({"Quantity", "Value"}, result != nullptr ? quantity_rows(*result)
                                                                       : std::vector<ResultRow>{});
        const bool has_tissues = result != nullptr && result->patient.effective_sv;
        tissues_->setVisible(has_tissues || (result != nullptr && result->patient.awaits_body));
        if (has_tissues) {
            show_tissues(*result);
        } else {
            tissues_->set_rows({"Tissue"}, {});
        }
    }

    void show_tissues(const DoseResult& result) {
        const double effective = result.patient.effective_sv.value().value;
        const ScaledUnit unit(result.scaled({effective}).value, result.unit());
        std::vector<ResultRow> rows;
        for (const TissueDose& tissue : result.patient.tissues) {
            ResultRow& row =
                rows.emplace_back(qt(tissue.name), std::vector<ResultRow::Cell>{{tissue.weight}});
            if (!has_dose(tissue)) {
                row.cells.resize(3, {.lack = "missing",
                                     .reason = "No structure has its name, so it counts as 0."});
                continue;
            }
            if (tissue.coverage != TissueDose::Coverage::whole) {
                row.name += tissue.coverage == TissueDose::Coverage::cut_off ? " (cut off)"
                                                                             : " (estimated)";
            }
            row.cells.push_back(scored_cell(result.scaled(tissue.gy) * unit.factor));
            row.cells.push_back(
                {effective > 0 ? 100 * tissue.weight * tissue.gy.value / effective : 0});
        }
        tissues_->set_rows(
            {"Tissue", "Weight", "Dose\n(" + unit.name + ')', "Of effective\ndose (%)"},
            std::move(rows));
    }

    ResultTable* quantities_ = new ResultTable;
    ResultTable* tissues_ = new ResultTable;
};

} // namespace

MeasurePage* make_quantities_page(DoseSession& session) {
    return new QuantitiesPage(session);
}

} // namespace kerma::gui
