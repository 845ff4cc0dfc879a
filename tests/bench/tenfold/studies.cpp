// Runs from a scene's text to its report. Where a case does not name the histories they are few and
// fixed, so that they do not hide the set-up.
#include "tests/bench/tenfold/growth.h"

#include "compute/io/files.h"
#include "compute/io/mesh/mesh_file.h"
#include "compute/io/scene/scene_file.h"
#include "compute/io/volume/volume_file.h"
#include "compute/pet/nema.h"
#include "compute/study/open_scene.h"
#include "compute/study/outcome.h"
#include "compute/study/report.h"
#include "compute/study/sweep.h"
#include "tests/mesh/shapes.h"
#include "tests/support/iaea_sample.h"

namespace kerma::test {
namespace {

using Settings = std::vector<std::string>;

const std::string tank = "grid.voxel_mm = 5\n[[object]]\nshape = 'box'\nmaterial = 'water'\n"
                         "size_mm = [200, 200, 200]\n";
const std::string cone = "[[source]]\ntype = 'cone'\nposition_mm = [0, -600, 0]\n"
                         "target_mm = [0, 0, 0]\nfield_mm = [150, 150]\n";
const std::string beam = cone + "energy_kev = 60\n";
const std::string linac_beam = "[[source]]\ntype = 'linac'\nmachine = '6MV'\nmu = 100\n";

double histories(const Trial& trial, double on_cpu) {
    return trial.times * (trial.device.is_cuda() ? 100 * on_cpu : on_cpu);
}

Work study_of(const Trial& trial, const std::string& text, Settings settings = {}) {
    settings.insert(settings.begin(), "run.histories=1e4");
    return [=] {
        report_of(run_study(parse_scene(text, "case", trial.folder, settings), trial.device));
    };
}

Work example_with(const Trial& trial, std::string_view name, const Settings& settings) {
    return study_of(trial, std::string(find_example(name).text), settings);
}

std::string key(std::string_view name, double value) {
    return fmt::format("{}={}", name, value);
}

std::string finer_grid(const Trial& trial, double usual_mm) {
    return key("grid.voxel_mm", usual_mm / std::cbrt(trial.times));
}

/// Small balls all over the tank.
std::string balls(const Trial& trial, std::string_view table, std::string_view more) {
    return lines_of(trial.count(199), [&](int n) {
        return fmt::format("[[{}]]\nshape = 'sphere'\nradius_mm = 2\ncenter_mm = {}\n{}", table,
                           toml_of(90.0 * spread_point(n)), more);
    });
}

Work kerma_dose(const Trial& trial) {
    return example_with(trial, "thorax",
                        {key("run.histories", histories(trial, 1e5)), "run.estimator=collision",
                         finer_grid(trial, 4)});
}

Work absorbed_dose(const Trial& trial) {
    return example_with(trial, "six-mv",
                        {key("run.histories", histories(trial, 5e4)), finer_grid(trial, 4)});
}

Work ct_phantom(const Trial& trial) {
    write_volume(trunk_ct(trial.side(96, 3)), trial.folder / "ct.nrrd");
    return study_of(trial, "phantom.ct = 'ct.nrrd'\n" + beam);
}

Work organs(const Trial& trial) {
    Volume labels = labelled_balls(trial.count(100));
    write_volume(labels, trial.folder / "organs.nrrd");
    std::ranges::fill(labels.values, 0);
    write_volume(labels, trial.folder / "ct.nrrd");
    return study_of(trial, "phantom.ct = 'ct.nrrd'\nstructures.file = 'organs.nrrd'\n" + beam);
}

Work activity_map(const Trial& trial) {
    Volume map = trunk_ct(trial.side(96, 3));
    std::ranges::for_each(map.values, [](float& value) { value += 1100; });
    map.unit = "Bq/mL";
    write_volume(map, trial.folder / "map.nrrd");
    return study_of(trial, tank + "[[source]]\ntype = 'map'\nfile = 'map.nrrd'\nnuclide = 'Lu-177'",
                    {key("run.histories", histories(trial, 1e4))});
}

Work control_points(const Trial& trial) {
    constexpr int pairs = 60;
    const int count = trial.count(90);
    const auto point = [count](int n) {
        return fmt::format("[{}, {}, 0, 0, -60, 60, -60, 60],", n / (count - 1.0),
                           358.0 * n / count);
    };
    const auto leaves = [](int n) {
        return '[' +
               lines_of(2 * pairs,
                        [n](int leaf) {
                            return fmt::format("{:.1f},", (leaf < pairs ? -25 : 25) +
                                                              20 * std::sin(0.3 * (n + leaf)));
                        }) +
               "],";
    };
    return study_of(
        trial,
        tank + linac_beam +
            fmt::format("control_points = [{}]\n[[source.leaves]]\nboundaries_mm = [{}]\n"
                        "positions_mm = [{}]",
                        lines_of(count, point),
                        lines_of(pairs + 1, [](int n) { return fmt::format("{},", 5 * n - 150); }),
                        lines_of(count, leaves)));
}

Work beams(const Trial& trial) {
    return study_of(trial, tank + lines_of(trial.count(36), [](int n) {
                               return linac_beam +
                                      fmt::format("field_mm = [60, 60]\ngantry_deg = {}", n);
                           }));
}

Work phase_space(const Trial& trial) {
    std::vector<IaeaParticle> photons;
    for (int n = 0; n < trial.count(200'000); ++n) {
        const Vec3 at{spread_point(n)};
        photons.push_back({1, 2 + at.z, {at.x, at.y}, {at.x / 25, at.y / 25}, 1});
    }
    const IaeaSample sample(photons);
    write_text(trial.folder / "head.IAEAheader", sample.header);
    write_text(trial.folder / "head.IAEAphsp", sample.records);
    return study_of(trial, tank + "[[source]]\ntype = 'linac'\nmachine = 'head.IAEAheader'\n"
                                  "field_mm = [60, 60]\nparticles = 1e9");
}

/// Each run has other voltages, or it would recall the spectra.
Work tubes(const Trial& trial) {
    return [trial, kvp = 90 + trial.times / 7]() mutable {
        study_of(trial, tank + lines_of(trial.count(20), [&kvp](int) {
                            return cone + fmt::format("tube.kvp = {}", kvp += 0.01);
                        }))();
    };
}

Work radiograph(const Trial& trial) {
    const int side = trial.side(320, 2);
    return study_of(trial, fmt::format("phantom.builtin = 'breast'\ngrid.voxel_mm = 5\n{}"
                                       "[[detector]]\ndistance_mm = 900\npixels = [{}, {}]\n"
                                       "pixel_mm = {}\nexposure_ugy = 1",
                                       beam, side, side, 220.0 / side));
}

Work cone_beam(const Trial& trial) {
    write_volume(trunk_ct(48), trial.folder / "ct.nrrd");
    return study_of(trial, fmt::format("phantom.ct = 'ct.nrrd'\n[[source]]\ntype = 'orbit'\n"
                                       "target_mm = [0, 0, 0]\nenergy_kev = 60\n[[detector]]\n"
                                       "distance_mm = 900\npixels = [64, 48]\npixel_mm = 6\n"
                                       "views = {}",
                                       trial.count(18)));
}

Work objects(const Trial& trial) {
    return study_of(trial, tank + beam + balls(trial, "object", "material = 'bone'"));
}

Work regions(const Trial& trial) {
    return study_of(trial, tank + beam + balls(trial, "region", "fluence = true"));
}

Work capsules(const Trial& trial, std::string_view kind, int usual, std::string_view more) {
    return study_of(trial, fmt::format("{}[[source]]\ntype = '{}s'\n{} = [{}]", tank, kind, kind,
                                       lines_of(trial.count(usual), [more](int n) {
                                           return fmt::format("{{position_mm = {}{}}},",
                                                              toml_of(90.0 * spread_point(n)),
                                                              more);
                                       })));
}

Work mesh_phantom(const Trial& trial) {
    Warnings none;
    write_mesh(ball(trial.side(40, 2)), trial.folder / "ball.ply", none);
    return study_of(trial, "grid.voxel_mm = 5\n" + beam +
                               "[[object]]\nshape = 'mesh'\nfile = 'ball.ply'\nscale = 100\n"
                               "material = 'water'");
}

Work lattices(const Trial& trial) {
    const int side = trial.side(4, 2);
    return study_of(trial, beam + fmt::format("[grid]\nvoxel_mm = 4\n[[lattice]]\nname = 'bundle'\n"
                                              "type = 'hexagonal'\npitch_mm = 4\nrings = 3\n"
                                              "part = [{{material = 'Fe', shape = 'cylinder', "
                                              "radius_mm = 1.5, length_mm = 40}}]\n[[lattice]]\n"
                                              "type = 'square'\npitch_mm = 24\ncount = [{}, {}]\n"
                                              "part = [{{lattice = 'bundle'}}]",
                                              side, side));
}

Work sweep_points(const Trial& trial) {
    return [trial, scene = parse_scene("run.histories = 1e4\n" + tank + beam, "case", {})] {
        Sweep sweep(trial.device);
        Scene point = scene;
        for (int n = 0; n < trial.count(4); ++n) {
            set_number(point, "source.source1.energy_kev", 50 + n % 4);
            sweep.run(point, {});
        }
    };
}

const std::string pet_ring =
    "run.study = 'pet'\n[scanner]\npreset = 'inveon'\nintrinsic_activity = 'none'\n[[source]]\n"
    "type = 'volume'\nshape = 'cylinder'\nradius_mm = 20\nlength_mm = 80\nnuclide = 'F-18'\n"
    "activity_mbq = 1\n";

Work pet_decays(const Trial& trial) {
    return example_with(trial, "pet-nema", {key("run.histories", histories(trial, 1e5))});
}

Work pet_image(const Trial& trial) {
    return study_of(trial, pet_ring, {finer_grid(trial, 1.5)});
}

Work pet_beds(const Trial& trial) {
    return study_of(trial, pet_ring,
                    {key("scanner.beds", trial.count(2)),
                     key("source.source1.length_mm", trial.count(150)),
                     key("run.histories", histories(trial, 2e4))});
}

Work nema_decays(const Trial& trial) {
    return [trial, scene = open_scene("example:pet-nema")] {
        pet::measure_nema(trial.device, scene, NemaTest::sensitivity, 0.02 * trial.times);
    };
}

Work neutron_batch(const Trial& trial) {
    return [=, scene = open_scene("example:c5g7",
                                  Settings{key("neutron.per_batch", histories(trial, 1000)),
                                           "neutron.inactive=5", "neutron.active=10"})] {
        report_of(run_study(scene, trial.device));
    };
}

} // namespace

std::vector<Growth> growing_studies() {
    return {{"kerma in matter: histories and voxels", kerma_dose},
            {"absorbed dose: histories and voxels", absorbed_dose},
            {"CT phantom: voxels", ct_phantom},
            {"organ doses: organs and voxels", organs},
            {"activity map: voxels and decays", activity_map},
            {"arc: control points", control_points},
            {"plan: beams", beams},
            {"phase space: records", phase_space},
            {"x-ray tubes: spectra", tubes},
            {"radiograph: pixels", radiograph},
            {"cone-beam scan: views", cone_beam},
            {"scene: objects", objects},
            {"scene: regions", regions},
            {"implant: seeds", [](const Trial& t) { return capsules(t, "seed", 200, ""); }},
            {"afterloader: dwells",
             [](const Trial& t) { return capsules(t, "dwell", 200, ", time_s = 1"); }},
            {"mesh phantom: triangles", mesh_phantom},
            {"nested lattices: cells and voxels", lattices},
            {"sweep: points", sweep_points},
            {"PET: decays", pet_decays},
            {"PET image: voxels", pet_image},
            {"PET: beds and decays", pet_beds},
            {"NEMA test: decays", nema_decays},
            {"neutrons: a batch", neutron_batch}};
}

} // namespace kerma::test
