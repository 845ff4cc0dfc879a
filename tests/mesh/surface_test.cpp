#include "compute/core/units.h"
#include "compute/mesh/census.h"
#include "compute/mesh/surface.h"
#include "tests/mesh/shapes.h"
#include "tests/support/devices.h"
#include "tests/support/matchers.h"

#include <algorithm>
#include <random>

namespace kerma::test {
namespace {

KERMA_DEVICE_SUITE(Surface);

constexpr double ball_volume(double radius) {
    return 4 * pi / 3 * radius * radius * radius;
}

/// Checks what holds for every surface.
MeshCensus sound_census(const DeviceMesh& mesh) {
    const MeshCensus census = take_census(mesh);
    EXPECT_TRUE(census.closed());
    EXPECT_EQ(census.non_manifold_edges + census.misoriented_edges + census.degenerate_triangles,
              0);
    EXPECT_EQ(census.vertices, mesh.vertices.size());
    EXPECT_GT(census.volume, 0);
    return census;
}

Volume noise(const IVec3& size, unsigned levels) {
    Volume volume{Grid{size}};
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable
    volume.values.resize(volume.grid.voxel_count());
    std::ranges::generate(volume.values, [&] { return static_cast<float>(random() % levels); });
    return volume;
}

TEST_P(Surface, ABallLiesInItsPlaceOnATiltedOrMirroredGrid) {
    const DVec3 center{-30, 120, 900};
    for (const double hand : {1, -1}) {
        const DMat3 axes{{0.6, 0.8, 0}, {-0.8, 0.6, 0}, {0, 0, hand}};
        const Volume volume = sampled(Grid::centered({70, 45, 30}, {0.7, 1, 1.5}, center, axes),
                                      [&](const DVec3& at) { return -glm::distance(at, center); });
        const DeviceMesh mesh = iso_surface(device(), volume, -20);
        const MeshCensus census = sound_census(mesh);
        EXPECT_EQ(census.euler, 2);
        EXPECT_NEAR(census.volume / ball_volume(20), 1, 0.005);
        for (const DVec3& vertex : mesh.vertices.to_host()) { // a chord of 1.5 mm sags 0.014 mm
            ASSERT_NEAR(glm::distance(vertex, center), 20, 0.02);
        }
    }
}

TEST_P(Surface, NoiseWithTiesAndGapsGivesAClosedManifold) {
    for (const int width : {1, 30, 31, 32, 63}) { // about the ends of the lattice's words
        Volume volume = noise({width, 13, 12}, 4);
        volume.values[7] = std::nanf("");
        volume.values[40] = std::numeric_limits<float>::infinity();
        const DeviceMesh mesh = iso_surface(device(), volume, 2);
        EXPECT_TRUE(std::isfinite(sound_census(mesh).area));
    }
}

TEST_P(Surface, ItIsClosedAlongTheVolumesFacesAndTheCropBox) {
    const Volume full{Grid{IVec3{40}}, std::vector<float>(64'000, 1)};
    const MeshCensus whole = sound_census(iso_surface(device(), full, 1));
    EXPECT_EQ(whole.bounds.low, DVec3{-0.5});
    EXPECT_EQ(whole.bounds.high, DVec3{39.5});
    const MeshCensus cut = sound_census(
        iso_surface(device(), full, 1, {.crop = Bounds{{3.3, -9, 5.1}, {20.6, 30.2, 99}}}));
    EXPECT_LT(glm::distance(cut.bounds.low, DVec3{3.3, -0.5, 5.1}), 1e-9);
    EXPECT_LT(glm::distance(cut.bounds.high, DVec3{20.6, 30.2, 39.5}), 1e-9);
    EXPECT_EQ(iso_surface(device(), full, 2).triangles.size(), 0);
    EXPECT_EQ(
        iso_surface(device(), full, 1, {.crop = Bounds{DVec3{50}, DVec3{60}}}).triangles.size(), 0);
}

TEST_P(Surface, CavitiesAreFilledAndSmallPiecesDropped) {
    // A hollow ball with a pip in it, and a crumb beside it.
    const Volume volume =
        sampled(Grid::centered({70, 50, 50}, DVec3{1}, DVec3{0}), [](const DVec3& at) {
            const double r = glm::length(at);
            return std::max(
                {std::min(20 - r, r - 12), 6 - r, 5 - glm::distance(at, DVec3{28, 0, 0})});
        });
    const auto expect = [&](const SurfaceOptions& options, std::size_t shells, double mm3) {
        const MeshCensus census = sound_census(iso_surface(device(), volume, 0, options));
        EXPECT_EQ(census.pieces, shells);
        EXPECT_NEAR(census.volume / mm3, 1, 0.004);
    };
    expect({}, 4, ball_volume(20) - ball_volume(12) + ball_volume(6) + ball_volume(5));
    expect({.fill_cavities = true}, 2, ball_volume(20) + ball_volume(5));
    expect({.largest_piece = true}, 2, ball_volume(20) - ball_volume(12));
    expect({.fill_cavities = true, .largest_piece = true}, 1, ball_volume(20));

    for (const double level : {30, 50, 70}) {
        const DeviceMesh one = iso_surface(device(), noise({40, 20, 20}, 100), level,
                                           {.fill_cavities = true, .largest_piece = true});
        EXPECT_EQ(sound_census(one).pieces, 1);
    }
}

TEST_P(Surface, SmoothingTakesTheStepsOffALabelWithoutShrinkingIt) {
    const Volume label = sampled(Grid::centered({64, 64, 32}, {1, 1, 2}, DVec3{0}),
                                 [](const DVec3& at) { return glm::length(at) < 20 ? 1 : 0; });
    const double area = 4 * pi * 400;
    EXPECT_GT(sound_census(iso_surface(device(), label, 0.5)).area, 1.08 * area);
    const MeshCensus smooth = sound_census(iso_surface(device(), label, 0.5, {.smooth_mm = 3}));
    EXPECT_NEAR(smooth.area / area, 1, 0.01);
    EXPECT_NEAR(smooth.volume / ball_volume(20), 1, 0.01); // a plain Gaussian would take 7 %
}

TEST_P(Surface, AStructureKeepsItsVolumeNameAndColour) {
    std::vector<Slab> slabs;
    for (int z = 0; z < 30; z += 3) {
        slabs.push_back(
            {z + 0.0, z + 3.0, {{{0, 0}, {40, 0}}, {{40, 0}, {0, 30}}, {{0, 30}, {0, 0}}}});
    }
    const DeviceMesh mesh =
        structure_surface(device(), make_structure("wedge", {1, 2, 3}, DMat3{1}, slabs));
    const MeshCensus census = sound_census(mesh);
    EXPECT_NEAR(census.volume / 18'000, 1, 0.01);
    EXPECT_NEAR(census.bounds.low.z, 0, 0.01);
    EXPECT_NEAR(census.bounds.high.z, 30, 0.01);
    EXPECT_THAT(mesh.parts,
                testing::ElementsAre(MeshPart{"wedge", Colour{1, 2, 3}, census.triangles}));
}

TEST_P(Surface, TheLastVoxelsOfAWholeCtAreFound) {
    Volume ct{Grid{{512, 512, 100}}};
    ct.values.resize(ct.grid.voxel_count());
    ct.values[ct.grid.offset({509, 510, 98})] = 1000;
    const MeshCensus census = sound_census(iso_surface(device(), ct, 500, {.largest_piece = true}));
    EXPECT_EQ(census.triangles, 8);
    EXPECT_EQ(census.bounds.center(), DVec3(509, 510, 98));
}

TEST_P(Surface, BadOptionsAreRefused) {
    const auto making = [&](double level, const SurfaceOptions& options) {
        return [=, this] { iso_surface(device(), noise(IVec3{4}, 2), level, options); };
    };
    EXPECT_THAT(making(std::nan(""), {}), refuses_with("level"));
    EXPECT_THAT(making(1, {.smooth_mm = -1}), refuses_with("from 0 to 50 mm"));
    EXPECT_THAT(making(1, {.crop = Bounds{{0, 3, 0}, {1, 2, 1}}}),
                refuses_with("3 to 2 mm along y"));
}

} // namespace
} // namespace kerma::test
