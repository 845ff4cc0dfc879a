#include "compute/core/units.h"
#include "compute/geometry/mass.h"
#include "tests/geometry/box_mesh.h"
#include "tests/geometry/brute_force.h"
#include "tests/problems/problems.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace kerma::test {
namespace {

/// What the manual promises of every mass.
constexpr double promised = 0.005;

const Grid coarse = Grid::centered(IVec3{10}, DVec3{4}, DVec3{0});

/// Shapes of water at these densities, in vacuum unless the world is given one too.
BruteForce scene_of(const std::vector<std::pair<Shape, double>>& objects,
                    const Shape& world = box(DVec3{2000}), double world_g_cm3 = 0) {
    Scene scene{.world = {.material = world_g_cm3 > 0 ? "world" : "vacuum",
                          .has_shape = true,
                          .shape = world}};
    for (const auto& [shape, density] : objects) {
        const std::string name = std::to_string(scene.objects.size());
        scene.materials.push_back({name, density, {}, "H2O"});
        scene.objects.push_back({{name}, name, shape});
    }
    scene.materials.push_back({"world", world_g_cm3, {}, "H2O"});
    return BruteForce(scene);
}

double grid_mass_g(const Matter& matter, const Grid& grid) {
    const std::vector<float> densities = voxel_densities(matter, grid);
    return std::accumulate(densities.begin(), densities.end(), 0.0) * grid.voxel_volume_mm3() /
           1000;
}

std::vector<BinContent> bins_of(const Matter& matter, const Shape& shape, int bins) {
    return bin_contents(&matter, std::array{BinnedSolid{make_solid(shape), bins}}).front();
}

/// Within the promise, and four standard errors of the brute-force answer.
testing::AssertionResult is_within_promise(double found, const Figure& expected, double grain = 0) {
    if (std::abs(found - expected.value) <=
        promised * expected.value + 4 * expected.sigma + grain) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << found << " against " << expected.value << " ± " << expected.sigma;
}

TEST(Mass, AWorldThatHalvesABallHalvesItsMass) {
    constexpr double half_mm3 = 2 * pi / 3 * 15 * 15 * 15;
    const Shape ball = sphere(15, {1, 0, 0});
    const BruteForce cut = scene_of({{ball, 2}}, box(DVec3{100}, {51, 0, 0}));
    EXPECT_NEAR(visible_volumes(cut.matter())[1] / half_mm3, 1, 0.002);
    EXPECT_NEAR(bins_of(cut.matter(), ball, 1)[0].mass_g / (2e-3 * half_mm3), 1, 0.002);

    const std::vector<float> densities = voxel_densities(cut.matter(), coarse);
    EXPECT_EQ(densities[coarse.offset({4, 5, 5})], 0);
    EXPECT_NEAR(densities[coarse.offset({5, 5, 5})], 2 * 0.75, 1e-4);
    EXPECT_NEAR(densities[coarse.offset({6, 5, 5})], 2, 1e-4);
}

TEST(Mass, AFoilCountsInFullInEveryVoxelWhicheverWayItLies) {
    for (int axis = 0; axis < 3; ++axis) {
        DVec3 size{100};
        size[axis] = 0.1;
        const BruteForce foil = scene_of({{box(size, DVec3{1.3}), 10}});
        EXPECT_NEAR(voxel_densities(foil.matter(), coarse)[coarse.offset(IVec3{5})], 10 * 0.1 / 4,
                    1e-4);
        EXPECT_NEAR(grid_mass_g(foil.matter(), coarse), 10 * 0.1 * 40 * 40 / 1000, 1e-3);
    }
    const Shape tilted{.rotate_deg = {20, 30, 45}, .size_mm = {20, 25, 0.002}};
    EXPECT_NEAR(grid_mass_g(scene_of({{tilted, 10}}).matter(), coarse) / 0.01, 1, promised);
}

TEST(Mass, ASeedFarSmallerThanAVoxelIsFound) {
    for (const double radius : {0.4, 0.02}) {
        const Shape seed{.kind = ShapeKind::cylinder,
                         .center_mm = {1, 2, 3},
                         .rotate_deg = {30, 40, 0},
                         .radius_mm = radius,
                         .length_mm = 3};
        EXPECT_NEAR(grid_mass_g(scene_of({{seed, 19.3}}).matter(), coarse) /
                        (19.3e-3 * pi * radius * radius * 3),
                    1, promised);
    }
}

TEST(Mass, VoxelsThatABallOnlyGrazesAreWeighedToo) {
    constexpr double air = 0.0012;
    constexpr int columns = 150;
    // The pole pokes 0.01 mm through the middle of a voxel's floor, and touches none of its edges.
    const BruteForce ball = scene_of({{sphere(60, {0, 0, -50.99}), 1}}, box(DVec3{1000}), air);
    const Grid grid = Grid::centered({13, 13, 4}, DVec3{3}, {15, 12, 6});
    const std::vector<float> densities = voxel_densities(ball.matter(), grid);
    for (std::size_t i = 0; i < densities.size(); ++i) {
        const DVec3 center = grid.to_patient(grid.voxel(i));
        double filled = 0; // from the ball's height over each column
        for (int x = 0; x < columns; ++x) {
            for (int y = 0; y < columns; ++y) {
                const DVec3 at = center + 3.0 * ((DVec3{x, y, 0} + 0.5) / (1.0 * columns) - 0.5);
                const double top = std::sqrt(3600 - at.x * at.x - at.y * at.y) - 50.99;
                filled += std::clamp((top - center.z + 1.5) / 3, 0.0, 1.0) / (columns * columns);
            }
        }
        EXPECT_NEAR(densities[i] / std::lerp(air, 1.0, filled), 1, promised) << filled;
    }
}

TEST(Mass, AnObjectTakesThePlaceOfWhatItCovers) {
    const BruteForce both = scene_of({{box(DVec3{100}), 1}, {sphere(20, {50, 0, 0}), 2}});
    const double ball_cm3 = 4 * pi / 3 * 8;
    const std::vector<double> masses =
        material_masses(both.matter(), visible_volumes(both.matter()), {});
    EXPECT_NEAR(masses[1] / (1000 - ball_cm3 / 2), 1, 1e-3);
    EXPECT_NEAR(masses[2], 2 * ball_cm3, 1e-4);

    const auto shells = bins_of(both.matter(), sphere(40, {50, 0, 0}), 2);
    EXPECT_NEAR(shells[0].mass_g, 2 * ball_cm3, 1e-3);
    EXPECT_NEAR(shells[1].mass_g, 7 * ball_cm3 / 2, 0.2);
    EXPECT_NEAR(shells[1].volume_mm3, 7000 * ball_cm3, 0.1);
}

TEST(Mass, WhatALargeLaterBodyLeavesOfASmallOneIsKnownHoweverLittle) {
    for (const double radius : {1.5, 10.0}) {
        for (const double height : {1.5, 0.1, 0.01}) {
            const BruteForce dome = scene_of(
                {{sphere(radius, {7, 11, 150 + height - radius}), 19}, {box(DVec3{300}), 1}});
            EXPECT_NEAR(visible_volumes(dome.matter())[1] /
                            (pi * height * height * (radius - height / 3)),
                        1, promised)
                << radius << ' ' << height;
        }
    }
    const BruteForce shell = scene_of({{sphere(50), 1}, {sphere(49.98), 2}});
    EXPECT_NEAR(visible_volumes(shell.matter())[1] / (4 * pi * 49.99 * 49.99 * 0.02), 1, promised);
    EXPECT_EQ(visible_volumes(scene_of({{sphere(3), 19}, {sphere(3.01), 1}}).matter())[1], 0);
}

std::shared_ptr<const Phantom> water_then_aluminium() {
    return voxel_cube(20, 1.5, {find_material("water"), find_material("Al")},
                      [](const DVec3& p) { return p.x > 3 ? 1 : 0; });
}

TEST(Mass, AGridThatCutsThePhantomsVoxelsKeepsItsMass) {
    const Matter matter({.world = {"vacuum"}}, water_then_aluminium(), box(DVec3{100}));
    EXPECT_NEAR(voxel_densities(matter, coarse)[coarse.offset(IVec3{5})], 0.75 + 0.25 * 2.7, 1e-3);
    EXPECT_NEAR(grid_mass_g(matter, coarse), 0.9 * (18 + 12 * 2.7), 0.02);
}

TEST(Mass, AnObjectHidesJustThePhantomsMatterBeneathIt) {
    const auto phantom = water_then_aluminium();
    const double aluminium = phantom->media[1].density_g_cm3;
    const Shape bubble = sphere(6, {3, 1, -1}); // half in each
    const Matter matter({.world = {"vacuum"}, .objects = {{{}, "vacuum", bubble}}}, phantom,
                        box(DVec3{100}));
    const double half_cm3 = 2 * pi / 3 * 0.216;
    const std::vector<double> masses = phantom_masses(matter).seen_g;
    EXPECT_NEAR(masses[0], 0.9 * 18 - half_cm3, promised * half_cm3);
    EXPECT_NEAR(masses[1] / aluminium, 0.9 * 12 - half_cm3, promised * half_cm3);

    const auto density = [&](const DVec3& p) {
        return holds(bubble, p) || largest(glm::abs(p)) > 15 ? 0 : p.x > 3 ? aluminium : 1;
    };
    const std::vector<float> densities = voxel_densities(matter, coarse);
    for (const IVec3 voxel : {IVec3{5, 6, 5}, {5, 3, 4}, {5, 5, 3}, {6, 6, 5}, {5, 8, 5}}) {
        EXPECT_TRUE(
            is_within_promise(densities[coarse.offset(voxel)] * 64,
                              integral_over(box(DVec3{4}, coarse.to_patient(voxel)), 50, density)));
    }
    const Shape slant{.center_mm = {4, 4, 4}, .rotate_deg = {10, 20, 30}, .size_mm = {30, 9, 14}};
    EXPECT_TRUE(is_within_promise(bins_of(matter, slant, 1)[0].mass_g * 1000,
                                  integral_over(slant, 60, density)));
}

TEST(Mass, AMeshWeighsWhatTheSameExactShapesDoInEveryVoxel) {
    const Shape turned{.rotate_deg = {20, 30, 45}};
    const auto exact = [&](const DVec3& size, const DVec3& center) {
        return Shape{
            .center_mm = turned.axes() * center, .rotate_deg = turned.rotate_deg, .size_mm = size};
    };
    const auto expect_alike = [](const BruteForce& mesh, const BruteForce& boxes,
                                 double volume_mm3) {
        const std::vector<float> found = voxel_densities(mesh.matter(), coarse);
        const std::vector<float> expected = voxel_densities(boxes.matter(), coarse);
        for (std::size_t i = 0; i < found.size(); ++i) {
            ASSERT_NEAR(found[i] / expected[i], 1, promised) << i << ' ' << expected[i];
        }
        EXPECT_NEAR(visible_volumes(mesh.matter())[1] / volume_mm3, 1, 0.002);
    };
    const Shape world = box(DVec3{200});
    const Shape hollow =
        BoxMesh().add(DVec3{20}, DVec3{0}).add(DVec3{12}, DVec3{1}, 3, true).shape(turned);
    expect_alike(scene_of({{hollow, 2}}, world, 1e-3),
                 scene_of({{exact(DVec3{20}, DVec3{0}), 2}, {exact(DVec3{12}, DVec3{1}), 1e-3}},
                          world, 1e-3),
                 8000 - 1728);
    const Shape crossed =
        BoxMesh().add({20, 9, 9}, DVec3{0}).add({5, 25, 5}, DVec3{1}).shape(turned);
    expect_alike(
        scene_of({{crossed, 2}}, world, 1e-3),
        scene_of({{exact({20, 9, 9}, DVec3{0}), 2}, {exact({5, 25, 5}, DVec3{1}), 2}}, world, 1e-3),
        1620 + 25 * 16);
}

/// Run it with more seeds after a change to the cubature. The bodies of a negative seed are cut.
class RandomBodies : public testing::TestWithParam<int> {
protected:
    const Scene whole = random_scene(std::abs(GetParam()), GetParam() % 2 == 0 ? 7 : 14, 1.5, 40);
    const BruteForce answer{GetParam() < 0 ? with_random_cuts(whole) : whole};

