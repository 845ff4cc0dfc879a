// Photons in worlds that cut or mirror, in lattices, and among many bodies.
#include "compute/photon/attenuation.h"
#include "compute/transport/tracks.h"
#include "compute/transport/transport.h"
#include "compute/transport/transport_setup.h"
#include "tests/geometry/box_mesh.h"
#include "tests/geometry/brute_force.h"
#include "tests/problems/lattices.h"
#include "tests/problems/problems.h"
#include "tests/support/devices.h"
#include "tests/support/figures.h"
#include "tests/support/matchers.h"

#include "compute/core/tally.h"

namespace kerma::test {
namespace {

KERMA_DEVICE_SUITE(PhotonWorld);

/// NIST's, for water at 100 keV.
constexpr double water_per_mm = 0.01707;

/// Of the primaries that reach a thin region across the z axis at `z_mm`.
Figure transmission(Device device, Scene scene, double z_mm, double histories) {
    scene.regions = {{.shape = box({200, 200, 1}, {0, 0, z_mm}), .fluence = true}};
    scene.grid.voxel_mm = {50};
    const DoseResult result = run_dose(device, problem_of(scene), histories);
    return result.regions[0].bins[0].fluence->primary.per_mm2 * (200 * 200);
}

TEST_P(PhotonWorld, CutsAnObjectThatReachesOutOfIt) {
    for (const char* material : {"vacuum", "air"}) {
        Source pencil = pencil_source(100);
        pencil.position_mm.z = -300;
        const Scene scene{.world = {.material = material, .has_shape = true, .shape = sphere(20)},
                          .objects = {{{}, "water", box(DVec3{200})}},
                          .sources = {pencil}};
        EXPECT_TRUE(agree(transmission(device(), scene, 150, 1e5), {std::exp(-40 * water_per_mm)}));
    }
}

TEST_P(PhotonWorld, RandomBodiesPassWhatBruteForceFinds) {
    for (const int objects : {5, 60}) {
        const BruteForce answer(random_scene(objects, objects, 2, 30));
        Scene scene = answer.scene();
        scene.sources = {{.type = SourceType::parallel,
                          .position_mm = {0, 0, -50},
                          .field_mm = {40, 40},
                          .energy_kev = 100}};
        constexpr int side = 24;
        const Figure expected = integral_over(box({40, 40, 1}), side / 2, [&](const DVec3& at) {
            double thickness = 0; // the box's own z shifts the points along the ray
            for (int k = 0; k < 200; ++k) {
                thickness += answer.density_at({at.x, at.y, (k + at.z) * 0.3 - 27}) * 0.3;
            }
            return std::exp(-thickness * water_per_mm) / 1600;
        });
        EXPECT_TRUE(agree(transmission(device(), scene, 60, in_full() ? 1e7 : 1e5), expected, 1e-3))
            << objects;
    }
}

TEST_P(PhotonWorld, BetweenMirrorsEveryPhotonIsAbsorbedAndDoseIsFlat) {
    const Shape hexagon{
        .kind = ShapeKind::hexagon, .rotate_deg = {10, 20, 30}, .apothem_mm = 9, .length_mm = 12};
    Shape eighth = sphere(16);
    eighth.cuts = {{{-1, 0, 0}}, {{0, -1, 0}}, {{0, 0, -1}}};
    for (const Shape& cell : {box({10, 14, 18}), sphere(10), hexagon, eighth}) {
        const Scene scene{
            .world = {.material = "water", .has_shape = true, .shape = cell, .reflect = {"all"}},
            .grid = {.voxel_mm = {5}},
            .sources = {{.type = SourceType::volume, .shape = cell, .energy_kev = 30}},
            .regions = {{.shape = cell, .bins = 3}}};
        const DoseResult result = run_dose(device(), problem_of(scene), in_full() ? 2e6 : 2e4);
        EXPECT_NEAR(result.deposited_kev.value, 30, 1e-3);
        const Figure everywhere = deposit_in(result, "water").gy_per_history();
        for (const RegionBin& bin : result.regions[0].bins) {
            EXPECT_TRUE(agree(bin.deposit.gy_per_history(), everywhere, 3e-3));
        }
    }
}

TEST_P(PhotonWorld, TwoHalvesOfABallTakeTheDoseOfTheWhole) {
    const Shape ball = sphere(30, {1, 2, 3});
    Shape one = ball;
    Shape other = ball;
    one.cuts = {{{1, 2, 3}}};
    other.cuts = {{{-1, -2, -3}}};
    const auto dose_in = [&](const std::vector<Shape>& parts) {
        Scene scene{.world = {"vacuum"},
                    .grid = {.voxel_mm = {20}},
                    .sources = {point_source(60, ball.center_mm)}};
        for (const Shape& part : parts) {
            scene.objects.push_back({{}, "water", part});
            scene.regions.push_back({.shape = part});
        }
        return run_dose(device(), problem_of(scene), in_full() ? 1e7 : 2e5);
    };
    const Figure whole = deposit_in(dose_in({ball}), "water").gy_per_history();
    const DoseResult halves = dose_in({one, other});
    EXPECT_TRUE(agree(deposit_in(halves, "water").gy_per_history(), whole));
    for (const RegionDose& half : halves.regions) {
        EXPECT_TRUE(agree(half.bins[0].deposit.gy_per_history(), whole));
    }
}

TEST_P(PhotonWorld, AColumnWithMirrorsAtItsSidesIsAnEndlessSlab) {
    const auto depth_dose = [this](double width_mm, std::vector<std::string> mirrors,
                                   std::int64_t seed) {
        const Shape slab = box({width_mm, width_mm, 60}, {0, 0, 30});
        const Scene scene{.run = {.seed = seed},
                          .world = {"water", true, slab, std::move(mirrors)},
                          .grid = {.voxel_mm = {width_mm}},
                          .sources = {pencil_source(60)}, // from outside, through an open face
                          .regions = {{.shape = slab, .bins = 3}}};
        return run_dose(device(), problem_of(scene), in_full() ? 4e6 : 4e4).regions[0].bins;
    };
    const std::vector<RegionBin> column = depth_dose(8, {"side"}, 1);
    const std::vector<RegionBin> slab = depth_dose(2000, {}, 2);
    for (int bin = 0; bin < 3; ++bin) {
        EXPECT_TRUE(agree(column[bin].deposit.kev, slab[bin].deposit.kev));
    }
}

TEST_P(PhotonWorld, ABeamThatIsTrappedBetweenMirrorsIsRefused) {
    const Scene scene{.world = {"vacuum", true, box(DVec3{100}), {"all"}},
                      .sources = {pencil_source(60)}};
    const transport::TransportSetup setup(device(), problem_of(scene));
    EXPECT_THAT([&] { transport::record_tracks(device(), setup.view(), 1, 10); },
                refuses_with("mirrors in a row"));
}

TEST_P(PhotonWorld, NestedLatticesScoreAsTheObjectsThatTheyStandFor) {
    NestedBeads beads = nested_beads(LatticeType::hexagonal);
    const auto run = [this](Scene scene, std::int64_t seed) {
        scene.run = {.seed = seed, .estimator = Estimator::track};
        scene.grid = {{20}, DVec3{0}, DVec3{40}};
        scene.sources = {point_source(50, {1, 2, 3})};
        return run_dose(device(), problem_of(scene), in_full() ? 1e7 : 1e5);
    };
    const DoseResult nested = run(beads.lattices, 1);
    const DoseResult listed = run(beads.objects, 2);
    ASSERT_EQ(nested.materials.size(), 3U);
    for (const MaterialDose& material : nested.materials) {
        EXPECT_TRUE(agree(material.deposit.gy_per_history(),
                          deposit_in(listed, material.name).gy_per_history(), 2e-3));
    }
    for (std::size_t voxel = 0; voxel < 8; ++voxel) {
        EXPECT_TRUE(agree({nested.dose().mean.read(voxel), nested.dose().sigma.read(voxel)},
                          {listed.dose().mean.read(voxel), listed.dose().sigma.read(voxel)}, 3e-3));
    }
}

TEST_P(PhotonWorld, ManyRegionsScoreWhatEachWouldAlone) {
    Scene scene{.world = {"water", true, sphere(60)},
                .grid = {.voxel_mm = {60}},
                .sources = {point_source(60)}};
    for (const Object& object : random_scene(1, 30, 3, 30).objects) {
        scene.regions.push_back({.shape = object.shape, .bins = 2});
    }
    const DoseResult together = run_dose(device(), problem_of(scene), 2e4);
    for (const std::size_t i : {0, 13, 29}) {
        Scene alone = scene;
        alone.regions = {scene.regions[i]};
        const double expected =
            run_dose(device(), problem_of(alone), 2e4).regions[0].bins[1].deposit.kev.value;
        EXPECT_GT(expected, 0);
        EXPECT_NEAR(together.regions[i].bins[1].deposit.kev.value / expected, 1, 2e-3);
    }
}

TEST_P(PhotonWorld, AThinMeshEmitsEvenlyFromAllOfItself) {
    // Walls of 2 and 6 µm round a 2 mm cube. Each region holds one wall, and a photon of 1 keV goes
    // under a micrometre in the gold that fills all.
    const Shape coat = BoxMesh()
                           .add(DVec3{2}, DVec3{0}, 1)
                           .add({1.992, 1.996, 1.996}, {0.002, 0, 0}, 1, true)
                           .shape();
    const Scene scene{.world = {"Au", true, box(DVec3{4})},
                      .grid = {.voxel_mm = {4}},
                      .sources = {{.type = SourceType::volume, .shape = coat, .energy_kev = 1}},
                      .regions = {{.shape = box({0.2, 1, 1}, {-1, 0, 0})},
                                  {.shape = box({0.2, 1, 1}, {1, 0, 0})},
                                  {.shape = box({1, 1, 0.2}, {0.3, 0.3, 1})},
                                  {.shape = box(DVec3{1.9})}}};
    const DoseResult result = run_dose(device(), problem_of(scene), 2e5);
    const double volume_mm3 = 8 - 1.992 * 1.996 * 1.996;
    for (const auto& [region, wall_mm] : {std::pair{0, 0.006}, {1, 0.002}, {2, 0.002}}) {
        EXPECT_TRUE(agree(result.regions[region].bins[0].deposit.kev, {wall_mm / volume_mm3}, 3e-3))
            << region;
    }
    EXPECT_EQ(result.regions[3].bins[0].deposit.kev.value, 0);
}

/// Sums what stays, and what escapes.
struct EnergyBalance : transport::Observer {
    TallyWriter tally;

