#include "compute/study/dose/calibrations.h"

#include "compute/core/run.h"
#include "compute/core/stages.h"
#include "compute/core/text.h"
#include "compute/scene/extent.h"
#include "compute/study/dose/calibration_store.h"
#include "compute/study/report.h"
#include "compute/study/run_identity.h"
#include "compute/transport/capsule_strength.h"
#include "compute/transport/dose_engine.h"
#include "compute/tube/beam_quality.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace kerma {
namespace {

/// Moved so that the source is at the origin. Those that it names, or else all small ones near it.
std::vector<Object> objects_round(const Source& source, std::vector<Object> objects) {
    constexpr double reach_mm = 10;
    for (Object& object : objects) {
        object.shape.center_mm -= source.center_mm();
    }
    if (!source.capsule_objects.empty()) {
        std::erase_if(objects, [&source](const Object& object) {
            return std::ranges::count(source.capsule_objects, to_lower(object.name), to_lower) == 0;
        });
        return objects;
    }
    std::erase_if(objects, [](const Object& object) {
        const Bounds bounds = object.shape.bounds();
        return largest(glm::max(-bounds.low, bounds.high)) > reach_mm;
    });
    return objects;
}

/// A source, at the origin, alone with its capsule in vacuum. Unless that is named, it is the metal
/// that encloses the source, and all that lies in this or closes its ends.
Scene with_capsule(const Source& source, const Scene& scene) {
    constexpr double metal_g_cm3 = 2; // quartz and ceramics too, but no tissue or plastic
    if (source.capsule() != nullptr) {
        return {.world = {"vacuum"},
                .sources = {{.type = source.type, .dwells = {{}}, .model = source.model}}};
    }
    Scene alone{.world = {"vacuum"},
                .materials = scene.materials,
                .objects = objects_round(source, scene.objects),
                .sources = {{.type = source.type, .position_mm = DVec3{0}, .shape = source.shape}}};
    alone.sources[0].shape.center_mm = DVec3{0};
    if (!source.capsule_objects.empty()) {
        return alone;
    }
    Bounds shell;
    for (const Object& object : alone.objects) {
        if (contains(make_solid(object.shape), Vec3{0}) &&
            find_material(object.material, scene.materials).density_g_cm3 > metal_g_cm3) {
            shell.include(object.shape.bounds());
        }
    }
    std::erase_if(alone.objects, [&shell](const Object& object) {
        const Bounds own = object.shape.bounds();
        return shell.empty() || largest(glm::max(shell.low - own.low, own.high - shell.high)) >
                                    0.6 * smallest(shell.size());
    });
    return alone;
}

/// One axial turn of an orbit round its CTDI phantom: PMMA, 150 mm long, with 100 mm chambers at
/// the centre and 10 mm below the surface (IEC 60601-2-44).
Scene ctdi_scene(const Source& source, const Scene& whole, double collimation_mm) {
    const Orbit& orbit = source.orbit;
    const double radius_mm = orbit.ctdi_phantom_cm * mm_per_cm / 2;
    Scene scene{.grid = {.voxel_mm = {1000}}};
    if (!orbit.bowtie_table.empty()) {
        std::ranges::copy_if(whole.materials, std::back_inserter(scene.materials),
                             [&orbit](const MaterialRecipe& recipe) {
                                 return same_word(recipe.name, orbit.bowtie_material);
                             });
    }
    scene.objects.push_back(
        {{}, "pmma", {.kind = ShapeKind::cylinder, .radius_mm = radius_mm, .length_mm = 150}});
    for (const DVec3 place : {DVec3{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}) {
        scene.regions.push_back({.shape = {.kind = ShapeKind::cylinder,
                                           .center_mm = place * (radius_mm - 10),
                                           .radius_mm = 5,
                                           .length_mm = 100},
                                 .fluence = true});
    }
    scene.sources.push_back({.type = SourceType::orbit,
                             .orbit = {.radius_mm = orbit.radius_mm,
                                       .fan_mm = orbit.fan_mm,
                                       .collimation_mm = collimation_mm,
                                       .bowtie = orbit.bowtie,
                                       .bowtie_material = orbit.bowtie_material,
                                       .bowtie_table = orbit.bowtie_table},
                             .tube = source.tube});
    return scene;
}

/// CTDIw, Gy per photon of one turn.
Figure weighted_ctdi(Device device, const transport::Problem& problem, const Progress& progress) {
    transport::DoseEngine engine(device, problem, part_of(progress, 0, 0));
    Run run(engine, {.histories = device.is_cuda() ? 1e8 : 4e6});
    while (!run.status().complete) {
        progress.report(run.status().fraction);
        run.advance_for(0.05);
    }
    const DoseResult result = engine.result();
    Figure weighted;
    for (std::size_t i = 0; i < result.regions.size(); ++i) {
        const Figure part =
            result.regions[i].bins[0].fluence->total.air_kerma_gy * (i == 0 ? 1.0 / 3 : 1.0 / 6);
        weighted = {weighted.value + part.value, std::hypot(weighted.sigma, part.sigma)};
    }
    return weighted * (100 / problem.scene.sources[0].orbit.collimation_mm);
}

/// All that decides a calibration. A mesh's triangles and place are not in a scene's text, so a
/// scene with one has none.
std::optional<std::string> description_of(const Scene& scene, const Spectrum& spectrum,
                                          Device device) {
    const Source& source = scene.sources.front();
    const auto has_mesh = [](const auto& item) { return item.shape.kind == ShapeKind::mesh; };
    if (has_mesh(source) || std::ranges::any_of(scene.objects, has_mesh)) {
        return std::nullopt;
    }
    std::string text =
        fmt::format("{}\n{}\n{}\n{}\n", device_word(device), text_without_paths(scene),
                    source.orbit.bowtie_material, fmt::join(spectrum.anode_depths, " "));
    for (const BowtiePoint& point : source.orbit.bowtie_table) {
        text += fmt::format("{} {}\n", point.fan_deg, point.thickness_mm);
    }
    for (const SpectrumBin& bin : spectrum.bins) {
        text += fmt::format("{} {} {}\n", bin.low_kev, bin.high_kev, bin.weight);
    }
    return text;
}

} // namespace

Figure Calibrations::air_kerma_strength(const Source& source, const Spectrum& spectrum,
                                        const Scene& scene, Warnings& warnings,
                                        const Progress& progress) {
    const Scene alone = with_capsule(source, scene);
    if (source.capsule() == nullptr && alone.objects.empty()) {
        Spectrum counted = spectrum;
        std::erase_if(counted.bins, [](const SpectrumBin& bin) {
            return bin.center_kev() < transport::strength_cutoff_kev;
        });
        return {tube::air_kerma_gy(counted) / spectrum.total_weight() / (4 * pi)};
    }
    if (!alone.objects.empty() && source.capsule_objects.empty()) {
        std::vector<std::string> names(alone.objects.size());
        std::ranges::transform(alone.objects, names.begin(), &Object::name);
        warnings.push_back(fmt::format("The air-kerma strength of '{}' is taken outside its "
                                       "capsule: {}.",
                                       source.name, fmt::join(names, ", ")));
    }
    return recall_or_run(alone, spectrum, [&](const transport::Problem& capsule) {
        return transport::transverse_air_kerma_gy_mm2(capsule, alone.sources[0].shape.axes()[2],
                                                      progress);
    });
}

Figure Calibrations::ctdi_vol(const Source& source, const Spectrum& spectrum, const Scene& scene,
                              const Progress& progress) {
    // A 100 mm chamber misses much of a wide beam. The standard therefore measures a narrow one,
    // and scales that by the output free in air.
    const double collimation_mm =
        source.orbit.collimation_mm > 40 ? 20 : source.orbit.collimation_mm;
    const Figure of_one_turn = recall_or_run(ctdi_scene(source, scene, collimation_mm), spectrum,
                                             [&](const transport::Problem& phantom) {
                                                 return weighted_ctdi(device_, phantom, progress);
                                             });
    return of_one_turn * (collimation_mm / scanned_length_mm(source.orbit));
}

Figure Calibrations::recall_or_run(const Scene& scene, const Spectrum& spectrum,
                                   const std::function<Figure(const transport::Problem&)>& run) {
    constexpr std::size_t most_kept = 64;
    for (const Known& known : known_) {
        if (known.scene == scene && known.spectrum == spectrum) {
            return known.per_photon;
        }
    }
    if (known_.size() == most_kept) {
        known_.erase(known_.begin());
    }
    const auto measure = [&] {
        transport::Problem problem{scene, nullptr, dose_grid(scene, nullptr), {spectrum}};
        problem.scene.run.estimator = Estimator::collision; // the cheaper, as no voxel is read
        problem.scene.run.electrons = Electrons::local;     // both calibrations are of air kerma
        return run(problem);
    };
    const std::optional<std::string> description = description_of(scene, spectrum, device_);
    known_.push_back(
        {scene, spectrum, description ? stored_or_measured(*description, measure) : measure()});
    return known_.back().per_photon;
}

} // namespace kerma
