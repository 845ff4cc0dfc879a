#include "gui/neutron/neutron_items.h"

#include "compute/neutron/problem.h"

namespace kerma::gui {
namespace {

/// The scene's last multigroup material; nothing where it has none.
std::optional<Material> last_with_groups(const Scene& scene) {
    std::optional<Material> last;
    try {
        for (Material& material : neutron::materials_in(scene, nullptr)) {
            if (material.nuclear.groups) {
                last = std::move(material);
            }
        }
    } catch (const InputError&) {
        return std::nullopt; // the run reports it
    }
    return last;
}

/// A moderator with the scene's groups, if one is built in.
std::string fitting_material(const Scene& scene) {
    const std::optional<Material> last = last_with_groups(scene);
    if (!last) {
        return "water";
    }
    const std::map<std::size_t, std::string> water{
        {1, "sood_H2O_1g"}, {2, "sood_H2Oa_2g"}, {7, "c5g7_water"}};
    const auto found = water.find(last->nuclear.groups->total_per_cm.size());
    return found != water.end() ? found->second : last->name;
}

ItemPreset neutron_source(const char* title, const char* name, SourceType type,
                          const NeutronEnergy& energy) {
    return {title, "source", [=](Scene& scene, const DVec3& at, const Bounds& bounds) {
                Source added;
                added.name = name;
                added.type = type;
                added.target_mm = added.position_mm = added.shape.center_mm = at;
                added.shape.kind = ShapeKind::sphere;
                added.shape.radius_mm = std::ceil(smallest(bounds.size()) / 4);
                if (added.is_beam()) {
                    added.position_mm.x = std::round(bounds.low.x - 0.1 * bounds.size().x);
                    added.field_mm = {2 * added.shape.radius_mm};
                }
                added.neutron = last_with_groups(scene) ? NeutronEnergy{.group = 1} : energy;
                const auto other = std::ranges::find(scene.sources, true, &Source::enabled);
                added.particles = other != scene.sources.end() ? other->particles : std::nullopt;
                scene.sources.push_back(added);
                scene.run.study = Study::neutron;
                scene.neutron.mode = NeutronMode::fixed_source;
            }};
}

ItemPreset pin_lattice(const char* title, LatticeType type) {
    return {title, "lattice", [type](Scene& scene, const DVec3& at, const Bounds& bounds) {
                Lattice added;
                added.name = "lattice";
                added.type = type;
                added.center_mm = at;
                added.pitch_mm = std::ceil(smallest(bounds.size()) / 10);
                if (type == LatticeType::square) {
                    added.count = {5, 5};
                } else {
                    added.rings = 3;
                }
                added.parts = {{.material = fitting_material(scene),
                                .shape = {.kind = ShapeKind::cylinder,
                                          .radius_mm = 0.375 * added.pitch_mm,
                                          .length_mm = 5 * added.pitch_mm}}};
                scene.lattices.push_back(added);
                scene.run.study = Study::neutron;
            }};
}

void add_nuclear_material(Scene& scene, const DVec3& /*at*/, const Bounds& /*bounds*/) {
    MaterialRecipe added{"material"};
    if (const std::optional<Material> last = last_with_groups(scene)) {
        added.nuclear = last->nuclear;
    } else {
        added.nuclear = {{{"H1", 6.6856e-2}, {"O16", 3.3428e-2}}, {}, {"HinH2O"}};
    }
    scene.materials.push_back(added);
}

std::vector<ItemPreset> list_neutron_presets() {
    const NeutronEnergy fission{.watt = WattSpectrum{}};
    std::vector<ItemPreset> presets{
        neutron_source("Epithermal Beam", "beam", SourceType::parallel,
                       {.histogram = EnergyHistogram{}}),
        neutron_source("Point Source", "point", SourceType::point, fission),
        neutron_source("Volume Source", "volume", SourceType::volume, fission)};
    for (const ItemPreset& shared : item_presets()) {
        if (shared.key == "object") {
            presets.push_back({shared.title, shared.key,
                               [&shared](Scene& scene, const DVec3& at, const Bounds& bounds) {
                                   const std::string material = fitting_material(scene);
                                   shared.append(scene, at, bounds);
                                   scene.objects.back().material = material;
                               }});
        } else if (shared.key == "region") {
            presets.push_back(pin_lattice("Square Lattice", LatticeType::square));
            presets.push_back(pin_lattice("Hexagonal Lattice", LatticeType::hexagonal));
            presets.push_back(shared);
        }
    }
    presets.push_back({"Material", "material", add_nuclear_material});
    return presets;
}

} // namespace

const std::vector<ItemPreset>& neutron_presets() {
    static const std::vector<ItemPreset> presets = list_neutron_presets();
    return presets;
}

} // namespace kerma::gui
