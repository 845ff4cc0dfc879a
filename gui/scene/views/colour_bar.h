#pragma once

#include "gui/scene/session.h"

#include <QWidget>

namespace kerma::gui {

int colour_bar_width(const QFontMetrics& font);

/// `lines` are marked on it, as shares of its top.
void paint_colour_bar(QPainter& painter, const QRectF& area, const Legend& legend,
                      const std::vector<float>& lines, const QColor& text_colour);

/// The wash's scale, with its unit and the isodose levels.
class ColourBar : public QWidget {
public:
    explicit ColourBar(Session& session);

    void paint(QPainter& painter, const QRectF& area, const QColor& text_colour) const;
    QSize sizeHint() const override { return {colour_bar_width(fontMetrics()), 0}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Session& session_;
};

} // namespace kerma::gui
