#include "compute/core/units.h"
#include "compute/geometry/mass.h"
#include "tests/problems/problems.h"

#include <gtest/gtest.h>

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
