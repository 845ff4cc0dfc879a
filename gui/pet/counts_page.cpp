#include "gui/pet/pet_panels.h"
#include "gui/pet/scanner_marks.h"

#include <QBoxLayout>
#include <QLabel>

namespace kerma::gui {
namespace {

Chart pulse_chart(const PetResult& result) {
    const PulseSpectrum& spectrum = result.spectrum;
    const double per_count = result.counts.kcps(1).value / PulseSpectrum::bin_kev;
    Series all{.name = "All", .colour = 0x6CA8FF};
    Series counted{.name = "In the window", .colour = kind_styles[0].colour, .filled = true};
    Series scattered{.name = "Scattered", .colour = kind_styles[1].colour, .style = Qt::DashLine};
    for (int bin = 0; bin < PulseSpectrum::bins; ++bin) {
        const double kev = (bin + 0.5) * PulseSpectrum::bin_kev;
        const auto from_patient = static_cast<double>(spectrum.scattered.at(bin));
        const double rate =
            (static_cast<double>(spectrum.unscattered.at(bin)) + from_patient) * per_count;
        all.points << QPointF(kev, rate);
        scattered.points << QPointF(kev, from_patient * per_count);
        if (kev >= result.digitizer.window_kev.x && kev <= result.digitizer.window_kev.y) {
            counted.points << all.points.last();
        }
    }
    return {
        {.title = "Energy (keV)", .high = 1000}, {"Pulses (kcps/keV)"}, {all, counted, scattered}};
}

std::vector<ResultRow> rate_rows(const PetCounts& counts) {
    const auto row = [](const QString& name, const Figure& kcps, const QColor& colour = {}) {
        return ResultRow{name, {{kcps.value, kcps.sigma}}, colour};
    };
    std::vector rows{row("Singles", counts.kcps(counts.singles))};
    for (std::size_t kind = 0;
         const std::uint64_t count : {counts.trues, counts.scatters, counts.randoms}) {
        rows.push_back(
            row(kind_styles.at(kind).name, counts.kcps(count), kind_styles.at(kind).colour));
        ++kind;
    }
    rows.push_back(row("Delayeds", counts.kcps(counts.delayeds)));
    rows.push_back(row("NECR", counts.necr_kcps()));
    return rows;
}

/// Distance from the axis across, and angle downwards.
class SinogramView : public QWidget {
public:
    SinogramView() {
        setObjectName("sinogram");
        setToolTip("The prompts of all planes, by their distance from the axis and their angle");
        setMinimumWidth(160);
    }

    void show_counts(const SummedSinogram& sinogram) {
        const double most = std::max(std::ranges::max(sinogram.counts), 1U);
        reach_mm_ = sinogram.reach_mm;
        for (int i = 0; const std::uint32_t count : sinogram.counts) {
            image_.scanLine(i / SummedSinogram::bins)[i % SummedSinogram::bins] =
                static_cast<uchar>(255.0 * count / most);
            ++i;
        }
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        if (reach_mm_ == 0) {
            return;
        }
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        const int line = fontMetrics().height();
        const QRect area =
            rect().adjusted(fontMetrics().horizontalAdvance("180°") + 10, 8, -8, -line - 8);
        painter.drawImage(area, image_);
        const QRect left(0, area.top(), area.left() - 4, area.height());
        painter.drawText(left, Qt::AlignRight | Qt::AlignTop, "0°");
        painter.drawText(left, Qt::AlignRight | Qt::AlignBottom, "180°");
        painter.drawText(QRect(0, area.bottom() + 4, area.right() + area.left(), line),
                         Qt::AlignHCenter, "Sinogram, ±" + rounded(reach_mm_) + " mm");
    }

private:
    QImage image_{SummedSinogram::bins, SummedSinogram::views, QImage::Format_Grayscale8};
    double reach_mm_ = 0;
};

class CountsPage : public ResultPage {
public:
    explicit CountsPage(PetSession& session) : ResultPage(session), session_(session) {
        spectrum_->setObjectName("energy spectrum");
        rates_->setObjectName("count rates");
        summary_->setContentsMargins(6, 0, 6, 2);
        auto* numbers = new QWidget;
        auto* column = new QVBoxLayout(numbers);
        column->setContentsMargins({});
        column->setSpacing(2);
        column->addWidget(rates_, 1);
        column->addWidget(summary_);
        set_content({spectrum_, sinogram_, numbers}, {4700, 2500, 2800});
        add_export("Energy Spectrum", "Chart",
                   [this] { export_chart("Energy Spectrum", spectrum_->chart()); });
        add_export("Count Rates", "Table", [this] { export_table("Count Rates", *rates_); });
    }

private:
    void refresh() override {
        const PetResult* result = session_.result();
        if (result == nullptr) {
            spectrum_->set_chart({.note = "Nothing is being scanned."});
            sinogram_->show_counts({.counts = {0}});
            rates_->set_rows({"Rate", "kcps"}, {});
            summary_->clear();
            return;
        }
        const PetCounts& counts = result->counts;
        spectrum_->set_chart(pulse_chart(*result));
        sinogram_->show_counts(result->sinogram);
        rates_->set_rows({"Rate", "kcps"}, rate_rows(counts));
        summary_->setText(QString("%1 s scanned · scatter fraction %2 % · %3 % of singles live")
                              .arg(rounded(counts.scanned_s, 2),
                                   rounded(100 * counts.scatter_fraction().value),
                                   rounded(100 * counts.live_fraction())));
    }

    PetSession& session_;
    ChartView* spectrum_ = new ChartView;
    SinogramView* sinogram_ = new SinogramView;
    ResultTable* rates_ = new ResultTable;
    QLabel* summary_ = hint();
};

} // namespace

ResultPage* make_counts_page(PetSession& session) {
    return new CountsPage(session);
}

} // namespace kerma::gui
