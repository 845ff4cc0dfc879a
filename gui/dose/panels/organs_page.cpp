#include "compute/io/table/analysis_csv.h"
#include "gui/dose/panels/measure_page.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/inputs.h"

#include <QHeaderView>
#include <QInputDialog>
#include <QToolButton>

namespace kerma::gui {
namespace {

QColor colour_of(const Structure& structure) {
    return {structure.colour[0], structure.colour[1], structure.colour[2]};
}

QPolygonF curve_of(const Dvh& dvh, double factor) {
    QPolygonF points;
    for (const glm::dvec2& point : dvh.curve()) {
        points << QPointF(factor * point.x, point.y);
    }
    return points;
}

/// "40×", "5k×".
QString factor_text(double factor) {
    const ScaledUnit unit(factor, "×");
    return unit.number(factor) + unit.name;
}

class OrgansPage : public MeasurePage {
public:
    explicit OrgansPage(DoseSession& session) : MeasurePage(session) {
        table_->setObjectName("organs");
        chart_->setObjectName("dvh");
        set_content({table_, chart_});
        add_control(button_for(add_command(this, {"All", "shown", {}, "Show every structure"},
                                           [this] { show_all(true); }),
                               true));
        add_control(button_for(add_command(this, {"None", "hidden", {}, "Hide every structure"},
                                           [this] { show_all(false); }),
                               true));
        add_control(button_for(
            add_command(this, {"Columns…", "", {}, "Choose figures such as D50 or V5mGy"},
                        [this] { ask_for_columns(); }),
            true));
        add_export("Organ Table", "Table",
                   [this] { when_measured([this] { export_table("Organ Table", *table_); }); });
        add_export("DVH", "DVH", [this] { when_measured([this] { export_dvh(); }); });
        connect(&session, &Session::measured, this, &OrgansPage::run_waiting, Qt::QueuedConnection);
        connect(table_, &QTreeWidget::itemSelectionChanged, this, &OrgansPage::refresh_chart);
        connect(table_, &QTreeWidget::itemDoubleClicked, this, [this](const QTreeWidgetItem* item) {
            const auto found =
                std::ranges::find(structures(), item->text(0).toStdString(), &Structure::name);
            if (found != structures().end() && !found->slabs.empty()) {
                session_.set_crosshair(found->bounds().center());
            }
        });
        connect(table_, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
            session_.arrange([item](Display& display) {
                display.layers[structure_layer(item->text(0).toStdString())].visible =
                    item->checkState(0) == Qt::Checked;
            });
        });
    }

private:
    const std::vector<Structure>& structures() const {
        return shown_.request.loaded->structures->structures;
    }
    bool any_reaches_out() const {
        return std::ranges::any_of(shown_.dvhs, [](const Dvh& dvh) { return dvh.outside_cm3 > 0; });
    }
    bool is_shown(const Dvh& dvh) const {
        return session_.display().choice_for(structure_layer(dvh.name)).visible;
    }

    /// Organs are measured only while they are seen, or while an export waits for them.
    void when_measured(const std::function<void()>& run) {
        waiting_ = run;
        session_.want_organs(true);
        run_waiting();
    }
    void run_waiting() {
        if (waiting_ && session_.measurement().request.organs) {
            refresh();
            session_.want_organs(isVisible());
            std::exchange(waiting_, {})();
        }
    }

    void showEvent(QShowEvent* event) override {
        session_.want_organs(true);
        MeasurePage::showEvent(event);
    }
    void hideEvent(QHideEvent* /*event*/) override {
        session_.want_organs(waiting_ != nullptr);
        shown_ = {}; // or they would be shown for a later scene
    }

    void refresh() override {
        const Measurement& measured = session_.measurement();
        if (measured.request.organs) { // during a drag, the last figures stay
            shown_ = {.request = measured.request,
                      .dose = measured.dose,
                      .dvhs = measured.dvhs,
                      .reference_dvhs = measured.reference_dvhs};
            unit_name_ = measured.dose ? measured.dose->whole->unit : "";
            high_ = measured.dose ? session_.display().locked_top.value_or(measured.dose->high) : 0;
            unit_ = measured.dose ? ScaledUnit(high_, unit_name_) : ScaledUnit();
        }
        table_->setVisible(!shown_.dvhs.empty());
        refresh_table();
        refresh_chart();
    }

    void ask_for_columns() try {
        QStringList columns;
        std::ranges::transform(session_.display().columns, std::back_inserter(columns), qt);
        bool given = false;
        const QString typed = QInputDialog::getText(
            this, "Columns", "Such as D50, D0.5cc, V5mGy. Leave it empty for the usual ones.",
            QLineEdit::Normal, columns.join(", "), &given);
        std::vector<std::string> wanted;
        for (const QString& column :
             typed.split(QRegularExpression(R"([,;]|\s(?=[DdVv]\s*[0-9.]))"), Qt::SkipEmptyParts)) {
            if (!column.trimmed().isEmpty()) {
                DvhMetric::parse(wanted.emplace_back(column.trimmed().toStdString()));
            }
        }
        if (given) {
            session_.arrange([&wanted](Display& display) { display.columns = wanted; });
        }
    } catch (const InputError& error) {
        session_.frame().banner.say(Banner::Topic::error, error.what());
    }