    void flew(const Particle& particle, const transport::Flight& flight, Lane& lane) const {
        if (flight.escapes()) {
            tally.add(1, particle.energy_kev, flight.spare.x, lane);
        }
    }
    void deposited(const Particle& /*particle*/, const transport::Flight& flight, float kev,
                   Lane& lane) const {
        tally.add(0, kev, flight.spare.x, lane);
    }
};

TEST(ParticleStack, OneThatIsFullLosesNoEnergy) {
    const transport::TransportSetup setup({}, problem_of({.world = {"vacuum"},
                                                          .objects = {{{}, "Pb", sphere(8)}},
                                                          .sources = {point_source(10000)}}));
    const auto balance = [&setup]<int StackSize>() {
        Tally tally({}, 2);
        tally.reset(10000);
        launch(
            {}, 20000,
            transport::Transport<EnergyBalance, StackSize>{setup.view(), {{}, tally.writer()}, 0});
        tally.close_block(20000);
        return tally.figures();
    };
    const std::vector<Figure> roomy = balance.operator()<1>();
    const std::vector<Figure> full = balance.operator()<0>();
    EXPECT_NEAR(roomy[0].value + roomy[1].value, 10000, 0.01);
    EXPECT_NEAR(full[0].value + full[1].value, 10000, 0.01);
    EXPECT_GT(full[0].value, roomy[0].value); // the second annihilation photons stay
}

} // namespace
} // namespace kerma::test
