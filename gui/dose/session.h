#pragma once

#include "gui/dose/items.h"
#include "gui/dose/measurement.h"
#include "gui/frame/workspace.h"
#include "gui/widgets/text.h"

namespace kerma::gui {

/// What the colours of the wash mean.
struct Legend {
    render::ColourScale scale;
    QString title;
    ScaledUnit unit;
};

/// What the views and panels of the Dose workspace share. They only ever talk through it.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(const Frame& frame);

    const Frame& frame() const { return frame_; }
    const Scene& scene() const { return frame_.document.scene(); }
    const LiveUpdate& live() const { return frame_.runner.latest(); }
    /// Of the phantom or the objects, as last loaded.
    const Bounds& bounds() const { return bounds_; }

    const Display& display() const { return display_; }
    void change_display(const std::function<void(Display&)>& change);

    const DVec3& crosshair() const { return crosshair_; }
    void set_crosshair(const DVec3& point_mm);

    const ItemRef& selection() const { return selection_; }
    void select(const ItemRef& item);

    /// While a handle is held, whatever is slow waits.
    bool dragging() const { return dragging_; }
    void set_dragging(bool dragging);
    bool has_dragged() const { return has_dragged_; }

    /// The dose to compare with; null for none.
    const std::shared_ptr<const HostDose>& reference() const { return reference_; }
    const QString& reference_name() const { return reference_name_; }
    void set_reference(std::shared_ptr<const HostDose> dose, const QString& name);

    /// It lags a little behind the run.
    const Measurement& measurement() const { return *measurement_; }
    void want_organs(bool wanted);
    bool settled() const { return measurement_->request == request(); }

    Legend legend() const;
    /// What the views draw: the live dose, or else the reference.
    render::Layers layers(bool of_reference = false) const;

signals:
    /// Something that the views draw has changed.
    void changed();
    void display_changed();
    /// There is another patient to fit the views to.
    void reframed();
    void selected();
    void measured();
    void probed(const kerma::DVec3& point_mm);

private:
    void follow_run();
    void follow_phantom(const LoadedScene& loaded);
    MeasureRequest request() const;
    void measure_soon();
    void adopt(Measurement measurement);

    Frame frame_;
    Display display_;
    ItemRef selection_;
    DVec3 crosshair_{0};
    Bounds bounds_ = bounds_of_items({});
    bool dragging_ = false;
    bool has_dragged_ = false;

    std::shared_ptr<const LoadedScene> loaded_;
    std::vector<render::Solid> solids_;
    /// Results from this revision on are of a newly opened scene.
    std::optional<std::uint64_t> opened_at_;

    std::shared_ptr<const HostDose> reference_;
    QString reference_name_;
    std::shared_ptr<const Measurement> measurement_ = std::make_shared<Measurement>();
    bool organs_wanted_ = false;
    std::optional<std::stop_source> measuring_;
    QTimer rest_;
    double top_ = 0;
};

} // namespace kerma::gui
