#include "compute/core/units.h"
#include "compute/geometry/mass.h"
#include "compute/geometry/world_cut.h"
#include "tests/problems/problems.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace kerma::test {
namespace {

double grid_mass_g(const std::vector<Body>& bodies, const Grid& grid) {
    const std::vector<float> densities =
        voxel_densities({bodies.data(), static_cast<int>(bodies.size())}, grid, nullptr);
    return std::accumulate(densities.begin(), densities.end(), 0.0) * grid.voxel_volume_mm3() /
           1000;
}

const Grid coarse = Grid::centered(IVec3{10}, DVec3{4}, DVec3{0});

TEST(Mass, AWorldThatHalvesABallHalvesItsMass) {
    constexpr double half_g = 2 * 2 * pi / 3 * 1.5 * 1.5 * 1.5;
    const std::vector<Body> bodies{{make_solid(box(DVec3{100}, {51, 0, 0})), {0, 0}},
                                   {make_solid(sphere(15, {1, 0, 0})), {1, 2}}};
    const Navigator matter{bodies.data(), 2};
    std::vector<double> masses = material_masses(matter, {0, 0});
    cut_to_world(matter, masses);
    EXPECT_NEAR(masses[1] / half_g, 1, 0.002);
    EXPECT_NEAR(bin_contents(matter, {bodies[1].solid}, Reach::world)[0].mass_g / half_g, 1, 0.002);

    std::vector<float> densities = voxel_densities(matter, coarse, nullptr);
    cut_to_world(matter, coarse, densities);
    EXPECT_EQ(densities[coarse.offset({4, 5, 5})], 0);
    EXPECT_NEAR(densities[coarse.offset({5, 5, 5})], 2 * 0.75, 1e-4);
    EXPECT_NEAR(densities[coarse.offset({6, 5, 5})], 2, 1e-4);
}

TEST(Mass, AFoilCountsInFullInEveryVoxelWhicheverWayItLies) {
    for (int axis = 0; axis < 3; ++axis) {
        DVec3 size{100};
        size[axis] = 0.1;
        const std::vector<Body> foil{{make_solid(box(size, DVec3{1.3})), {0, 10}}};
        const std::vector<float> densities = voxel_densities({foil.data(), 1}, coarse, nullptr);
        EXPECT_NEAR(densities[coarse.offset(IVec3{5})], 10 * 0.1 / 4, 1e-4);
        EXPECT_NEAR(grid_mass_g(foil, coarse), 10 * 0.1 * 40 * 40 / 1000, 1e-3);
    }
}

TEST(Mass, ASeedFarSmallerThanAVoxelIsFound) {
    const Shape seed{.kind = ShapeKind::cylinder,
                     .center_mm = {1, 2, 3},
                     .rotate_deg = {30, 40, 0},
                     .radius_mm = 0.4,
                     .length_mm = 3};
    EXPECT_NEAR(grid_mass_g({{make_solid(seed), {0, 19.3F}}}, coarse) / (19.3e-3 * pi * 0.16 * 3),
                1, 0.01);
}

TEST(Mass, VoxelsThatABallOnlyGrazesAreWeighedToo) {
    constexpr double air = 0.0012;
    const std::vector<Body> bodies{{make_solid(box(DVec3{1000})), {0, air}},
                                   {make_solid(sphere(60, {0, 0, -50})), {1, 1}}};
    const Grid grid = Grid::centered({20, 20, 8}, DVec3{2}, {11, 13, 0});
    const std::vector<float> densities = voxel_densities({bodies.data(), 2}, grid, nullptr);
    for (std::size_t i = 0; i < densities.size(); ++i) {
        const DVec3 center = grid.to_patient(grid.voxel(i));
        double filled = 0; // from the ball's height over 40 × 40 columns
        for (int x = 0; x < 40; ++x) {
            for (int y = 0; y < 40; ++y) {
                const double out =
                    std::hypot(center.x + (x - 19.5) / 20, center.y + (y - 19.5) / 20);
                const double top = std::sqrt(std::max(3600 - out * out, 0.0)) - 50;
                filled += std::clamp((top - center.z + 1) / 2, 0.0, 1.0) / 1600;
            }
        }
        EXPECT_NEAR(densities[i] / std::lerp(air, 1.0, filled), 1, 0.1) << filled;
    }
}

TEST(Mass, AnObjectTakesThePlaceOfWhatItCovers) {
    const std::vector<Body> bodies{{make_solid(box(DVec3{100})), {0, 1}},
                                   {make_solid(sphere(20, {50, 0, 0})), {1, 2}}};
    const double ball_cm3 = 4 * pi / 3 * 8;
    const std::vector<double> masses = material_masses({bodies.data(), 2}, {0, 0});
    EXPECT_NEAR(masses[0], 1000 - ball_cm3 / 2, 0.02);
    EXPECT_NEAR(masses[1], 2 * ball_cm3, 1e-4);

    const auto shells = bin_contents({bodies.data(), 2}, {make_solid(sphere(40, {50, 0, 0})), 2});
    EXPECT_NEAR(shells[0].mass_g, 2 * ball_cm3, 1e-3);
    EXPECT_NEAR(shells[1].mass_g, 7 * ball_cm3 / 2, 0.2);
    EXPECT_NEAR(shells[1].volume_mm3, 7000 * ball_cm3, 0.1);
}

TEST(Mass, AGridThatCutsThePhantomsVoxelsKeepsItsMass) {
    const auto phantom = voxel_cube(20, 1.5, {find_material("water"), find_material("Al")},
                                    [](const DVec3& p) { return p.x > 3 ? 1 : 0; });
    const Body body{make_solid(phantom->grid), {}, true};
    const Navigator matter{&body, 1, VoxelFrame(phantom->grid), phantom->voxels.data(),
                           phantom->media.data()};
    const std::vector<float> densities = voxel_densities(matter, coarse, phantom.get());
    EXPECT_NEAR(densities[coarse.offset(IVec3{5})], 0.75 + 0.25 * 2.7, 1e-3);
    EXPECT_NEAR(std::accumulate(densities.begin(), densities.end(), 0.0) * 0.064,
                0.9 * (18 + 12 * 2.7), 0.02);
}

} // namespace
} // namespace kerma::test
