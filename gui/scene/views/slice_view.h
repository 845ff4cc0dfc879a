#pragma once

#include "gui/scene/views/view.h"

namespace kerma::gui {

/// The plane through the crosshair across one of the patient's axes.
class SliceView : public View {
public:
    enum class Shows { live, reference };

    /// `axis` is 0 for sagittal, 1 for coronal and 2 for axial.
    SliceView(Session& session, int axis, Shows shows = Shows::live);

    int axis() const { return axis_; }
    /// Shows the same plane as `other`, at the same zoom.
    void follow(const SliceView& other);

    render::Camera camera() const override;
    void fit() override;
    QColor ground() const override { return Qt::black; }
    void discard_picture() override {
        drawn_.reset();
        image_ = {};
    }

protected:
    QImage picture(const render::Projection& projection, const Finish& finish) override;

    ViewKind kind() const override {
        return shows_ == Shows::live ? ViewKind::slice : ViewKind::reference;
    }
    void draw_marks(const Ink& ink, const Finish& finish) override;
    void use_tool(const QPointF& start, const QPointF& last, const QPointF& now) override;

    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    DVec3 point_at(const QPointF& screen) const;
    void step(int slices);
    void draw_structures(const Ink& ink);

    int axis_;
    Shows shows_;
    int wheel_rest_ = 0;
    std::optional<render::SliceRequest> drawn_;
    QImage image_;

    // The structures' outlines, and what they were cut from.
    std::shared_ptr<const StructureSet> outlined_;
    DVec3 outlined_at_{0};
    std::vector<std::vector<Segment>> outlines_;
};

} // namespace kerma::gui
