#pragma once

#include "gui/dose/isodose_surfaces.h"
#include "gui/dose/measurement.h"
#include "gui/scene/session.h"

namespace kerma::gui {

/// The dose that the views show, what it is compared with, and what is measured of it.
class DoseSession : public Session {
public:
    explicit DoseSession(const Frame& frame);

    void change_display(const std::function<void(Display&)>& change) override;
    void set_dragging(bool dragging) override;

    /// The dose to compare with; null for none.
    const std::shared_ptr<const HostDose>& reference() const { return reference_; }
    QString reference_name() const override { return reference_name_; }
    void set_reference(std::shared_ptr<const HostDose> dose, const QString& name);

    /// It lags a little behind the run.
    const Measurement& measurement() const { return *measurement_; }
    void want_organs(bool wanted);
    bool settled() const { return measurement_->request == request() && surfaces_.settled(); }

    Legend legend() const override;
    QStringList values_at(const DVec3& point_mm) const override;
    void draw_marks(const Ink& ink, ViewKind view) const override;

protected:
    void add_layers(render::Layers& layers, bool of_reference) const override;
    void follow_run() override;
    void forget_results() override;

private:
    MeasureRequest request() const;
    void measure_soon();
    void adopt(Measurement measurement);
    void follow_with_surfaces();

    std::shared_ptr<const HostDose> reference_;
    QString reference_name_;
    std::shared_ptr<const Measurement> measurement_ = std::make_shared<Measurement>();
    bool organs_wanted_ = false;
    std::optional<std::stop_source> measuring_;
    QTimer rest_;
    double top_ = 0;
    IsodoseSurfaces surfaces_;
};

} // namespace kerma::gui
