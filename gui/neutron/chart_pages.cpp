#include "gui/neutron/neutron_panels.h"

#include "gui/widgets/inputs.h"

#include <ranges>

namespace kerma::gui {
namespace {

constexpr QRgb blue = 0x3D8BEB, amber = 0xE2A336, grey = 0x8A94A1, red = 0xFF6B6B;

/// Charts of the newest result, each of which can be exported.
class ChartPage : public ResultPage {
protected:
    explicit ChartPage(NeutronSession& session) : ResultPage(session), session_(session) {}

    ChartView* add_chart(const QString& name, const QString& label) {
        auto* view = new ChartView;
        view->setObjectName(name);
        add_export(name + " Chart", label, [=, this] { export_chart(name, view->chart()); });
        return view;
    }

    NeutronSession& session_;
};

/// It reaches beyond the points by a share of their range.
Axis fitted(const QString& title, const QPolygonF& points, double share) {
    const QRectF box = points.boundingRect();
    const double margin = share * box.height() + 1e-3 * box.bottom();
    return {title, false, box.top() - margin, box.bottom() + margin};
}

class ConvergencePage : public ChartPage {
public:
    explicit ConvergencePage(NeutronSession& session) : ChartPage(session) {
        set_content({k_, entropy_}, {5000, 5000});
    }

private:
    void refresh() override {
        const NeutronResult* result = session_.result();
        if (result == nullptr || !result->k) {
            k_->set_chart({.note = "An eigenvalue run shows here how k settles."});
            entropy_->set_chart({.note = "The entropy of its fission sites levels off when they "
                                         "have found their shape."});
            return;
        }
        Series each{.name = "Batch", .colour = grey, .width = 1};
        Series mean{.name = "Mean", .colour = blue, .width = 2};
        Series entropy{.colour = amber};
        const auto count = std::ssize(result->batches);
        const auto stride = count / 2000 + 1;
        double sum = 0, squares = 0;
        for (std::ptrdiff_t i = 0; i < count; ++i) {
            const auto [k, bits] = result->batches[i];
            const auto number = static_cast<double>(i + 1);
            const double active = number - result->inactive;
            sum += active > 0 ? k : 0;
            squares += active > 0 ? k * k : 0;
            if (i % stride > 0) {
                continue;
            }
            each.points << QPointF(number, k);
            entropy.points << QPointF(number, bits);
            if (active > 1) {
                mean.points << QPointF(number, sum / active);
                mean.sigma.push_back(
                    std::sqrt(std::max(squares - sum * sum / active, 0.0) / active / (active - 1)));
            }
        }
        const auto last =
            static_cast<double>(result->inactive + session_.live().loaded->scene.neutron.active);
        const Axis batches{"Batch; active from the dotted line on", false, 0, last, true};
        const auto show = [&](ChartView* view, const Axis& y, std::vector<Series> series) {
            const double start = result->inactive + 0.5;
            series.push_back({.colour = grey,
                              .points = {{start, *y.low}, {start, *y.high}},
                              .style = Qt::DotLine});
            view->set_chart({batches, y, std::move(series)});
        };
        const Series one{.colour = red, .points = {{0, 1}, {last, 1}}, .style = Qt::DashLine};
        // The first batches would flatten the active ones.
        const qsizetype first = result->settling ? 0 : result->inactive / stride / 2;
        show(k_, fitted("k", each.points.mid(first), 0.4), {each, mean, one});
        show(entropy_, fitted("Entropy (bits)", entropy.points, 0.1), {entropy});
    }

