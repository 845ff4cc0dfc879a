#include "gui/dose/session.h"

#include "render/dose_level.h"

#include <QElapsedTimer>

namespace kerma::gui {
namespace {

/// Those of the scene that was computed, less those that are now hidden in the `edited` one.
std::vector<render::Solid> solids_of(const Scene& scene, const Scene& edited) {
    std::vector<render::Solid> solids;
    const auto add = [&](const Shape& shape, const std::string& name) {
        const Material material = find_material(name, scene.materials);
        solids.push_back({shape, apparent_hu(material, material.density_g_cm3)});
    };
    if (scene.world.has_shape && scene.phantom.empty()) { // it would lie over a phantom
        add(scene.world.shape, scene.world.material);
    }
    for (const Object& object : scene.objects) {
        const auto now = std::ranges::find(edited.objects, object.name, &Object::name);
        if (object.enabled && (now == edited.objects.end() || now->visible)) {
            add(object.shape, object.material);
        }
    }
    return solids;
}

std::optional<Grid> phantom_grid(const LoadedScene* loaded) {
    return loaded != nullptr && loaded->phantom ? std::optional{loaded->phantom->grid}
                                                : std::nullopt;
}

} // namespace

Session::Session(const Frame& frame) : frame_(frame) {
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &Session::measure_soon);
    connect(&frame.runner, &Runner::updated, this, &Session::follow_run);
    connect(&frame.document, &Document::changed, this, [this] {
        if (loaded_) {
            solids_ = solids_of(loaded_->scene, scene());
        }
        emit changed();
    });
    connect(&frame.document, &Document::replaced, this, [this] {
        opened_at_ = frame_.runner.revision() + 1;
        select({scene().sources.empty() ? "phantom" : "source"});
    });
}

