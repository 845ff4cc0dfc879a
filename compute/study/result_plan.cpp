#include "compute/study/result_plan.h"

#include "compute/core/memory_limit.h"
#include "compute/io/pet/list_file.h"
#include "compute/study/neutron/problem_maker.h"
#include "compute/study/quantity_files.h"

#include <algorithm>

namespace kerma {
namespace {

namespace fs = std::filesystem;

void add_volume(ResultPlan& plan, std::string name, double voxels) {
    plan.names.push_back(std::move(name));
    plan.bytes += voxels * sizeof(float);
}

/// `voxels` is 0 for one that the run may not have.
void add_quantity(ResultPlan& plan, std::string_view key, double voxels) {
    add_volume(plan, mean_file_name(key), voxels);
    add_volume(plan, sigma_file_name(key), voxels);
}

void add_dose(ResultPlan& plan, const LoadedScene& loaded) {
    const auto voxels = static_cast<double>(loaded.grid.voxel_count());
    add_quantity(plan, quantity_key::dose, voxels);
    if (can_have_rtdose(loaded)) {
        add_volume(plan, rtdose_name, voxels);
    }
}

void add_detectors(ResultPlan& plan, const Scene& scene) {
    for (const Detector& detector : scene.detectors) {
        // Three stacks and a flat field; or radiograph, primary, scatter and image.
        const double float_images = detector.views ? 3 * *detector.views + 1 : 4;
        std::ranges::move(detector_files(detector.name, detector.views.has_value()),
                          std::back_inserter(plan.names));
        plan.bytes += float_images * sizeof(float) * detector.pixels.at(0) * detector.pixels.at(1);
    }
}

void add_pet_images(ResultPlan& plan, const LoadedScene& loaded) {
    if (loaded.scene.pet.reconstruction.enabled) {
        plan.names.push_back(mean_file_name(quantity_key::activity));
        plan.names.push_back(mean_file_name(quantity_key::true_activity));
        if (has_dicom_patient(loaded)) {
            plan.names.emplace_back(pet_dicom_name);
        }
    }
}

/// ListOutput works out the room for lists and sinograms, from a trial scan.
void add_pet_lists(ResultPlan& plan, const PetSettings& pet) {
    const std::array formats = pet.output.lists();
    for (std::size_t list = 0; list < formats.size(); ++list) {
        if (formats.at(list) != ListFormat::none) {
            plan.names.push_back(list_names.at(list) + list_extension(formats.at(list)));
        }
    }
    if (std::ranges::max(formats) != ListFormat::none) {
        plan.names.emplace_back("crystals.csv");
    }
    for (const std::string sinogram : sinogram_names) {
        if (pet.output.sinogram != SinogramKind::none) {
            plan.names.push_back(sinogram + ".hs");
        }
    }
}

void add_neutron_volumes(ResultPlan& plan, const LoadedScene& loaded, const Scene& scene) {
    const bool eigenvalue = scene.neutron.mode == NeutronMode::eigenvalue;
    const auto voxels = static_cast<double>(loaded.grid.voxel_count());
    add_quantity(plan, quantity_key::flux, voxels);
    add_quantity(plan, quantity_key::fission, eigenvalue ? voxels : 0);
    if (scores_neutron_kerma(scene)) {
        add_dose(plan, loaded);
        add_quantity(plan, quantity_key::boron_dose, 0);
        add_quantity(plan, quantity_key::nitrogen_dose, 0);
        add_quantity(plan, quantity_key::photon_dose, scene.neutron.photons ? voxels : 0);
        add_quantity(plan, quantity_key::weighted_dose, scene.neutron.factors ? voxels : 0);
    }
}

void add_neutron_tables(ResultPlan& plan, const Scene& scene) {
    if (scene.neutron.mode == NeutronMode::eigenvalue) {
        plan.names.emplace_back("fission-sites.csv");
    }
    if (!scene.lattices.empty()) {
        plan.names.emplace_back("cell-powers.csv");
    }
}

} // namespace

std::string detector_file(std::string_view kind, std::string_view detector,
                          std::string_view extension) {
    std::string safe; // escaped as in a URL
    for (const char letter : detector) {
        const bool plain = static_cast<unsigned char>(letter) >= ' ' &&
                           std::string_view("%/\\:*?\"<>|").find(letter) == std::string_view::npos;
        safe += plain ? std::string(1, letter) : fmt::format("%{:02X}", letter);
    }
    return fmt::format("{}-{}.{}", kind, safe, extension);
}

std::vector<std::string> detector_files(std::string_view detector, bool has_views) {
    std::vector<std::string> names{has_views ? detector_file("projections", detector, "xml")
                                             : detector_file("image", detector, "png")};
    for (const char* kind :
         has_views ? std::vector{"projections", "primary", "scatter", "flat"}
                   : std::vector{"radiograph", "primary", "scatter", "image", "traced"}) {
        names.push_back(detector_file(kind, detector));
    }
    return names;
}

std::vector<std::string> all_list_files() {
    std::vector<std::string> names;
    for (const char* list : list_names) {
        for (const ListFormat format : {ListFormat::csv, ListFormat::binary, ListFormat::gpet}) {
            names.push_back(list + list_extension(format));
        }
    }
    return names;
}

bool scores_neutron_kerma(const Scene& scene) {
    return scene.neutron.mode == NeutronMode::fixed_source && scene.lattices.empty() &&
           needs_library(scene);
}

bool has_dicom_patient(const LoadedScene& loaded) {
    return !loaded.scene.phantom.ct.empty() && !loaded.phantom->image->dicom_identity.empty();
}

bool can_have_rtdose(const LoadedScene& loaded) {
    return (has_dicom_patient(loaded) || !loaded.scene.plan.uid.empty()) &&
           largest(loaded.grid.size) <= UINT16_MAX;
}

ResultPlan plan_results(const LoadedScene& loaded, bool with_volumes) {
    const Scene scene = enabled_part(loaded.scene);
    ResultPlan plan{{preview_name}};
    ResultPlan left_out;
    ResultPlan& volumes = with_volumes ? plan : left_out;
    switch (scene.run.study) {
    case Study::dose:
        add_dose(volumes, loaded);
        add_quantity(volumes, quantity_key::kerma, 0);
        add_detectors(plan, scene);
        break;
    case Study::pet:
        add_pet_images(volumes, loaded);
        add_pet_lists(plan, scene.pet);
        break;
    case Study::neutron:
        add_neutron_volumes(volumes, loaded, scene);
        add_neutron_tables(plan, scene);
        break;
    }
    return plan;
}

void require_room(const fs::path& folder, double bytes, std::string_view what,
                  std::string_view advice) {
    const double wanted = 1.05 * bytes;
    std::error_code unknown;
    const fs::space_info disk = fs::space(folder, unknown);
    const auto room = static_cast<double>(disk.available);
    if (!unknown && disk.capacity > 0 && wanted > room) { // some file systems give no size
        throw InputError("{} would take about {}, and {} has {} free. {}", what,
                         size_text(wanted, room), folder.string(), size_text(room, wanted), advice);
    }
}

} // namespace kerma