    ChartView* k_ = add_chart("k by Batch", "k");
    ChartView* entropy_ = add_chart("Entropy", "Entropy");
};

/// With energies, per unit of lethargy.
Series steps(Series series, const std::vector<Figure>& bins, const std::vector<double>& edges_ev) {
    for (std::size_t i = 0; i < bins.size(); ++i) {
        const auto group = static_cast<double>(i + 1);
        const double low = edges_ev.empty() ? group - 0.5 : std::max(edges_ev[i], 1e-5);
        const double high = edges_ev.empty() ? group + 0.5 : edges_ev[i + 1];
        if (high > low) {
            const Figure height = bins[i] * (edges_ev.empty() ? 1 : 1 / std::log(high / low));
            series.points << QPointF(low, height.value) << QPointF(high, height.value);
            series.sigma.resize(series.points.size(), height.sigma);
        }
    }
    return series;
}

Axis energy_axis(int groups) {
    return groups > 0 ? Axis{"Group; 1 is the fastest", false, 0.5, groups + 0.5, true}
                      : Axis{"Energy (eV)", true, 1e-3, 2e7};
}

class SpectrumPage : public ChartPage {
public:
    explicit SpectrumPage(NeutronSession& session) : ChartPage(session) {
        set_content({flux_, leakage_}, {6000, 4000});
    }

private:
    void refresh() override {
        const NeutronResult* result = session_.result();
        if (result == nullptr) {
            flux_->set_chart({});
            leakage_->set_chart({});
            return;
        }
        const QString per = result->groups > 0 ? "" : " per lethargy";
        Axis energy = energy_axis(result->groups);
        if (result->groups == 0) {
            energy.high = result->spectrum_edges_ev.back();
            energy.low = std::min(*energy.low, *energy.high / 10);
        }
        Chart chart{energy, {"Track (cm)" + per}};
        std::vector<const NeutronMaterial*> matter;
        for (const NeutronMaterial& material : result->materials) {
            if (session_.materials().colour_of(material.name).isValid()) {
                matter.push_back(&material);
            }
        }
        const bool crowded = matter.size() > 7; // as a phantom's tissues are
        for (const NeutronMaterial* material : matter | std::views::take(crowded ? 0 : 7)) {
            chart.series.push_back(
                steps({qt(material->name), session_.materials().colour_of(material->name)},
                      material->scores.spectrum_track_cm, result->spectrum_edges_ev));
        }
        if (chart.series.empty()) {
            chart.series = {steps({"All materials", blue}, result->total.spectrum_track_cm,
                                  result->spectrum_edges_ev)};
        }
        flux_->set_chart(std::move(chart));
        leakage_->set_chart(result->leakage.value > 0
                                ? Chart{energy,
                                        {"Leakage" + per},
                                        {steps({.colour = grey}, result->leakage_spectrum,
                                               result->spectrum_edges_ev)}}
                                : Chart{.note = "No neutron has leaked."});
    }

    ChartView* flux_ = add_chart("Spectrum", "Flux");
    ChartView* leakage_ = add_chart("Leakage Spectrum", "Leakage");
};

class CrossSectionPage : public ChartPage {
public:
    explicit CrossSectionPage(NeutronSession& session) : ChartPage(session) {
        set_content({chart_});
        material_->setMinimumContentsLength(12);
        add_control(material_);
    }

private:
    void refresh() override {
        const NeutronResult* result = session_.result();
        const auto curves = result != nullptr ? result->curves : nullptr;
        QStringList names;
        for (std::size_t i = 0; curves && i < curves->size(); ++i) {
            names << qt((*curves)[i].name);
        }
        material_->offer(names, names.size() - 1);
        if (names.isEmpty()) {
            chart_->set_chart({.note = "The scene has no matter."});
            return;
        }
        const MaterialCurves& shown = curves->at(material_->currentIndex());
        Chart chart{energy_axis(result->groups), {"Σ (1/cm)", result->groups != 1}};
        const auto add = [&](Series series, const std::vector<double>& per_cm) {
            const double half = result->groups > 0 ? 0.5 : 0;
            for (std::size_t i = 0; i < per_cm.size(); ++i) {
                series.points << QPointF(shown.energies[i] - half, per_cm[i]);
                if (half > 0) {
                    series.points << QPointF(shown.energies[i] + half, per_cm[i]);
                }
            }
            if (std::ranges::max(per_cm) > 0) {
                chart.series.push_back(std::move(series));
            }
        };
        // Thin lines are quick to draw, which thousands of resonances need.
        const double width = result->groups > 0 ? 2 : 1;
        add({.name = "Total", .colour = grey, .width = width}, shown.total_per_cm);
        add({.name = "Absorption", .colour = blue, .width = width}, shown.absorption_per_cm);
        add({.name = "Fission", .colour = red, .width = width}, shown.fission_per_cm);
        chart_->set_chart(std::move(chart));
    }

    ChartView* chart_ = add_chart("Cross Section", "Chart");
    ChoiceInput* material_ = new ChoiceInput("plotted material", {}, [this](int) { refresh(); });
};

} // namespace

ResultPage* make_convergence_page(NeutronSession& session) {
    return new ConvergencePage(session);
}

ResultPage* make_spectrum_page(NeutronSession& session) {
    return new SpectrumPage(session);
}

ResultPage* make_cross_section_page(NeutronSession& session) {
    return new CrossSectionPage(session);
}

} // namespace kerma::gui
