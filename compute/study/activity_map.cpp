#include "compute/study/activity_map.h"

#include "compute/analysis/rasterise.h"
#include "compute/core/text.h"
#include "compute/core/units.h"
#include "compute/io/dicom/frame_of_reference.h"
#include "compute/study/ct_cache.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace kerma {
namespace {

std::shared_ptr<const Volume> map_of_structure(const Source& source, const Organs& organs) {
    const auto name = std::ranges::find_if(organs.names, [&source](const std::string& one) {
        return same_word(one, source.structure);
    });
    if (name == organs.names.end()) {
        throw InputError(
            "source '{}': there is no structure '{}'; {}", source.name, source.structure,
            organs.names.empty() ? "the scene needs structures.file, or a built-in phantom"
                                 : fmt::format("there are {}", fmt::join(organs.names, ", ")));
    }
    const Mask& mask = organs.masks->at(name - organs.names.begin());
    return std::make_shared<const Volume>(volume_of(mask, organs.grid));
}

} // namespace

std::shared_ptr<const Volume> read_activity_map(const Source& source, const Phantom* phantom,
                                                Warnings& warnings, const Progress& progress) {
    const std::shared_ptr<const LoadedCt> map =
        load_activity_map(source.shape.file, source.series, progress);
    if (map->volume.unit == "HU") {
        throw InputError("source '{}': {} is a CT, not a map of activity", source.name,
                         source.shape.file.string());
    }
    warnings.insert(warnings.end(), map->warnings.begin(), map->warnings.end());
    if (phantom != nullptr) {
        warn_of_another_frame({fmt::format("the map '{}'", source.name), map->volume},
                              {"the CT", *phantom->image}, warnings);
    }
    return {map, &map->volume};
}

void complete_activity(Source& source, const Volume& map) {
    if (source.activity_mbq) {
        return;
    }
    const std::optional<double> scale = mbq_per_ml(map.unit);
    if (!scale) {
        throw InputError("source '{}' needs activity_mbq, its total at the start, since its map "
                         "does not say that it is in Bq/mL",
                         source.name);
    }
    double sum = 0;
    for (const float value : map.values) {
        sum += value > 0 && std::isfinite(value) ? value : 0;
    }
    source.activity_mbq = *scale * sum * map.grid.voxel_volume_mm3() / mm3_per_cm3;
}

std::shared_ptr<const Volume> activity_map_for_dose(Source& source, const LoadedScene& loaded,
                                                    Warnings& warnings, const Progress& progress) {
    std::shared_ptr<const Volume> map =
        source.structure.empty()
            ? read_activity_map(source, loaded.phantom.get(), warnings, progress)
            : map_of_structure(source, loaded.organs);
    double positive = 0;
    double negative = 0;
    for (const float value : map->values) {
        (value > 0 ? positive : negative) += std::isfinite(value) ? std::abs(value) : 0;
    }
    // A reconstruction's noise leaves some voxels a little below 0.
    if (positive == 0 || negative > 0.1 * positive) {
        throw InputError("source '{}': its map has {}", source.name,
                         negative > 0 ? "negative activity, and more than noise would give"
                                      : "no activity");
    }
    if (negative > 0) {
        warnings.push_back(
            fmt::format("The map '{}' has negative voxels, {:.2g} % of its activity, "
                        "which are taken as empty.",
                        source.name, 100 * negative / positive));
    }
    complete_activity(source, *map);
    return map;
}

} // namespace kerma
