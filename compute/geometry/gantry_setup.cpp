#include "compute/geometry/gantry_setup.h"

#include <algorithm>

namespace kerma {
namespace {

CrystalGrid crystal_grid(const Scanner& scanner) {
    const int per_module = scanner.crystals.x * scanner.crystals.y;
    return {Vec2(scanner.panel_mm / 2.0),
            static_cast<float>(scanner.depth_mm),
            Vec2(scanner.module_mm),
            Vec2(scanner.module_pitch_mm),
            Vec2(scanner.crystal_mm),
            Vec2(scanner.crystal_pitch_mm),
            scanner.modules,
            scanner.crystals,
            per_module,
            per_module * scanner.modules.x * scanner.modules.y};
}

/// The bore and a panel's reach, from the first panel's outline as it is seen along the axis.
void measure_outline(Gantry& gantry, const Scanner& scanner) {
    const DVec3 half = DVec3{scanner.depth_mm, scanner.panel_mm} / 2.0;
    const DMat3& axes = scanner.first.axes;
    const glm::dvec2 middle(scanner.first.face_mm - axes[0] * half.x);
    double bore = glm::length(middle);
    for (int corner = 0; corner < 8; ++corner) {
        const DVec3 side = DVec3{corner & 1, corner >> 1 & 1, corner >> 2} * 2.0 - 1.0;
        const glm::dvec2 offset(axes * (half * side));
        gantry.reach = std::max(gantry.reach, static_cast<float>(glm::length(offset) + 0.01));
        bore = std::min(bore, glm::dot(middle + offset, middle) / (glm::length(middle) + 1e-9));
    }
    gantry.bore = static_cast<float>(std::max(bore, 0.0));
}

} // namespace

std::vector<Material> gantry_materials(const Scanner& scanner,
                                       std::span<const MaterialRecipe> recipes) {
    std::vector<Material> materials{find_scanner_material(scanner.crystal, recipes),
                                    find_scanner_material(scanner.filler, recipes)};
    for (const Sleeve& sleeve : scanner.sleeves) {
        materials.push_back(find_material(sleeve.material));
    }
    return materials;
}

GantrySetup::GantrySetup(Device device, const Scanner& scanner, std::span<const Material> materials,
                         double per_mm) {
    std::vector<Panel> panels;
    for (int i = 0; i < scanner.panels; ++i) {
        const PanelPlace place = scanner.panel(i);
        panels.push_back({Vec3(scanner.center_mm + scanner.axes * place.face_mm),
                          Mat3(scanner.axes * place.axes),
                          Vec2(place.face_mm - place.axes[0] * (scanner.depth_mm / 2))});
    }
    panels_ = {device, panels};
    std::vector<std::array<float, 10>> cuts(scanner.cuts.size());
    for (std::size_t i = 0; i < cuts.size(); ++i) {
        std::ranges::transform(scanner.cuts[i].coefficients, cuts[i].begin(),
                               [](double factor) { return static_cast<float>(factor); });
    }
    cuts_ = {device, cuts};

    const auto medium = [&](int i) {
        return Medium{i, static_cast<float>(materials[i].density_g_cm3)};
    };
    const Bounds own = scanner.own_bounds();
    const double round = 360 / std::max(std::abs(scanner.step_deg), 1e-3);
    view_ = {.ring = scanner.type == ScannerType::ring,
             .center = Vec3(scanner.center_mm),
             .axes = Mat3(scanner.axes),
             .panels = panels_.data(),
             .panel_count = scanner.panels,
             .full_circle = std::max(scanner.panels, static_cast<int>(std::lround(round))),
             .grid = crystal_grid(scanner),
             .crystal = medium(0),
             .filler = medium(1),
             .z_middle = static_cast<float>(own.center().z),
             .z_half = static_cast<float>(own.size().z / 2),
             .crystal_per_mm = static_cast<float>(per_mm)};
    view_.grid.cuts = cuts_.data();
    view_.grid.cut_count = static_cast<int>(cuts.size());
    measure_outline(view_, scanner);
    if (view_.ring) {
        view_.bore = static_cast<float>(scanner.radius_mm());
    } else if (per_mm > 0) { // the mean of an exponential that the crystal cuts short
        view_.typical_depth = static_cast<float>(
            1 / per_mm - scanner.depth_mm / std::expm1(per_mm * scanner.depth_mm));
    }
    for (const Sleeve& sleeve : scanner.sleeves) {
        view_.sleeves.at(view_.sleeve_count) = {
            static_cast<float>(sleeve.inner_mm), static_cast<float>(sleeve.outer_mm),
            static_cast<float>(sleeve.z_mm), static_cast<float>(sleeve.length_mm / 2),
            medium(2 + view_.sleeve_count)};
        ++view_.sleeve_count;
    }
}

} // namespace kerma