    bool is_compared() const {
        return !shown_.dvhs.empty() && shown_.reference_dvhs.size() == shown_.dvhs.size();
    }

    /// The user's; or, where nothing gets near 20 Gy, the share above about half of the high dose.
    std::vector<std::pair<std::string, DvhMetric>> metrics() const {
        if (!shown_.request.columns.empty() || !shown_.dose || unit_name_ != "Gy" || high_ > 15 ||
            high_ <= 0) {
            return metrics_of(shown_.request.columns);
        }
        const double dose = round_ticks(0, high_, 3).at(1);
        return {{('V' + unit_.number(dose) + unit_.name).toStdString(),
                 {DvhMetric::Kind::percent_at_dose, dose}}};
    }

    /// Marks a figure that is read off the histogram, and so is of the part in the dose grid.
    static ResultRow::Cell of_part(const Dvh& dvh, ResultRow::Cell cell) {
        if (dvh.outside_cm3 > 0 && dvh.empty()) {
            return {.lack = "outside", .reason = "The structure lies outside the dose grid."};
        }
        if (dvh.outside_cm3 > 0 && cell.value) {
            cell.reason = QString("This leaves out the %1 cm³ that lie outside the dose grid.")
                              .arg(rounded(dvh.outside_cm3));
        }
        return cell;
    }

    static ResultRow::Cell figure_cell(const std::optional<Figure>& figure, double factor) {
        return figure ? ResultRow::Cell{figure->value * factor,
                                        figure->sigma > 0 ? std::optional{figure->sigma * factor}
                                                          : std::nullopt}
                      : ResultRow::Cell{};
    }

    ResultRow::Cell mean_of(const Dvh& dvh) const {
        if (dvh.scored_mean) {
            return scored_cell(*dvh.scored_mean * unit_.factor);
        }
        ResultRow::Cell cell = figure_cell(dvh.mean_figure(), unit_.factor);
        cell.reason =
            cell.sigma
                ? "From the voxels, whose errors only estimate its own. The next run scores it."
                : "";
        return of_part(dvh, cell);
    }

    ResultRow::Cell dose_cell(const std::optional<DvhFigure>& figure) const {
        if (!figure) {
            return {};
        }
        if (!figure->settled()) {
            const std::optional<double> factor = figure->histories_factor();
            return {.lack = factor ? "needs " + factor_text(*factor) : "unscored",
                    .reason = QString("Noise makes this uncertain by over %1 %. It needs ")
                                  .arg(100 * DvhFigure::most_relative_error) +
                              qt(figure->need()) + (factor ? ", or a coarser dose grid." : ".")};
        }
        return {figure->dose * unit_.factor,
                figure->sigma ? std::optional{*figure->sigma * unit_.factor} : std::nullopt};
    }

    /// Why there are no organ doses.
    QString what_is_missing() const {
        const Scene& scene = session_.frame().document.scene();
        if (!scene.structures.are_given() && scene.phantom.builtin.empty() &&
            scene.phantom.icrp110.empty()) {
            return "Load structures, with File > Load Structures, or make them, with View > "
                   "Structures.";
        }
        if (session_.live().result.dose) {
            return "Measuring the structures…";
        }
        return std::ranges::none_of(scene.sources, &Source::enabled)
                   ? "There is no dose. Check or add a source, or load a dose in Compare."
                   : "Organ doses appear once the run has a dose.";
    }

    std::vector<ResultRow::Cell> cells_of(std::size_t index) const {
        const Dvh& dvh = shown_.dvhs[index];
        const ScoredStructure* whole = shown_.dose->scored_like(structures()[index]);
        std::vector<ResultRow::Cell> cells{
            {dvh.volume_cm3},
            {whole != nullptr ? std::optional{whole->mass_g} : std::nullopt},
            mean_of(dvh)};
        if (is_compared()) {
            const MeanChange change = change_of_mean(dvh, shown_.reference_dvhs[index]);
            cells.insert(cells.end(), {figure_cell(change.reference, unit_.factor),
                                       figure_cell(change.difference, unit_.factor),
                                       figure_cell(change.percent, 1)});
        }
        cells.push_back({dvh.outside_cm3});
        for (const DvhColumn& column : dvh_columns) {
            cells.push_back(of_part(dvh, dose_cell(dvh.*column.figure)));
        }
        cells.push_back(unit_name_ == "Gy" ? of_part(dvh, {dvh.v20_percent(unit_name_)})
                                           : ResultRow::Cell{});
        for (std::size_t i = 0; const auto& [title, metric] : metrics()) {
            const bool is_share = metric.kind == DvhMetric::Kind::percent_at_dose && !dvh.empty();
            cells.push_back(of_part(dvh, is_share
                                             ? ResultRow::Cell{dvh.percent_at_least(metric.value)}
                                         : i < dvh.asked.size() ? dose_cell(dvh.asked[i])
                                                                : ResultRow::Cell{}));
            ++i;
        }
        return cells;
    }

