#include "gui/scene/new_items.h"

#include "compute/core/text.h"

#include <algorithm>
#include <cmath>

namespace kerma::gui {
namespace {

using Append = decltype(ItemPreset::append);

/// Gives the last row a name of its own: "beam 2".
template <class Row>
void rename_last(std::vector<Row>& rows) {
    const std::string stem = rows.back().name;
    const auto same = [&rows](const Row& row) { return same_word(row.name, rows.back().name); };
    for (int number = 2; std::ranges::count_if(rows, same) > 1; ++number) {
        rows.back().name = stem + ' ' + std::to_string(number);
    }
}

double modest_size(const Bounds& bounds) {
    return std::max(1.0, std::round(largest(bounds.size()) / 50) * 10);
}

/// `adjust` gives it an energy and a strength; the strength is dropped where the others have none.
Append source(const char* name, SourceType type, void (*adjust)(Source&)) {
    return [=](Scene& scene, const DVec3& at, const Bounds& bounds) {
        Source added;
        added.name = name;
        added.type = type;
        added.target_mm = added.position_mm = added.shape.center_mm = at;
        added.shape.kind = ShapeKind::sphere;
        if (added.is_beam()) { // from another side than the last
            const double reach = std::max(400.0, std::round(largest(bounds.size())));
            const std::array<DVec3, 4> sides{{{0, -1, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}}};
            added.position_mm += sides.at(scene.sources.size() % sides.size()) * reach;
        }
        adjust(added);
        const auto other = std::ranges::find(scene.sources, true, &Source::enabled);
        if (other != scene.sources.end() && !other->has_strength()) {
            for (const Field& field : fields(added)) {
                if (field.one_of == "strength") {
                    field.clear();
                }
            }
        }
        scene.sources.push_back(added);
    };
}

Append object(const char* name, ShapeKind kind) {
    return [=](Scene& scene, const DVec3& at, const Bounds& bounds) {
        const double size = modest_size(bounds);
        Object& added = scene.objects.emplace_back();
        added.name = name;
        added.shape = {kind, at, DVec3{0}, DVec3{size}, size / 2, size / 2, size};
        added.shape.coefficients = {1, 1, 0, 0, 0, 0, 0, 0, -size / 4, -size * size / 8};
        // Water would not show inside a patient.
        added.material = scene.phantom.empty() && scene.objects.size() == 1 ? "water" : "Al";
    };
}

void add_region(Scene& scene, const DVec3& at, const Bounds& bounds) {
    Region& added = scene.regions.emplace_back();
    added.name = "region";
    added.shape = {.center_mm = at, .size_mm = DVec3{modest_size(bounds)}};
    added.bins = 10;
}

void add_detector(Scene& scene, const DVec3& at, const Bounds& bounds) {
    const auto beam = std::ranges::find_if(
        scene.sources, [](const Source& s) { return s.enabled && s.is_beam(); });
    Detector& added = scene.detectors.emplace_back();
    added.name = "panel";
    const double reach = 0.7 * largest(bounds.size());
    added.center_mm = at + DVec3{0, std::round(reach), 0};
    added.pixels = {160, 160};
    added.pixel_mm = 2;
    if (beam != scene.sources.end() && beam->position_mm != beam->target_mm) {
        added.source = beam->name;
        added.center_mm = glm::round(beam->target_mm - beam_axes(*beam)[2] * reach);
    }
}

} // namespace

const std::vector<ItemPreset>& item_presets() {
    using enum SourceType;
    static const std::vector<ItemPreset> presets{
        {"120 kVp Beam", "source",
         source("beam", cone,
                [](Source& s) {
                    s.tube = Tube{};
                    s.air_kerma_mgy = 1;
                })},
        {"Parallel Beam", "source",
         source("parallel", parallel,
                [](Source& s) {
                    s.energy_kev = 100;
                    s.air_kerma_mgy = 1;
                })},
        {"Pencil Beam", "source",
         source("pencil", pencil,
                [](Source& s) {
                    s.energy_kev = 100;
                    s.particles = 1e9;
                })},
        {"Point Source", "source",
         source("point", point,
                [](Source& s) {
                    s.nuclide = "Cs-137";
                    s.activity_mbq = 1000;
                    s.duration_s = 60;
                })},
        {"Volume Source", "source",
         source("uptake", volume,
                [](Source& s) {
                    s.nuclide = "Tc-99m";
                    s.activity_mbq = 500;
                    s.duration_s = 3600;
                })},
        {"CT Orbit", "source",
         source("scan", orbit,
                [](Source& s) {
                    s.tube = Tube{};
                    s.orbit = {.range_mm = 120, .helical = true, .bowtie = Bowtie::body};
                    s.ctdi_vol_mgy = 10;
                })},
        {"Brachytherapy Dwells", "source",
         source("catheter", dwells,
                [](Source& s) {
                    for (const double z : {-10.0, 0.0, 10.0}) {
                        s.dwells.push_back({s.position_mm + DVec3{0, 0, z}});
                    }
                    s.air_kerma_strength_u = 40000;
                })},
        {"Box", "object", object("box", ShapeKind::box)},
        {"Sphere", "object", object("sphere", ShapeKind::sphere)},
        {"Cylinder", "object", object("cylinder", ShapeKind::cylinder)},
        {"Hexagon", "object", object("hexagon", ShapeKind::hexagon)},
        {"Quadric", "object", object("quadric", ShapeKind::quadric)},
        {"Scoring Region", "region", add_region},
        {"Detector", "detector", add_detector},
        {"Material", "material", [](Scene& scene, const DVec3&, const Bounds&) {
             scene.materials.push_back({.name = "material", .formula = "H2O"});
         }}};
    return presets;
}

ItemRef add_item(Scene& scene, const ItemPreset& preset, const DVec3& at_mm, const Bounds& bounds) {
    preset.append(scene, glm::round(at_mm) + 0.0, bounds);
    ItemRef added{preset.key};
    for_each_list(scene, [&added](const char* key, auto& rows) {
        if (added.key == key) {
            rename_last(rows);
            added.index = rows.size() - 1;
        }
    });
    return added;
}

ItemRef duplicate_item(Scene& scene, const ItemRef& item) {
    ItemRef copy = item;
    for_each_list(scene, [&](const char* key, auto& rows) {
        if (item.key == key && item.index < rows.size()) {
            rows.push_back(rows[item.index]);
            rename_last(rows);
            copy.index = rows.size() - 1;
        }
    });
    return copy;
}

void remove_item(Scene& scene, const ItemRef& item) {
    if (item.key == "phantom") {
        scene.phantom = {};
    } else if (item.key == "structures") {
        scene.structures = {};
    }
    for_each_list(scene, [&item](const char* key, auto& rows) {
        if (item.key == key && item.index < rows.size()) {
            rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(item.index));
        }
    });
}

} // namespace kerma::gui
