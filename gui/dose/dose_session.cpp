#include "gui/dose/dose_session.h"

#include "gui/dose/plan/plan_panels.h"
#include "gui/dose/track_marks.h"
#include "gui/scene/views/slice_marks.h"
#include "render/dose_level.h"

#include <QElapsedTimer>

namespace kerma::gui {
namespace {

/// A voxel while the uncertainty is above 8 %, and less as that falls.
double blur_mm_of(const Quantity& dose) {
    return smallest(dose.grid.spacing_mm) *
           std::min(dose.uncertainty_percent.value_or(100) / 8, 1.0);
}

} // namespace

DoseSession::DoseSession(const Frame& frame)
    : Session(frame, Study::dose, "Dose"),
      surfaces_(frame.jobs, make_isodose_surfaces, [this] { emit changed(); },
                {.is_busy = [&runner = frame.runner] { return !runner.at_rest(); }}) {
    connect(this, &Session::changed, this, &DoseSession::follow_with_surfaces);
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &DoseSession::measure_soon);
}

void DoseSession::change_display(const std::function<void(Display&)>& change) {
    const MeasureRequest before = request();
    change(display_);
    if (measuring_ && before != request()) {
        measuring_->request_stop();
    }
    rest_.stop();
    measure_soon();
    emit display_changed();
    emit changed();
}

void DoseSession::set_dragging(bool dragging) {
    Session::set_dragging(dragging);
    measure_soon();
}

void DoseSession::want_organs(bool wanted) {
    organs_wanted_ = wanted;
    measure_soon();
}

void DoseSession::show_view(std::size_t view) {
    view_ = view;
    rest_.stop();
    measure_soon();
}

void DoseSession::follow_run() {
    if (frame().runner.at_rest() || top_ == 0) {
        rest_.stop();
    }
    measure_soon();
}

void DoseSession::forget_document() {
    top_ = 0;
    reference_ = {};
    surfaces_.reset();
    measurement_ = std::make_shared<const Measurement>(request());
    references_.clear();
    unread_references_.clear();
    show_reference({});
    emit measured();
}

MeasureRequest DoseSession::request() const {
    return {.loaded = live().loaded,
            .result = live().result.dose,
            .quantity = quantity(),
            .revision = live().result_revision,
            .reference = reference(),
            .layer = display_.layer,
            .gamma = display_.gamma,
            .fit_scale = display_.fit_scale,
            .organs = organs_wanted_ && !dragging(),
            .profile = display_.profile_line.has_value(),
            .view = view_,
            .columns = display_.columns};
}

void DoseSession::measure_soon() {
    if (measuring_ || rest_.isActive() || measurement_->request == request()) {
        return;
    }
    const MeasureRequest wanted = request();
    QElapsedTimer clock;
    clock.start();
    measuring_ = frame().jobs.run(
        wanted.layer == Layer::gamma ? "Gamma index" : "",
        [wanted, last = measurement_](const Progress& progress) {
            return measure(wanted, *last, progress);
        },
        [this, clock](Measurement measurement) {
            // While the run goes on, measuring takes no more than a quarter of the time.
            const auto pause = std::max<qint64>(200, 3 * clock.elapsed());
            rest_.start(frame().runner.at_rest() ? 0 : static_cast<int>(pause));
            adopt(std::move(measurement));
        },
        [this, wanted] {
            measuring_.reset();
            if (wanted.layer != Layer::dose && wanted.layer == display_.layer &&
                wanted.gamma == display_.gamma) { // it failed, or the user cancelled it
                change_display([](Display& display) { display.layer = Layer::dose; });
            } else if (wanted == request()) {
                adopt({wanted});
            } else {
                measure_soon();
            }
        });
}

void DoseSession::adopt(Measurement measurement) {
    measuring_.reset();
    const auto unit = [](const Measurement& m) { return m.dose ? m.dose->whole->unit : ""; };
    if (measurement_->dose && measurement.dose && unit(measurement) != unit(*measurement_)) {
        display_.locked_top.reset();
    }
    measurement_ = std::make_shared<const Measurement>(std::move(measurement));
    if (const auto& dose = measurement_->dose) {
        // A finished run has one scale however it was reached, so its picture can be repeated.
        const double slack = frame().runner.at_rest() && settled() ? 1 : dragging() ? 4 : 1.5;
        const bool both = measurement_->comparable();
        top_ = render::steadied(
            top_, both ? std::max(dose->high, reference() ? reference()->high : 0) : dose->high,
            slack);
    }
    if (display_.side_by_side && !has_source()) { // nothing stands beside it now
        change_display([](Display& display) { display.side_by_side = false; });
    }
    emit measured();
    emit changed();
}

ShownDose DoseSession::shown_dose() const {
    const auto& dose = shows_reference_alone() ? reference() : measurement_->dose;
    if (!dose) {
        return {};
    }
    return {display_.show_air ? dose->whole : dose->without_air, top()};
}

void DoseSession::follow_with_surfaces() {
    if (!display_.isodose_surfaces || top() == 0 || (!live().result.dose && !reference())) {
        surfaces_.reset();
        return;
    }
    surfaces_.want({frame().runner.device(), quantity(),
                    shows_reference_alone() ? shown_dose().volume : nullptr, display_.show_air,
                    display_.surface_levels, display_.scale_up_to(top())});
}

QString DoseSession::pane_name(ViewKind view, bool exported) const {
    return view == ViewKind::reference && !(exported && reference_.name == "Pinned")
               ? reference_.name
               : Session::pane_name(view, exported);
}

