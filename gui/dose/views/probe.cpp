#include "gui/dose/views/probe.h"

#include "gui/dose/views/slice_marks.h"

namespace kerma::gui {
namespace {

QStringList dose_at(const Measurement& measured, const Legend& legend, const DVec3& point_mm) {
    QStringList parts;
    const HostDose& dose = *measured.dose;
    if (const auto voxel = dose.whole->grid.voxel_at(point_mm)) {
        const std::size_t i = dose.whole->grid.offset(*voxel);
        const double value = dose.whole->values[i];
        const ScaledUnit unit(dose.high, dose.whole->unit);
        parts << (dose.sigma.empty() ? unit.text(value) : unit.text(Figure{value, dose.sigma[i]}));
    }
    if (const auto value = measured.layer ? measured.layer->value_at(point_mm) : std::nullopt;
        value && legend.title != "Kerma") {
        parts << legend.title.toLower() + ' ' + legend.unit.text(double{*value});
    }
    return parts;
}

} // namespace

Probe::Probe(Session& session) : session_(session) {
    setObjectName("probe");
    setTextFormat(Qt::PlainText);
    setContentsMargins(8, 4, 8, 4);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setToolTip("Under the pointer: position, dose ± one standard error, structure, CT number, "
               "material, density and voxel");
    connect(&session, &Session::probed, this, [this](const DVec3& point_mm) {
        point_mm_ = point_mm;
        refresh();
    });
    connect(&session, &Session::reframed, this,
            [this] { emit session_.probed(session_.crosshair()); });
    connect(&session, &Session::measured, this, &Probe::refresh);
    refresh();
}

void Probe::refresh() {
    QStringList parts{QString("%1  %2  %3 mm")
                          .arg(anatomical(0, point_mm_.x), anatomical(1, point_mm_.y),
                               anatomical(2, point_mm_.z))};
    if (session_.measurement().dose) {
        parts << dose_at(session_.measurement(), session_.legend(), point_mm_);
    }
    if (const auto& loaded = session_.live().loaded) {
        if (const auto index =
                loaded->structures ? loaded->structures->structure_at(point_mm_) : std::nullopt) {
            parts << qt(loaded->structures->structures[*index].name);
        }
        const auto voxel =
            loaded->phantom ? loaded->phantom->grid.voxel_at(point_mm_) : std::nullopt;
        if (voxel) {
            parts << rounded(std::round(*loaded->phantom->image->value_at(point_mm_)) + 0.0, 5) +
                         " HU";
        }
        const MatterAtPoint matter = matter_at(*loaded, point_mm_);
        parts << qt(matter.material) + ", " + rounded(matter.density_g_cm3) + " g/cm³";
        if (voxel) {
            parts << QString("voxel %1, %2, %3").arg(voxel->x).arg(voxel->y).arg(voxel->z);
        }
    }
    setText(parts.join("  ·  "));
}

} // namespace kerma::gui