void Session::change_display(const std::function<void(Display&)>& change) {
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

void Session::set_crosshair(const DVec3& point_mm) {
    crosshair_ = point_mm;
    emit changed();
}

void Session::select(const ItemRef& item) {
    selection_ = item;
    emit selected();
    emit changed();
}

void Session::set_dragging(bool dragging) {
    dragging_ = dragging;
    has_dragged_ = true;
    measure_soon();
    emit changed();
}

void Session::set_reference(std::shared_ptr<const HostDose> dose, const QString& name) {
    reference_ = std::move(dose);
    reference_name_ = name;
    change_display([this](Display& display) {
        if (!reference_) {
            display.side_by_side = false;
            display.layer = display.layer == Layer::uncertainty ? display.layer : Layer::dose;
        }
    });
}

void Session::want_organs(bool wanted) {
    organs_wanted_ = wanted;
    measure_soon();
}

void Session::follow_run() {
    if (live().loaded && live().loaded != loaded_) {
        solids_ = solids_of(live().loaded->scene, scene());
        follow_phantom(*live().loaded);
        loaded_ = live().loaded;
    }
    if (frame_.runner.at_rest() || top_ == 0) {
        rest_.stop();
    }
    measure_soon();
    emit changed();
}

void Session::follow_phantom(const LoadedScene& loaded) {
    const bool opened = opened_at_ && live().result_revision >= *opened_at_;
    bounds_ = loaded.phantom ? loaded.phantom->grid.bounds() : bounds_of_items(loaded.scene);
    if (!loaded.phantom && loaded.scene.objects.empty() && loaded.scene.world.has_shape) {
        bounds_ = loaded.scene.world.shape.bounds();
    }
    if (!loaded.phantom && loaded.scene.grid.size_mm) { // the part that the user cares about
        bounds_ = loaded.grid.bounds();
    }
    if (!opened && phantom_grid(&loaded) == phantom_grid(loaded_.get())) {
        return;
    }
    crosshair_ = bounds_.center();
    if (!loaded.scene.sources.empty()) {
        const Source& source = loaded.scene.sources[0];
        crosshair_ =
            glm::clamp(source.is_beam() ? source.target_mm : source.center_mm(),
                       bounds_.low + 0.02 * bounds_.size(), bounds_.high - 0.02 * bounds_.size());
    }
    if (opened) {
        opened_at_.reset();
        top_ = 0;
        set_reference(nullptr, {});
    }
    change_display([&loaded](Display& display) {
        const GreyWindow usual = loaded.phantom ? Display{}.window : GreyWindow{3000, 400};
        display.window = loaded.phantom ? loaded.phantom->image->window.value_or(usual) : usual;
        display.locked_top.reset();
        display.profile_line.reset();
        display.hidden_structures.clear();
    });
    emit reframed();
}

MeasureRequest Session::request() const {
    return {live().loaded,  live().result,  live().result_revision,      reference_,
            display_.layer, display_.gamma, organs_wanted_ && !dragging_};
}

void Session::measure_soon() {
    if (measuring_ || rest_.isActive() || settled()) {
        return;
    }
    const MeasureRequest wanted = request();
    QElapsedTimer clock;
    clock.start();
    measuring_ = frame_.jobs.run(
        wanted.layer == Layer::gamma ? "Gamma index" : "",
        [wanted, last = measurement_](const Progress& progress) {
            return measure(wanted, *last, progress);
        },
        [this, clock](Measurement measurement) {
            // While the run goes on, measuring takes no more than a quarter of the time.
            const auto pause = std::max<qint64>(200, 3 * clock.elapsed());
            rest_.start(frame_.runner.at_rest() ? 0 : static_cast<int>(pause));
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

void Session::adopt(Measurement measurement) {
    measuring_.reset();
    const auto unit = [](const Measurement& m) { return m.dose ? m.dose->whole->unit : ""; };
    if (measurement_->dose && measurement.dose && unit(measurement) != unit(*measurement_)) {
        display_.locked_top.reset();
    }
    measurement_ = std::make_shared<const Measurement>(std::move(measurement));
    if (const auto& dose = measurement_->dose) {
        // A finished run has one scale however it was reached, so its picture can be repeated.
        const double slack = frame_.runner.at_rest() && settled() ? 1 : dragging_ ? 4 : 1.5;
        const bool both = measurement_->comparable();
        top_ = render::steadied(
            top_, both ? std::max(dose->high, reference_ ? reference_->high : 0) : dose->high,
            slack);
    }
    emit measured();
    emit changed();
}

Legend Session::legend() const {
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
        return {{ColourMap::diverging, symmetric, now.layer_top},
                "Dose less reference",
                {now.layer_top, unit}};
    case Layer::gamma:
        return {{ColourMap::diverging, linear, now.layer_top}, "Gamma index", {}};
    default:
        const double top = display_.locked_top.value_or(top_);
        return {
            {display_.map, display_.logarithmic ? logarithmic : linear, top}, "Kerma", {top, unit}};
    }
}

render::Layers Session::layers(bool of_reference) const {
    render::Layers layers{.window = display_.window, .solids = solids_};
    if (loaded_ && loaded_->phantom) {
        layers.ct = render::Voxels::of(loaded_->phantom->image);
    }
    render::Wash& wash = layers.wash;
    wash.scale = legend().scale;
    wash.opacity = display_.wash ? display_.opacity : 0;
    wash.hide_air = !display_.show_air;
    if (!of_reference && measurement_->layer && !display_.side_by_side) {
        wash.voxels = render::Voxels::of(measurement_->layer);
        return layers;
    }

    if (const auto& result = live().result; result && !of_reference) {
        const Buffer<float>& dose = display_.show_air ? result->dose : result->dose_without_air;
        wash.voxels = {result->grid, {result, dose.data()}, dose.device()};
    } else if (reference_ && (!result || measurement_->comparable())) {
        wash.voxels =
            render::Voxels::of(display_.show_air ? reference_->whole : reference_->without_air);
        wash.slot = 1;
    }
    if (display_.isodose) {
        for (const double percent : display_.isodose_percent) {
            wash.lines.push_back(static_cast<float>(percent / 100));
        }
    }
    return layers;
}

} // namespace kerma::gui