render::Voxels DoseSession::detector_image(const std::string& name) const {
    const auto& result = measurement_->request.result;
    for (std::size_t i = 0; result && i < measurement_->radiographs.size(); ++i) {
        if (result->detectors.at(i).name == name) {
            return measurement_->radiographs[i].greys;
        }
    }
    return {};
}

QString DoseSession::quantity_title() const {
    const auto shown = quantity();
    return shown ? qt(shown->title) : reference_.title;
}

QString DoseSession::dose_title() const {
    if (shows_reference_alone()) {
        return reference_.name + ": " + quantity_title().toLower();
    }
    return display_.side_by_side && !reference_.pinned_scene
               ? quantity_title() + ", and the file's dose"
               : quantity_title();
}

Legend DoseSession::legend() const {
    using enum render::ColourScale::Kind;
    const Measurement& now = *measurement_;
    if (!now.dose) {
        return {};
    }
    const std::string& unit = now.dose->whole->unit;
    switch (now.layer && !display_.side_by_side ? now.request.layer : Layer::dose) {
    case Layer::uncertainty:
        return {{ColourMap::inferno, linear, now.layer_top}, "Standard error", {1, "%"}};
    case Layer::difference:
        return {{ColourMap::signs, symmetric, now.layer_top},
                "Dose − reference",
                {now.layer_top, unit}};
    case Layer::ratio:
        return {{ColourMap::diverging, linear, now.layer_top}, "Dose over reference", {}};
    case Layer::gamma:
        return {{ColourMap::diverging, linear, now.layer_top}, "Gamma index", {}};
    default:
        break;
    }
    const Levels& levels = display_.isodose_levels;
    Legend shown{display_.scale_up_to(top()), dose_title(), {top(), unit}, {}, !levels.in_gy};
    for (const double level :
         display_.isodose&& top() > 0 ? levels.values : std::vector<double>{}) {
        shown.lines.push_back(static_cast<float>(levels.share_of(level, top())));
    }
    return shown;
}

void DoseSession::add_own_layers(SceneLayers& layers) const {
    add_linac_layer(*this, layers);
    layers.push_back({.key = "isodoses",
                      .title = "Isodose surfaces",
                      .look = {.opacity = 1},
                      .draw =
                          [this](Drawing& drawing, const SceneLayer& layer) {
                              for (const render::Surface& surface : isodose_surfaces()) {
                                  Appearance look = layer.look;
                                  look.opacity *= surface.opacity;
                                  drawing.add(surface, layer.key, look);
                              }
                          },
                      .flag = &Display::isodose_surfaces});
    layers.push_back({.key = "tracks",
                      .title = "Particle tracks",
                      .draw =
                          [this](Drawing& drawing, const SceneLayer& layer) {
                              if (drawing.kind != ViewKind::reference && live().result.tracks) {
                                  draw_tracks(drawing, layer.look, *live().result.tracks,
                                              display_.track_flights);
                              }
                          },
                      .flag = &Display::tracks});
}

void DoseSession::add_wash(render::Layers& layers, bool of_reference) const {
    if (of_reference && reference()) {
        layers.ct = reference_.pinned_scene ? reference_.ct : layers.ct;
        layers.solids = reference_.solids;
    }
    render::Wash& wash = layers.wash;
    if (!of_reference && measurement_->layer && !display_.side_by_side) {
        wash.voxels = render::Voxels::of(measurement_->layer);
        return;
    }

    if (const auto result = quantity(); result && !of_reference) {
        wash.voxels = render::Voxels::of(result, display_.show_air);
        const bool too_slow = dragging() && frame().graphics.is_software();
        if (display_.smooth && live().state == LiveState::running && !live().is_kept && !too_slow) {
            wash.blur_mm = blur_mm_of(*result);
        }
    } else if (reference() && (!result || measurement_->comparable())) {
        wash.voxels =
            render::Voxels::of(display_.show_air ? reference()->whole : reference()->without_air);
    }
}

QStringList DoseSession::values_at(const DVec3& point_mm) const {
    const Measurement& measured = *measurement_;
    if (!measured.dose) {
        return {};
    }
    QStringList parts;
    const HostDose& dose = *measured.dose;
    if (const auto voxel = dose.whole->grid.voxel_at(point_mm)) {
        const std::size_t i = dose.whole->grid.offset(*voxel);
        const double value = dose.whole->values[i];
        const ScaledUnit unit(display_.locked_top.value_or(dose.high), dose.whole->unit);
        parts << (dose.sigma.empty() ? unit.text(value)
                  : value == 0       ? "nothing scored"
                                     : unit.text(Figure{value, dose.sigma[i]}));
    }
    const Legend shown = legend();
    if (const auto value = measured.layer ? measured.layer->value_at(point_mm) : std::nullopt;
        value && !display_.side_by_side) {
        parts << shown.title.toLower() + ' ' + shown.unit.text(double{*value});
    }
    return parts;
}

void DoseSession::draw_marks(const Ink& ink, ViewKind view, const Finish& /*finish*/) const {
    const bool of_run = view != ViewKind::reference;
    if (view == ViewKind::volume) {
        if (display_.tracks && live().result.tracks) {
            draw_track_key(ink, *live().result.tracks);
        }
        return;
    }
    const auto& dose = of_run ? measurement_->dose : reference();
    if (dose && (!of_run || measurement_->request.revision == live().result_revision)) {
        draw_isodose_labels(ink, *dose->without_air, legend());
    }
}

} // namespace kerma::gui
