#include "gui/dose/measurement.h"

#include "compute/analysis/radiograph.h"
#include "compute/analysis/resample.h"
#include "gui/scene/film.h"
#include "render/dose_level.h"

namespace kerma::gui {
namespace {

std::shared_ptr<const Volume> share(Volume volume) {
    return std::make_shared<const Volume>(std::move(volume));
}

DetectorFilms films_of(const Radiograph& image) {
    return {image.total, picture_of(image.total, Look::film), picture_of(image.primary, Look::film),
            picture_of(image.scatter, Look::film),
            picture_of(image.scatter_fraction(), Look::fraction)};
}

void add_layer(Measurement& out, const Progress& progress) {
    const MeasureRequest& request = out.request;
    const HostDose& dose = *out.dose;
    if (request.layer == Layer::uncertainty && !dose.sigma.empty()) {
        out.layer = share(render::relative_error(*dose.without_air, dose.sigma));
        const double typical = request.result->uncertainty_percent.value_or(100);
        out.layer_top = typical < 1.5 ? 10 : typical < 4 ? 25 : typical < 10 ? 50 : 100;
    } else if (request.layer == Layer::difference && out.comparable()) {
        out.layer = share(difference(*dose.without_air, *request.reference->without_air, progress));
        out.layer_top = std::max(dose.high, request.reference->high) / 2;
    } else if (request.layer == Layer::gamma && out.comparable()) {
        GammaResult result = gamma_index(*request.reference->without_air, *dose.without_air,
                                         request.gamma, progress);
        out.gamma_pass_percent = result.pass_percent();
        out.layer = share(std::move(result.gamma));
        out.layer_top = max_gamma;
    }
}

std::vector<Dvh> organ_doses(const LoadedScene& loaded, const Volume& dose,
                             const Progress& progress) {
    if (dose.grid != loaded.grid) {
        return organ_doses(loaded, resample(dose, loaded.grid, progress), progress);
    }
    return make_dvhs(*loaded.structures, *loaded.masks, loaded.grid, dose.values);
}

} // namespace

HostDose to_host(const DoseResult& result) {
    HostDose dose{share({result.grid, result.dose.to_host(), result.unit()}),
                  share({result.grid, result.dose_without_air.to_host(), result.unit()}),
                  result.sigma.to_host()};
    dose.high = render::high_dose(*dose.without_air, result.uncertainty_percent);
    if (dose.high == 0) { // all of it may lie in air
        dose.high = render::high_dose(*dose.whole, result.uncertainty_percent);
    }
    return dose;
}

HostDose to_host(Volume dose) {
    const auto shared = share(std::move(dose));
    return {shared, shared, {}, render::high_dose(*shared, 0)};
}

bool Measurement::comparable() const {
    return dose && request.result && request.reference &&
           request.reference->whole->unit == dose->whole->unit;
}

Measurement measure(const MeasureRequest& request, const Measurement& last,
                    const Progress& progress) {
    Measurement out{request, request.reference};
    if (request.result) {
        out.dose = last.dose && request.result == last.request.result
                       ? last.dose
                       : std::make_shared<const HostDose>(to_host(*request.result));
        for (const DetectorReading& panel : request.result->detectors) {
            out.radiographs.push_back(films_of(develop(panel)));
        }
    }
    if (!out.dose) {
        return out;
    }
    add_layer(out, progress);
    if (request.organs && request.loaded && request.loaded->structures && request.loaded->masks) {
        out.dvhs = organ_doses(*request.loaded, *out.dose->whole, progress);
        if (out.comparable()) {
            const bool known = last.request.reference == request.reference &&
                               !last.reference_dvhs.empty() &&
                               last.request.loaded->masks == request.loaded->masks;
            out.reference_dvhs =
                known ? last.reference_dvhs
                      : organ_doses(*request.loaded, *request.reference->whole, progress);
        }
    }
    return out;
}

} // namespace kerma::gui
