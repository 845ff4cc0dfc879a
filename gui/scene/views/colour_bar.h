#pragma once

#include "gui/scene/session.h"

#include <QWidget>

namespace kerma::gui {

/// The wash's scale, with its unit and the isodose levels.
class ColourBar : public QWidget {
public:
    explicit ColourBar(Session& session);

    void paint(QPainter& painter, const QRectF& area, const QColor& text_colour) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Session& session_;
};

} // namespace kerma::gui
