// Editing structures and meshes, and measuring doses and markers.
#include "tests/bench/tenfold/growth.h"

#include "compute/analysis/gamma.h"
#include "compute/commands/dvh.h"
#include "compute/detect/triangulate.h"
#include "compute/io/scene/scene_file.h"
#include "compute/io/volume/volume_file.h"
#include "compute/linac/commissioning.h"
#include "compute/mesh/edit.h"
#include "compute/mesh/surface.h"
#include "compute/study/radiotherapy/machines.h"
#include "compute/study/structures/edited_structures.h"
#include "tests/mesh/shapes.h"

namespace kerma::test {
namespace {

Work editing(int side, const std::vector<StructureEdit>& steps) {
    return [steps, ct = std::make_shared<const Volume>(trunk_ct(side))] {
        edited_structures({ct}, steps);
    };
}

Work contouring(const Trial& trial) {
    return editing(
        trial.side(110, 3),
        {{"body", EditKind::body}, {"lungs", EditKind::lungs}, {"bones", EditKind::bones}});
}

Work reshaping(const Trial& trial) {
    return editing(trial.side(110, 3), {{"lungs", EditKind::threshold, {-900, -700}},
                                        {"lungs", EditKind::largest_island},
                                        {.name = "lungs", .kind = EditKind::margin, .mm = 10},
                                        {.name = "lungs", .kind = EditKind::smooth, .mm = 5}});
}

/// Twenty in each slice.
Work painting(const Trial& trial) {
    std::vector<StructureEdit> steps;
    for (int n = 0; n < trial.count(200); ++n) {
        const int slice = n / 20;
        const DVec3 at{100.0 * DVec2(spread_point(n)), 2 * slice - 99};
        steps.push_back({"target",
                         n % 2 == 0 ? EditKind::paint : EditKind::erase,
                         {},
                         {{at.x, at.y, at.z}, {at.x + 20, at.y, at.z}},
                         8,
                         DVec3{0, 0, 1}});
    }
    return editing(160, steps);
}

Volume round_dose(const Grid& grid, double shift_mm) {
    Volume dose = sampled(grid, [&](const DVec3& p) {
        return 60 / (1 + std::pow(glm::distance(p + shift_mm, grid.center_mm()) / 80, 4));
    });
    dose.unit = "Gy";
    return dose;
}

Work histograms(const Trial& trial, const Volume& labels) {
    const commands::DvhArguments files{trial.folder / "dose.nrrd", trial.folder / "sigma.nrrd",
                                       trial.folder / "labels.nrrd"};
    Volume dose = round_dose(labels.grid, 0);
    write_volume(dose, files.dose);
    std::ranges::for_each(dose.values, [](float& value) { value /= 100; });
    write_volume(dose, files.uncertainty);
    write_volume(labels, files.structures);
    return [files] { commands::dvh(files); };
}

Work dvh_voxels(const Trial& trial) {
    Volume labels = trunk_ct(trial.side(64, 3));
    std::ranges::for_each(labels.values, [](float& hu) { hu = std::round((hu + 1000) / 300); });
    labels.unit.clear();
    return histograms(trial, labels);
}

Work gamma_voxels(const Trial& trial) {
    const int side = trial.side(64, 3);
    const Grid grid = Grid::centered(IVec3{side}, DVec3{200.0 / side}, DVec3{0});
    return [reference = round_dose(grid, 0), dose = round_dose(grid, 2)] {
        gamma_index(reference, dose, {});
    };
}

Work mesh_editing(const Trial& trial) {
    return [mesh = to_host(iso_surface({}, gyroid(trial.side(110, 2)), 0))] {
        with_holes_filled(cut(mesh, {{0, 0.6, 0.8}, 0.1}));
    };
}

/// Two parallel beams at right angles, with each marker at a height of its own.
Work triangulating(const Trial& trial) {
    const int count = trial.count(50);
    std::vector<detect::View> views;
    for (const DVec3& forward : {DVec3{1, 0, 0}, DVec3{0, 1, 0}}) {
        const Grid panel =
            Grid::centered({200, 2 * count + 2, 1}, DVec3{1}, 200.0 * forward, view_axes(forward));
        std::vector<DVec2>& shadows = views.emplace_back("panel", panel).shadows;
        for (int n = 0; n < count; ++n) {
            const DVec3 pixel = panel.to_index({90.0 * DVec2(spread_point(n)), 2 * n - count});
            shadows.emplace_back(pixel.x, panel.size.y - 1 - pixel.y);
        }
    }
    return [views] {
        Warnings none;
        for (int again = 0; again < 100; ++again) { // one is too quick to time
            detect::triangulate(views, 0.5, none);
        }
    };
}

/// Profiles of fields from 40 mm on, with plain shoulders.
Work commissioning(const Trial& trial) {
    std::vector<BeamScan> scans;
    for (int n = 0; n < trial.count(3); ++n) {
        const double half_mm = 20 + 25 * (n % 3) + n / 3.0;
        BeamScan& scan = scans.emplace_back(BeamScan::Kind::profile, "profile");
        for (int mm = -100; mm <= 100; ++mm) {
            scan.points.push_back({glm::dvec2{2 * half_mm}, 900, {mm, 0, 100}});
            scan.positions_mm.push_back(mm);
            scan.values.push_back(3 + 48 * std::erfc((std::abs(mm) - half_mm) / 4));
        }
    }
    return [scans, effort = 0.005 * trial.times] {
        linac::commission(find_machine("6MV"), scans, effort);
    };
}

} // namespace

std::vector<Growth> growing_analyses() {
    return {{"body, lungs and bones: voxels", contouring},
            {"islands, margin and smoothing: voxels", reshaping},
            {"brush: strokes and slices", painting},
            {"DVH: voxels", dvh_voxels},
            {"DVH: structures and voxels",
             [](const Trial& t) { return histograms(t, labelled_balls(t.count(100))); }},
            {"gamma index: voxels", gamma_voxels},
            {"cutting and filling a mesh: triangles", mesh_editing},
            {"triangulation: markers", triangulating},
            {"commissioning: scans and histories", commissioning}};
}

} // namespace kerma::test
