#include "compute/scene/scene_check.h"

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/model/volume.h"
#include "compute/scene/checks.h"
#include "compute/scene/scene_fields.h"

#include <algorithm>
#include <set>

namespace kerma {
namespace {

/// "source 'tube'" for a row that has a name, "dwell 3" for one that has none.
std::string row_title(const Field& list, const Fields& row, std::size_t index) {
    const auto name = std::ranges::find(row, "name", &Field::key);
    if (name != row.end() && name->is_set()) {
        return fmt::format("{} '{}'", list.key, *std::get<std::string*>(name->value));
    }
    return fmt::format("{} {}", list.key, index + 1);
}

void check_fields(const Fields& table, const std::string& place) {
    std::map<std::string, std::string> chosen;
    for (const Field& field : table) {
        if (!field.applies) {
            continue;
        }
        if (!field.is_set()) {
            if (field.required) {
                throw InputError("{}{} is missing. {}", place, field.key, field.help);
            }
            continue;
        }
        if (const auto fault = field.fault()) {
            throw InputError("{}{} {}", place, field.key, *fault);
        }
        if (!field.one_of.empty() && !chosen.emplace(field.one_of, field.key).second) {
            throw InputError("{}{} and {} both set the {}; keep one", place, chosen[field.one_of],
                             field.key, field.one_of);
        }
        if (const auto* group = std::get_if<Group>(&field.value)) {
            check_fields(group->fields(), place + field.key + ": ");
        } else if (const auto* list = std::get_if<List>(&field.value)) {
            if (list->size() > max_list_length) {
                throw InputError("{}there are {} of '{}'; the limit is {}", place, list->size(),
                                 field.key, max_list_length);
            }
            for (std::size_t i = 0; i < list->size(); ++i) {
                const Fields row = list->fields(i);
                check_fields(row, place + row_title(field, row, i) + ": ");
            }
        }
    }
}

template <class Named>
void check_names(const std::vector<Named>& items, std::string_view kind) {
    std::set<std::string> seen;
    for (const Named& item : items) {
        if (item.name.empty()) {
            throw InputError("a {} has an empty name", kind);
        }
        if (!seen.insert(to_lower(item.name)).second) {
            throw InputError("two of '{}' are named '{}'; rename one", kind, item.name);
        }
    }
}

void check_tally_sizes(const Scene& scene) {
    constexpr double most_pixels = 4096 * 4096 * 2;
    constexpr double most_spectrum_bins = 1e6;
    double pixels = 0;
    for (const Detector& detector : scene.detectors) {
        const double own = detector.pixels.at(0) * detector.pixels.at(1);
        if (own * detector.views.value_or(1) > max_voxels) {
            throw InputError("detector '{}' has {:.0f} pixels in all its views; the limit is {}",
                             detector.name, own * *detector.views, max_voxels);
        }
        pixels += own;
    }
    if (pixels > most_pixels) {
        throw InputError("the detectors have {:.0f} pixels; the limit is {:.0f}", pixels,
                         most_pixels);
    }
    double bins = 0;
    for (const Region& region : scene.regions) {
        bins += static_cast<double>(region.bins * (1 + region.spectrum_bins));
    }
    if (bins > most_spectrum_bins) {
        throw InputError(
            "the regions have {:.0f} bins, their spectra included; the limit is {:.0f}", bins,
            most_spectrum_bins);
    }
}

void clear_unused(const Fields& table) {
    for (const Field& field : table) {
        if (!field.applies) {
            if (field.cleared_if_unused) {
                field.clear();
            }
        } else if (const auto* group = std::get_if<Group>(&field.value);
                   group != nullptr && field.is_set()) {
            clear_unused(group->fields());
        } else if (const auto* list = std::get_if<List>(&field.value)) {
            for (std::size_t i = 0; i < list->size(); ++i) {
                clear_unused(list->fields(i));
            }
        }
    }
}

} // namespace

Scene tidied(Scene scene) {
    clear_unused(fields(scene));
    return scene;
}

void check_scene(const Scene& scene) {
    Scene tidy = tidied(scene);
    check_fields(fields(tidy), "");
    check_names(tidy.materials, "material");
    check_names(tidy.objects, "object");
    check_names(tidy.sources, "source");
    check_names(tidy.regions, "region");
    check_names(tidy.detectors, "detector");
    check_names(tidy.lattices, "lattice");
    check_names(tidy.meshes, "mesh");
    check_materials(tidy);
    check_cuts(tidy);
    check_world(tidy);
    check_lattices(tidy);
    check_sources(tidy);
    check_tally_sizes(tidy);
    if (tidy.run.study == Study::pet) {
        check_pet_settings(tidy);
    } else if (tidy.run.study == Study::neutron) {
        check_neutron_settings(tidy.neutron);
    }
}

} // namespace kerma
