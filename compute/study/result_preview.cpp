#include "compute/study/result_preview.h"

#include "compute/io/image/preview.h"
#include "compute/model/neutron_result.h"
#include "compute/neutron/material_map.h"
#include "compute/pet/result.h"

namespace kerma {
namespace {

Volume wash_of(const Quantity& quantity) {
    return quantity.to_host(quantity.shown());
}

/// A reactor has no CT numbers, so each material gets a grey of its own.
std::function<float(const DVec3&)> greys_of(const neutron::MaterialMap& map) {
    return [&map](const DVec3& point) {
        const std::optional<Medium> medium = map.at(point);
        constexpr std::array<float, 5> greys{-400, 600, 100, 350, -150};
        return medium && medium->density_g_cm3 > 0.01F ? greys.at(medium->material % greys.size())
                                                       : -1000;
    };
}

void write_neutron_preview(const NeutronResult& result, const LoadedScene& loaded,
                           const std::filesystem::path& file) {
    if (!loaded.phantom) {
        write_preview(wash_of(*result.volumes.front()), greys_of(*result.map), file);
        return;
    }
    const Quantity* telling = result.volumes.back().get();
    for (const char* key : {quantity_key::dose, quantity_key::boron_dose}) {
        telling = result.volume(key) != nullptr ? result.volume(key) : telling;
    }
    write_preview(wash_of(*telling), anatomy(loaded), file);
}

/// Through the first source, unless a file places that. Without an image it shows the anatomy.
void write_pet_preview(const Snapshot& result, const LoadedScene& loaded,
                       const std::filesystem::path& file) {
    const auto image = find_quantity(result.volumes, quantity_key::activity);
    const Grid& grid = result.pet->grid;
    const Source first = enabled_part(loaded.scene).sources.front();
    write_preview(image ? wash_of(*image)
                        : Volume{grid, std::vector<float>(grid.voxel_count()), "kBq/mL"},
                  anatomy(loaded), file,
                  first.shape.file.empty() ? std::optional{first.center_mm()} : std::nullopt);
}

} // namespace

void write_result_preview(const Snapshot& result, const LoadedScene& loaded,
                          const std::filesystem::path& file) {
    if (result.neutron) {
        write_neutron_preview(*result.neutron, loaded, file);
    } else if (result.pet) {
        write_pet_preview(result, loaded, file);
    } else {
        write_preview(wash_of(result.dose->dose()), anatomy(loaded), file);
    }
}

} // namespace kerma
