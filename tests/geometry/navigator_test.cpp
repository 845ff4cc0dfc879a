#include "compute/core/random.h"
#include "compute/core/sampling.h"
#include "compute/geometry/mass.h"
#include "tests/geometry/brute_force.h"
#include "tests/problems/lattices.h"
#include "tests/problems/problems.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace kerma::test {
namespace {

/// From anywhere in a cube round the origin, and through the middle half of it.
Ray random_ray(int index, float side_mm) {
    Random random(7, index);
    const Vec3 start = side_mm * (Vec3(random.draw()) - 0.5F);
    return {start, glm::normalize(side_mm / 2 * (Vec3(random.draw()) - 0.5F) - start)};
}

/// Density times length, g/cm³ mm.
double thickness_along(const Navigator& matter, const Ray& ray, const Span& range) {
    double sum = 0;
    matter.walk(ray, range, {}, [&sum](const Span& span, const Body& body) {
        sum += body.medium.density_g_cm3 * (span.end - span.begin);
    });
    return sum;
}

TEST(Navigator, LaterBodiesLieOverEarlierOnes) {
    const Matter matter({.world = {"vacuum"},
                         .objects = {{{}, "water", box(DVec3{100})},
                                     {{}, "water", sphere(10, {0, 0, 50})},
                                     {{}, "water", box({5, 5, 2}, {0, 0, 44})}}},
                        nullptr, box(DVec3{1000}));
    std::vector<std::array<double, 3>> found;
    matter.navigator().walk({{0, 0, -100}, {0, 0, 1}}, {0, far_away_mm}, {},
                            [&](const Span& span, const Body& body) {
                                found.push_back({static_cast<double>(&body - matter.bodies.data()),
                                                 span.begin, span.end});
                            });
    EXPECT_EQ(found, (std::vector<std::array<double, 3>>{
                         {1, 50, 140}, {2, 140, 143}, {3, 143, 145}, {2, 145, 160}}));
}

TEST(Navigator, FindsAlongAnyRayWhatBruteForceFinds) {
    // With and without a hierarchy. A step across a surface is wrong by at most its own length.
    for (const auto& [objects, cut] :
         {std::pair{6, false}, {40, false}, {150, false}, {6, true}, {40, true}}) {
        const Scene whole = random_scene(objects, objects, 1, objects > 100 ? 12 : 40);
        const BruteForce answer(cut ? with_random_cuts(whole) : whole);
        const Navigator matter = answer.matter().navigator();
        ASSERT_EQ(matter.hierarchy.size > 0, objects > 6);
        for (int i = 0; i < 40; ++i) {
            constexpr double step = 0.02;
            const Ray ray = random_ray(i, 80);
            double expected = 0;
            double doubt = 0.01; // for a sliver between two points
            double before = 0;
            for (int k = 0; k < 4000; ++k) {
                const double density = answer.density_at(DVec3(ray.origin) +
                                                         DVec3(ray.direction) * ((k + 0.5) * step));
                expected += density * step;
                doubt += std::abs(density - std::exchange(before, density)) * step;
            }
            EXPECT_NEAR(thickness_along(matter, ray, {0, 80}), expected, doubt)
                << objects << ' ' << cut << ' ' << i;
            const int object = answer.object_at(ray.origin);
            EXPECT_EQ(matter.at_point(ray.origin).layer, object == objects ? 0
                                                         : object < 0      ? -1
                                                                           : object + 1);
        }
    }
}

TEST(Navigator, AHierarchyOrALimitChangesNoLength) {
    const BruteForce scene(random_scene(3, 500, 0.3, 30));
    const Navigator matter = scene.matter().navigator();
    Navigator in_turn = matter;
    in_turn.hierarchy = {};
    for (int i = 0; i < 300; ++i) {
        const Ray ray = random_ray(i, i % 2 == 0 ? 60 : 100);
        const double whole = thickness_along(in_turn, ray, {0, far_away_mm});
        EXPECT_NEAR(thickness_along(matter, ray, {0, far_away_mm}), whole, 1e-9);
        double in_parts = 0;
        for (int part = 0; part < 50; ++part) {
            in_parts += thickness_along(matter, ray, {3.0 * part, 3.0 * (part + 1)});
        }
        EXPECT_NEAR(in_parts, whole, 1e-9);
    }
}

TEST(Navigator, ARayAlongASharedFaceMeetsMatterHoweverTheBodiesAreTurned) {
    for (const double angle : {0.0, 30.0, 45.0, 90.0}) {
        for (const DVec3 turn : {DVec3{0}, {0, 0, 180}, {180, 0, 0}, {0, 180, 0}}) {
            const Shape whole{.rotate_deg = {angle, angle / 2, angle}};
            const DMat3 axes = whole.axes();
            const DVec3 middle{10.1, 20.2, 30.3};
            const auto half = [&](double side, const DVec3& own_turn) {
                return Object{
                    {},
                    "water",
                    {.center_mm = middle + axes[0] * (25.3 * side),
                     .rotate_deg = rotation_degrees(axes * Shape{.rotate_deg = own_turn}.axes()),
                     .size_mm = {50.6, 100, 100}}};
            };
            const Matter matter(
                {.world = {"vacuum"}, .objects = {half(-1, DVec3{0}), half(1, turn)}}, nullptr,
                box(DVec3{2000}));
            const Ray ray{off_faces(middle - axes[2] * 600.0, 600), axes[2]};
            EXPECT_NEAR(thickness_along(matter.navigator(), ray, {0, far_away_mm}), 100, 1e-3)
                << angle;
        }
    }
}

TEST(Lattice, NestedOnesAreTheObjectsThatTheyStandFor) {
    for (const LatticeType type : {LatticeType::square, LatticeType::hexagonal}) {
        const NestedBeads beads = nested_beads(type);
        const Matter nested(beads.lattices, nullptr, beads.lattices.world.shape);
        const Matter listed(beads.objects, nullptr, beads.objects.world.shape);
        for (int i = 0; i < 2000; ++i) {
            const Ray ray = random_ray(i, 100);
            ASSERT_NEAR(thickness_along(nested.navigator(), ray, {0, far_away_mm}),
                        thickness_along(listed.navigator(), ray, {0, far_away_mm}), 0.05)
                << i;
        }
        const auto masses = [](const Matter& matter) {
            const std::vector<double> all = material_masses(matter, visible_volumes(matter), {});
            std::map<std::string, double> named;
            for (std::size_t m = 0; m < all.size(); ++m) {
                named[matter.materials[m].name] = all[m];
            }
            return named;
        };
        const auto found = masses(nested);
        for (const auto& [name, expected] : masses(listed)) {
            EXPECT_NEAR(found.at(name) / expected, 1, 0.005) << name;
        }
        for (const Grid& grid : {Grid::centered(IVec3{6}, DVec3{5}, {3, 4, 1}),
                                 Grid::centered(IVec3{1}, DVec3{70}, DVec3{0})}) {
            const std::vector<float> densities = voxel_densities(nested, grid);
            const std::vector<float> expected = voxel_densities(listed, grid);
            for (std::size_t i = 0; i < densities.size(); ++i) {
                EXPECT_NEAR(densities[i] / expected[i], 1, 0.005) << i;
            }
        }
    }
}

TEST(Lattice, AVoxelOfManyCellsHasTheirMeanDensity) {
    const Lattice rods{
        {"rods"},
        LatticeType::square,
        DVec3{0},
        {0, 0, 20},
        0.5,
        {400, 400},
        {},
        {},
        1,
        10,
        {{.material = "Pb",
          .shape = {.kind = ShapeKind::cylinder, .radius_mm = 0.2, .length_mm = 50}}}};
    const Matter matter({.world = {"vacuum"}, .lattices = {rods}}, nullptr, box(DVec3{400}));
    const double filled = pi * 0.04 / 0.25;
    for (const float density :
         voxel_densities(matter, Grid::centered({2, 2, 2}, {40, 40, 10}, DVec3{0}))) {
        EXPECT_NEAR(density / (filled * find_material("Pb").density_g_cm3), 1, 0.005);
    }
    EXPECT_NEAR(visible_volumes(matter)[1] / (filled * 200 * 200 * 50), 1, 0.002);
}

} // namespace
} // namespace kerma::test
