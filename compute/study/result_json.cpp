#include "compute/study/result_json.h"

#include "compute/core/version.h"

#include <nlohmann/json.hpp>

namespace kerma {
namespace {

Json figure(const Figure& estimate) {
    return {{"value", estimate.value}, {"sigma", estimate.sigma}};
}

/// `name_per_history` and, where sources have strengths, `name`.
void add_scaled(Json& object, const std::string& name, const Figure& per_history,
                const DoseResult& result) {
    object[name + "_per_history"] = figure(per_history);
    if (result.photons) {
        object[name] = figure(result.scaled(per_history));
    }
}

Json deposit_json(const Deposit& deposit, const DoseResult& result) {
    Json object{{"mass_g", deposit.mass_g}, {"deposited_kev", figure(deposit.kev)}};
    add_scaled(object, "dose_gy", deposit.gy_per_history(), result);
    return object;
}

Json fluence_json(const Fluence& fluence, const DoseResult& result) {
    Json object = Json::object();
    add_scaled(object, "fluence_per_mm2", fluence.per_mm2, result);
    add_scaled(object, "energy_fluence_kev_per_mm2", fluence.energy_kev_per_mm2, result);
    add_scaled(object, "air_kerma_gy", fluence.air_kerma_gy, result);
    add_scaled(object, "water_kerma_gy", fluence.water_kerma_gy, result);
    for (const Figure& bin : fluence.spectrum_per_mm2) {
        object["spectrum_per_mm2_per_history"].push_back(figure(bin));
    }
    return object;
}

Json region_json(const RegionDose& region, const DoseResult& result) {
    Json bins = Json::array();
    for (const RegionBin& bin : region.bins) {
        Json object{{"from_mm", bin.from_mm}, {"to_mm", bin.to_mm}, {"volume_mm3", bin.volume_mm3}};
        object.update(deposit_json(bin.deposit, result));
        if (region.spectrum_step_kev > 0) {
            object["spectrum_step_kev"] = region.spectrum_step_kev;
        }
        if (bin.fluence) {
            object["total"] = fluence_json(bin.fluence->total, result);
            object["primary"] = fluence_json(bin.fluence->primary, result);
            object["scatter"] = fluence_json(bin.fluence->scatter, result);
        }
        bins.push_back(std::move(object));
    }
    return bins;
}

} // namespace

Json result_json(const DoseOutcome& outcome) {
    const DoseResult& result = outcome.result;
    Json json{{"format", result_format},
              {"version", version()},
              {"study", "dose"},
              {"device", outcome.device.is_cuda() ? "cuda" : "cpu"},
              {"device_name", describe(outcome.device)},
              {"seed", outcome.loaded->scene.run.seed},
              {"histories", outcome.status.histories},
              {"seconds", outcome.status.seconds},
              {"complete", outcome.status.complete},
              {"warnings", outcome.warnings},
              {"uncertainty_percent",
               result.uncertainty_percent ? Json(*result.uncertainty_percent) : Json()},
              {"dose_unit", result.unit()},
              {"deposited_kev", figure(result.deposited_kev)}};
    if (result.photons) {
        json["photons"] = figure(*result.photons);
    }
    for (const char* list : {"materials", "structures", "regions", "detectors"}) {
        json[list] = Json::object();
    }
    for (const MaterialDose& material : result.materials) {
        json["materials"][material.name] = deposit_json(material.deposit, result);
    }
    for (const StructureDose& structure : result.structures) {
        Json& object = json["structures"][structure.name] = deposit_json(structure.deposit, result);
        add_scaled(object, "mean_gy", structure.mean_gy_per_history, result);
    }
    for (const RegionDose& region : result.regions) {
        json["regions"][region.name] = region_json(region, result);
    }
    for (const DetectorReading& detector : result.detectors) {
        json["detectors"][detector.name] = {{"primary_kev", figure(detector.primary_kev)},
                                            {"scatter_kev", figure(detector.scatter_kev)}};
    }
    return json;
}

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace kerma