    double density(const DVec3& point) const { return answer.density_at(point); }
};

INSTANTIATE_TEST_SUITE_P(, RandomBodies, testing::Range(1, 5));
INSTANTIATE_TEST_SUITE_P(Cut, RandomBodies, testing::Range(-4, 0));

TEST_P(RandomBodies, EachHasTheVolumeThatBruteForceFinds) {
    const std::vector<double> volumes = visible_volumes(answer.matter());
    const std::vector<Object>& objects = answer.scene().objects;
    for (int i = 0; i <= std::ssize(objects); ++i) {
        const bool is_world = i == std::ssize(objects);
        const Shape& shape = is_world ? answer.scene().world.shape : objects[i].shape;
        const Figure expected = integral_over(
            shape, 40, [&](const DVec3& point) { return answer.object_at(point) == i ? 1 : 0; });
        EXPECT_TRUE(is_within_promise(volumes[is_world ? 0 : i + 1], expected,
                                      2 * product(shape.extent_mm()) / 64000))
            << i;
    }
}

TEST_P(RandomBodies, CutVoxelsAndBinsHaveTheMassesThatBruteForceFinds) {
    const Grid grid = Grid::centered(IVec3{12}, {4, 5, 4.5}, {0.3, 0.1, 0.2});
    const std::vector<float> densities = voxel_densities(answer.matter(), grid);
    int compared = 0;
    for (std::size_t i = 0; i < densities.size() && compared < 25; i += 7) {
        const Shape voxel = box(grid.spacing_mm, grid.to_patient(grid.voxel(i)));
        const auto at = [this](const DVec3& point) { return density(point); };
        if (const Figure rough = integral_over(voxel, 4, at);
            rough.sigma > 0.01 * grid.voxel_volume_mm3()) {
            EXPECT_TRUE(is_within_promise(densities[i] * grid.voxel_volume_mm3(),
                                          integral_over(voxel, 32, at)))
                << i;
            ++compared;
        }
    }
    EXPECT_GE(compared, 5);

    const Shape rod{
        .kind = ShapeKind::cylinder, .rotate_deg = {50, 10, 0}, .radius_mm = 15, .length_mm = 60};
    for (const Shape& region : {sphere(30, {2, 0, -3}), rod}) {
        const std::vector<BinContent> bins = bins_of(answer.matter(), region, 3);
        const DMat3 axes = region.axes();
        for (int bin = 0; bin < 3; ++bin) {
            const Figure expected = integral_over(region, 50, [&](const DVec3& point) {
                const DVec3 own = (point - region.center_mm) * axes;
                const bool round = region.kind == ShapeKind::sphere;
                const bool inside = round || std::hypot(own.x, own.y) < 15;
                const double place = round ? glm::length(own) / 10 : own.z / 20 + 1.5;
                return inside && std::floor(place) == bin ? density(point) : 0;
            });
            EXPECT_TRUE(is_within_promise(bins[bin].mass_g * 1000, expected)) << bin;
        }
    }
}

TEST_P(RandomBodies, TheVoxelsAddUpToTheBodies) {
    const std::vector<double> masses =
        material_masses(answer.matter(), visible_volumes(answer.matter()), {});
    EXPECT_NEAR(grid_mass_g(answer.matter(), Grid::centered(IVec3{16}, DVec3{4}, DVec3{0})) /
                    std::accumulate(masses.begin(), masses.end(), 0.0),
                1, 1e-3);
}

TEST(Mass, WeighingStopsWhenItIsCancelled) {
    const BruteForce many(random_scene(1, 200, 1, 10));
    int reports = 0;
    std::stop_source stop;
    const Progress progress{stop.get_token(), [&](double) {
                                if (++reports == 3) {
                                    stop.request_stop();
                                }
                            }};
    EXPECT_THROW(voxel_densities(many.matter(), coarse, progress), Cancelled); // one tile
    EXPECT_EQ(reports, 3);
    EXPECT_THROW(visible_volumes(many.matter(), progress), Cancelled);
}

} // namespace
} // namespace kerma::test
