// One painter for charts on screen, in SVG and in PDF.
#pragma once

#include <QPainter>
#include <QWidget>

#include <filesystem>
#include <optional>
#include <vector>

namespace kerma::gui {

struct Series {
    QString name; ///< empty keeps it out of the key
    QColor colour;
    QPolygonF points;
    std::vector<double> sigma; ///< of each point, drawn as a band; may be empty
    Qt::PenStyle style = Qt::SolidLine;
    double width = 1.5;
    bool filled = false;
    bool dots = false; ///< with error bars, in place of a line and a band
};

/// A linear axis includes 0. Its ends, where not given, follow the data.
struct Axis {
    QString title;
    bool logarithmic = false;
    std::optional<double> low, high;
    bool whole = false; ///< it counts something, so it has no ticks between whole numbers
};

struct Chart {
    Axis x, y;
    std::vector<Series> series;
    QString note; ///< shown where there is no series
};

void paint_chart(QPainter& painter, const QRectF& area, const Chart& chart,
                 const QPalette& palette);

/// As SVG or PDF, by the extension, in print colours. Any thread may call it. Throws InputError.
void write_chart(const Chart& chart, const std::filesystem::path& file);

class ChartView : public QWidget {
public:
    ChartView();

    const Chart& chart() const { return chart_; }
    void set_chart(Chart chart);
    QSize sizeHint() const override { return {420, 150}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Chart chart_;
};

} // namespace kerma::gui
