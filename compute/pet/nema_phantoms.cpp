#include "compute/pet/nema_phantoms.h"

#include "compute/core/units.h"

#include <fmt/format.h>

#include <cmath>

namespace kerma::pet {
namespace {

Shape rod(double diameter_mm, double length_mm, const DVec3& center_mm = DVec3{0}) {
    return {.kind = ShapeKind::cylinder,
            .center_mm = center_mm,
            .radius_mm = diameter_mm / 2,
            .length_mm = length_mm};
}

void add_object(Scene& scene, std::string material, const Shape& shape) {
    scene.objects.push_back({{fmt::to_string(scene.objects.size())}, std::move(material), shape});
}

Source& add_source(Scene& scene, const Shape& shape, double activity_mbq) {
    Source& source = scene.sources.emplace_back();
    source.name = fmt::to_string(scene.sources.size());
    source.type = SourceType::volume;
    source.shape = shape;
    source.nuclide = "F-18";
    source.activity_mbq = activity_mbq;
    return source;
}

} // namespace

Scene sleeved_line(Scene scene, int sleeves, double offset_mm, double activity_mbq) {
    const auto tube = [&](double diameter_mm) { return rod(diameter_mm, 700, {0, -offset_mm, 0}); };
    for (int i = sleeves - 1; i >= 0; --i) {
        add_object(scene, "aluminium", tube(sleeves_mm.at(i)[1]));
        add_object(scene, "air", tube(sleeves_mm.at(i)[0]));
    }
    add_object(scene, "Polyethylene", tube(3));
    add_object(scene, "water", tube(1));
    add_source(scene, tube(1), activity_mbq);
    return scene;
}

Scene nema_point(Scene scene, double offset_mm, bool in_cube, double activity_mbq) {
    const DVec3 place{0, -offset_mm, 0};
    if (in_cube) {
        add_object(scene, "pmma", {.center_mm = place, .size_mm = DVec3{10}});
    }
    Source& source = add_source(scene, {}, activity_mbq);
    source.type = SourceType::point;
    source.position_mm = place;
    return scene;
}

double ScatterPhantom::volume_ml() const {
    return pi * diameter_mm * diameter_mm / 4 * length_mm / mm3_per_cm3;
}

Scene ScatterPhantom::in(Scene scene, double activity_mbq) const {
    const Shape line = rod(bore_mm, line_mm, {0, offset_mm, 0});
    scene.materials.push_back({"phantom polyethylene", 0.96, {}, "C2H4"});
    add_object(scene, scene.materials.back().name, rod(diameter_mm, length_mm));
    add_object(scene, "water", line);
    add_source(scene, line, activity_mbq);
    return scene;
}

DVec3 sphere_center_mm(std::size_t sphere) {
    constexpr double circle_mm = 57.2;
    const double angle = static_cast<double>(sphere + 1) * pi / 3;
    return {circle_mm * std::cos(angle), circle_mm * std::sin(angle), 0};
}

Scene image_quality_phantom(Scene scene) {
    // Half a disc on top, and a flat base between two rounded corners.
    constexpr double dome = 147;
    constexpr double corner = 77;
    constexpr double lung = 25;
    constexpr double length = 180;
    const DVec3 hub{0, 35, -20};
    scene.materials.push_back({"lung insert", 0.3, {}, "H2O"});
    add_object(scene, "water", rod(2 * dome, length, hub));
    add_object(scene, "air",
               {.center_mm = hub + DVec3{0, 74, 0}, .size_mm = {2 * dome + 2, 148, length + 2}});
    for (const double side : {-1.0, 1.0}) {
        add_object(scene, "water",
                   rod(2 * corner, length, hub + DVec3{side * (dome - corner), 0, 0}));
    }
    add_object(scene, "water",
               {.center_mm = hub, .size_mm = {2 * (dome - corner), 2 * corner, length}});
    add_object(scene, "lung insert", rod(2 * lung, length, {0, 0, hub.z}));

    const double area =
        pi * (dome * dome + corner * corner) / 2 + 2 * (dome - corner) * corner - pi * lung * lung;
    const Shape torso{.center_mm = {0, 0, hub.z}, .size_mm = {2 * dome, dome + corner, length}};
    add_source(scene, torso, background_kbq_ml * area * length * 1e-6).tracer.only_in = "water";
    for (std::size_t i = 0; i < sphere_diameters_mm.size(); ++i) {
        const double diameter = sphere_diameters_mm.at(i);
        add_source(scene,
                   {.kind = ShapeKind::sphere,
                    .center_mm = sphere_center_mm(i),
                    .radius_mm = diameter / 2},
                   (sphere_to_background - 1) * background_kbq_ml * pi / 6 * std::pow(diameter, 3) *
                       1e-6);
    }
    return scene;
}

} // namespace kerma::pet
