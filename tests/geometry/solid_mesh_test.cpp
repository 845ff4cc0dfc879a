#include "compute/core/random.h"
#include "compute/core/sampling.h"
#include "compute/geometry/mass.h"
#include "compute/geometry/solid_mesh.h"
#include "tests/geometry/box_mesh.h"
#include "tests/problems/problems.h"
#include "tests/support/devices.h"
#include "tests/support/figures.h"

namespace kerma::test {
namespace {

TEST(SolidMesh, IsScaledAndTurnedAboutItsOriginAndThenMoved) {
    const Shape placed =
        BoxMesh()
            .add({1, 2, 3}, {4, 0, 0})
            .shape({.rotate_deg = {0, 0, 90}, .scale = 10, .translate_mm = {1, 2, 3}});
    const Solid mesh = make_solid(placed); // it points into the shape
    const Solid exact = make_solid(box({20, 10, 30}, {1, 42, 3}));
    for (int i = 0; i < 5000; ++i) {
        Random random(1, i);
        const Vec4 u = random.draw();
        const Ray ray{exact.center + 40.0F * (Vec3(random.draw()) - 0.5F), isotropic(u.x, u.y)};
        ASSERT_NEAR(length_inside(mesh, ray), length_inside(exact, ray), 2e-3) << i;
        ASSERT_EQ(contains(mesh, ray.origin), contains(exact, ray.origin)) << i;
    }
}

TEST(SolidMesh, NoRaySlipsThroughAnEdgeOrAVertex) {
    const Shape cube = BoxMesh().add(DVec3{8}, DVec3{0}).shape();
    const Solid mesh = make_solid(cube);
    const Solid exact = make_solid(box(DVec3{8}));
    const Grid points = Grid::centered(IVec3{7}, DVec3{1}, DVec3{0});
    const Grid ways = Grid::centered(IVec3{5}, DVec3{1}, DVec3{0});
    for (std::size_t p = 0; p < points.voxel_count(); ++p) {
        for (std::size_t w = 0; w < ways.voxel_count() / 2; ++w) {
            const Vec3 way = ways.to_patient(ways.voxel(w));
            const Ray ray{Vec3(points.to_patient(points.voxel(p))) - 16.0F * way,
                          glm::normalize(way)};
            ASSERT_NEAR(length_inside(mesh, ray), length_inside(exact, ray), 1e-4) << p << ' ' << w;
        }
    }
}

TEST(SolidMesh, PartsMayOverlapTouchOrBeHollowAndFacesMayPointAnyWay) {
    const auto volume = [](const BoxMesh& mesh) { return volume_mm3(make_solid(mesh.shape())); };
    const auto cube = [](bool inward = false) {
        return BoxMesh().add(DVec3{10}, DVec3{0}, 4, inward);
    };
    EXPECT_NEAR(volume(cube().add(DVec3{10}, {4, 0, 0})), 1400, 2);
    EXPECT_NEAR(volume(cube().add(DVec3{10}, {10, 0, 0})), 2000, 2);
    EXPECT_NEAR(volume(cube().add(DVec3{6}, DVec3{1}, 4, true)), 784, 2);
    EXPECT_NEAR(volume(cube(true)), 1000, 2);
    BoxMesh mixed = cube().add(DVec3{6}, DVec3{1}, 4, true);
    for (std::size_t i = 0; i < mixed.triangles.size(); i += 3) {
        std::swap(mixed.triangles[i].x, mixed.triangles[i].y);
    }
    EXPECT_NEAR(volume(mixed), 784, 2);
}

/// Asked as the navigator asks, for stretches that may end anywhere.
double length_in_strides(const Solid& mesh, const Ray& ray) {
    double sum = 0;
    for (Span span{0, 0}; !(span = cross(mesh, ray, span.end, Reach::any)).empty();) {
        sum += span.end - span.begin;
    }
    return sum;
}

TEST(SolidMesh, StridesThroughClearCellsMissNoMatter) {
    // A hollow cube, a block that pierces its wall, and a foil that is thinner than a cell.
    const Shape placed = BoxMesh()
                             .add(DVec3{40}, DVec3{0}, 12)
                             .add(DVec3{16}, {-8, 0, 0}, 6, true)
                             .add({30, 10, 10}, {20, 3, 3}, 6)
                             .add({40, 40, 0.01}, {0, 0, 31}, 6)
                             .shape({.scale = 3});
    const Solid mesh = make_solid(placed);
    ASSERT_NE(mesh.mesh.clearances, nullptr);
    const std::array<std::pair<Solid, int>, 4> exact{
        {{make_solid(box(DVec3{120})), 1},
         {make_solid(box(DVec3{48}, {-24, 0, 0})), -1},
         {make_solid(box({45, 30, 30}, {82.5, 9, 9})), 1},
         {make_solid(box({120, 120, 0.03}, {0, 0, 93})), 1}}};
    for (int i = 0; i < 20000; ++i) {
        Random random(2, i);
        const Vec4 u = random.draw();
        Ray ray{250.0F * (Vec3(random.draw()) - 0.5F), isotropic(u.x, u.y)};
        if (i % 4 == 0) {
            ray.direction = Mat3{u.z < 0.5F ? 1.0F : -1.0F}[i % 3];
        }
        ray.origin -= i % 5 == 0 ? 1000.0F * ray.direction : Vec3{0};
        double expected = 0;
        int within = 0;
        for (const auto& [solid, sign] : exact) {
            expected += sign * length_inside(solid, ray);
            within += contains(solid, ray.origin) ? sign : 0;
        }
        ASSERT_NEAR(length_in_strides(mesh, ray), expected, 1e-2) << i;
        ASSERT_NEAR(length_in_strides(mesh, ray), length_inside(mesh, ray), 1e-4) << i;
        ASSERT_EQ(contains(mesh, ray.origin), within > 0) << i;
    }
}

TEST(SolidMesh, PointsRightBesideARoundSurfaceAreOnTheSideThatARayFinds) {
    BoxMesh ball;
    for (DVec3& vertex : ball.add(DVec3{2}, DVec3{0}, 20).vertices) {
        vertex = glm::normalize(vertex) * (50 + 3 * std::sin(7 * vertex.x + 5 * vertex.y));
    }
    const Shape placed = ball.shape();
    const Solid mesh = make_solid(placed);
    for (int i = 0; i < 20000; ++i) {
        const Vec4 u = Random(3, i).draw();
        const Ray ray{Vec3{0}, isotropic(u.x, u.y)};
        const double beyond_mm = std::pow(10.0, 3.5 * u.z - 3) * (u.w < 0.5F ? -1 : 1);
        ASSERT_EQ(contains(mesh, ray.at(cross(mesh, ray, 0).end + beyond_mm)), beyond_mm < 0) << i;
    }
}

KERMA_DEVICE_SUITE(MeshShape);

TEST_P(MeshShape, OneThatIsSampledAtPointsScoresAsItsBoxAmongOtherBodies) {
    const Shape exact = {.rotate_deg = {0, 0, 30}, .size_mm = {80, 60, 70}};
    const Shape mesh = BoxMesh().add(exact.size_mm, DVec3{0}, 10).shape({.rotate_deg = {0, 0, 30}});
    ASSERT_TRUE(mesh.surface->is_bulky());
    // At 12 keV bone is too dense for points, so those photons seek the surfaces.
    for (const auto& [estimator, kev] : {std::pair{Estimator::track, 50.0},
                                         {Estimator::collision, 50.0},
                                         {Estimator::track, 12.0}}) {
        const auto run = [&](const Shape& block, std::int64_t seed) {
            const Scene scene{
                .run = {.seed = seed, .estimator = estimator},
                .grid = {{40}, DVec3{0}, DVec3{120}},
                .objects = {{{}, "pmma", sphere(30, {-45, 0, 0})},
                            {{}, "water", block},
                            {{}, "bone", sphere(15, {20, -30, 0})}},
                .sources = {
                    {.position_mm = {0, -300, 0}, .field_mm = {130, 90}, .energy_kev = kev}}};
            return run_dose(device(), problem_of(scene), in_full() ? 2e7 : 2e5);
        };
        const DoseResult expected = run(exact, 1);
        const DoseResult found = run(mesh, 2);
        for (const MaterialDose& material : expected.materials) {
            EXPECT_TRUE(agree(deposit_in(found, material.name).kev, material.deposit.kev))
                << material.name << ' ' << kev;
        }
        const auto dose = [](const DoseResult& result, std::size_t voxel) {
            return Figure{result.dose().mean.read(voxel), result.dose().sigma.read(voxel)};
        };
        for (const std::size_t voxel : {10, 11, 12, 13}) {
            EXPECT_TRUE(agree(dose(found, voxel), dose(expected, voxel), 0.005))
                << voxel << ' ' << kev;
        }
    }
}

TEST_P(MeshShape, ScoresAsTheBoxThatItCopiesAsAnObjectARegionAndASource) {
    const auto run = [this](const Shape& block, const Shape& core, std::int64_t seed) {
        const Scene scene{
            .run = {.seed = seed},
            .grid = {{25}, DVec3{0}, DVec3{75}},
            .objects = {{{}, "water", block}},
            .sources = {{.type = SourceType::volume, .shape = core, .energy_kev = 40}},
            .regions = {{{}, block, 3}}};
        return run_dose(device(), problem_of(scene), in_full() ? 2e7 : 1e5);
    };
    const DoseResult exact = run(box({40, 50, 60}, {3, 2, 1}), box(DVec3{9}, {0, 0, 12}), 1);
    const DoseResult mesh = run(BoxMesh().add({40, 50, 60}, {3, 2, 1}).shape(),
                                BoxMesh().add(DVec3{9}, {0, 0, 12}).shape(), 2);
    EXPECT_TRUE(agree(mesh.deposited_kev, exact.deposited_kev));
    EXPECT_NEAR(deposit_in(mesh, "water").mass_g, 120, 0.12);
    for (int bin = 0; bin < 3; ++bin) {
        EXPECT_TRUE(agree(mesh.regions[0].bins[bin].deposit.gy_per_history(),
                          exact.regions[0].bins[bin].deposit.gy_per_history(), 2e-3));
    }
    const auto dose = [](const DoseResult& result, std::size_t voxel) {
        return Figure{result.dose().mean.read(voxel), result.dose().sigma.read(voxel)};
    };
    for (const std::size_t voxel : {13, 14, 16, 22}) {
        EXPECT_TRUE(agree(dose(mesh, voxel), dose(exact, voxel), 0.005)) << voxel;
    }
}

} // namespace
} // namespace kerma::test