    void refresh_table() {
        std::vector<ResultRow> rows;
        rows.reserve(shown_.dvhs.size());
        for (std::size_t i = 0; i < shown_.dvhs.size(); ++i) {
            rows.emplace_back(qt(shown_.dvhs[i].name), cells_of(i), colour_of(structures()[i]),
                              is_shown(shown_.dvhs[i]));
        }
        const QString in = "\n(" + QString(unit_.name).replace("history", "hist.") + ')';
        QStringList headings{"Structure", "Volume\n(cm³)", "Mass\n(g)", "Mean" + in};
        QStringList unseen;
        const auto add = [&](const QString& heading, bool seen) {
            headings << heading;
            unseen << (seen ? "" : heading);
        };
        if (is_compared()) { // they take the place of the usual figures, which the CSV keeps
            headings << "Reference" + in << "Difference" + in << "Difference\n(%)";
            unseen << headings[2];
        }
        add("Outside\ngrid (cm³)", any_reaches_out());
        const bool usual = shown_.request.columns.empty() && !is_compared();
        for (const DvhColumn& column : dvh_columns) {
            add(column.title + in, usual);
        }
        add("V20\n(%)", usual && metrics().empty() && unit_name_ == "Gy");
        for (const auto& [title, metric] : metrics()) {
            // The space tells one that the user has asked for from the usual one of its name.
            add(qt(title) + (metric.kind == DvhMetric::Kind::percent_at_dose ? "\n(%)" : in) +
                    (shown_.request.columns.empty() ? "" : " "),
                usual || !shown_.request.columns.empty());
        }
        table_->set_rows(headings, std::move(rows), unseen);
        // On the screen volume and mass come last, so that a narrow table still shows the doses.
        QHeaderView& header = *table_->header();
        if (const int last = header.count() - 1; header.visualIndex(2) != last) {
            header.moveSection(header.visualIndex(1), last);
            header.moveSection(header.visualIndex(2), last);
        }
    }

    void refresh_chart() {
        Chart chart{
            {"Dose (" + unit_.name + ')'},
            {.title = any_reaches_out() ? "Volume in grid (%)" : "Volume (%)", .high = 103}};
        chart.note =
            shown_.dvhs.empty() ? what_is_missing() : "Check a structure to see its histogram.";
        const QTreeWidgetItem* selected = table_->selectedItems().value(0);
        const bool few = std::ranges::count_if(
                             shown_.dvhs, [this](const Dvh& dvh) { return is_shown(dvh); }) <= 8;
        for (std::size_t i = 0; i < shown_.dvhs.size(); ++i) {
            const Dvh& dvh = shown_.dvhs[i];
            if (dvh.empty() || !is_shown(dvh)) {
                continue;
            }
            const bool marked = selected != nullptr && selected->text(0) == qt(dvh.name);
            const QColor colour = colour_of(structures()[i]);
            // A few noisy voxels must not stretch the axis.
            chart.x.high =
                std::max(chart.x.high.value_or(0), 1.15 * unit_.factor * dvh.dose_to_percent(1));
            // Lines of one pixel are by far the quickest to draw.
            chart.series.push_back({few || marked ? qt(dvh.name) : "",
                                    colour,
                                    curve_of(dvh, unit_.factor),
                                    {},
                                    Qt::SolidLine,
                                    marked ? 3
                                    : few  ? 1.6
                                           : 1});
            if (i < shown_.reference_dvhs.size()) {
                chart.series.push_back({"",
                                        colour,
                                        curve_of(shown_.reference_dvhs[i], unit_.factor),
                                        {},
                                        Qt::DashLine,
                                        few || marked ? 1.6 : 1});
                chart.x.title = "Dose (" + unit_.name + "); dashed: reference";
            }
        }
        chart_->set_chart(std::move(chart));
    }

    void show_all(bool shown) {
        session_.change_display([this, shown](Display& display) {
            for (const Dvh& dvh : shown_.dvhs) {
                display.layers[structure_layer(dvh.name)].visible = shown;
            }
        });
    }

    void export_dvh() {
        std::vector<Dvh> dvhs = shown_.dvhs;
        std::erase_if(dvhs, [this](const Dvh& dvh) { return !is_shown(dvh); });
        export_chart("DVH", chart_->chart(),
                     [dvhs, unit = unit_name_] { return dvh_csv(dvhs, unit); });
    }

    ResultTable* table_ = new ResultTable;
    ChartView* chart_ = new ChartView;
    Measurement shown_;
    std::string unit_name_;
    double high_ = 0; ///< of the dose
    ScaledUnit unit_;
    std::function<void()> waiting_;
};

} // namespace

MeasurePage* make_organs_page(DoseSession& session) {
    return new OrgansPage(session);
}

} // namespace kerma::gui
