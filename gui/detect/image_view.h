#pragma once

#include "gui/detect/detect_session.h"
#include "gui/scene/views/ink.h"

namespace kerma::gui {

/// Of a match or a marker.
QColor mark_colour(bool selected, bool ambiguous);
QString marker_name(int index);

/// One sheet with its matches. A left drag draws the template, and a click selects a match.
class ImageView : public QWidget {
public:
    ImageView(DetectSession& session, int sheet);

    void fit();
    /// From the image's pixels to the widget.
    QTransform placement() const;
    /// Pans, if that is needed to show a place in the image.
    void reveal(const DVec2& pixel);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Gesture { none, box, pan, zoom };

    const Sheet* sheet() const;
    QPolygonF outline_of(const detect::Match& match) const;
    PixelBox drawn_box() const;
    void draw_matches(const Ink& ink) const;
    void draw_words(const Ink& ink) const;
    void zoom(double factor, const QPointF& about);
    void select_at(const QPointF& point);

    DetectSession& session_;
    int index_;
    IVec2 fitted_size_{0};
    double zoom_ = 1; ///< over the size that fits
    QPointF pan_;
    Gesture gesture_ = Gesture::none;
    QPointF start_;
    std::optional<QPointF> pointer_;
};

} // namespace kerma::gui
