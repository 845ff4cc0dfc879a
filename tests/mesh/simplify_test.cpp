// The faults that users have reported in other simplifiers.
#include "compute/core/units.h"
#include "compute/mesh/census.h"
#include "compute/mesh/distance.h"
#include "compute/mesh/simplify.h"
#include "compute/mesh/surface.h"
#include "tests/mesh/shapes.h"
#include "tests/support/devices.h"
#include "tests/support/matchers.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <random>

namespace kerma::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Simplify : public OnEachDevice {
protected:
    struct Outcome {
        Mesh mesh;
        MeshCensus before, after;
        double mean, hausdorff;
        std::size_t crossings;
        std::string shortfall;
    };

    Outcome run(const Mesh& mesh, const SimplifyTarget& target) const {
        const DeviceMesh original = to_device(device(), mesh);
        const Simplified result = simplify(original, target);
        const MeshDistance error = measure_distance(result.mesh, original);
        return {to_host(result.mesh), take_census(original), take_census(result.mesh),
                error.mean,           error.hausdorff,       count_crossings(result.mesh),
                result.shortfall};
    }

    static void expect_same_topology(const Outcome& outcome) {
        EXPECT_EQ(outcome.after.euler, outcome.before.euler);
        EXPECT_EQ(outcome.after.pieces, outcome.before.pieces);
        EXPECT_EQ(outcome.after.holes, outcome.before.holes);
        EXPECT_EQ(outcome.after.non_manifold_edges, outcome.before.non_manifold_edges);
        EXPECT_EQ(outcome.after.misoriented_edges, outcome.before.misoriented_edges);
    }

    /// Of radii 1 and 0.3.
    Mesh torus() const {
        const Volume volume =
            sampled(Grid::centered({48, 48, 16}, DVec3{0.06}, DVec3{0}), [](const DVec3& at) {
                return 0.3 - std::hypot(std::hypot(at.x, at.y) - 1, at.z);
            });
        return to_host(iso_surface(device(), volume, 0));
    }
};
INSTANTIATE_TEST_SUITE_P(, Simplify, testing::Values(Backend::cpu, Backend::cuda), backend_name);

Mesh in_one_part(Mesh mesh) {
    mesh.parts.clear();
    return mesh;
}

/// The cube's face at x = -1.
Mesh square(int cuts) {
    Mesh mesh = in_one_part(cube(cuts));
    mesh.triangles.resize(mesh.triangles.size() / 6);
    return mesh;
}

DMat3 turned(double radians) {
    return DMat3(glm::rotate(glm::dmat4{1}, radians, DVec3{1, 2, 3}));
}

TEST_P(Simplify, UnweldedInputIsReducedInOnePiece) {
    const Outcome outcome = run(unwelded(ball(16)), {.ratio = 0.1});
    EXPECT_EQ(outcome.after.triangles, 306);
    EXPECT_EQ(outcome.mesh.vertices.size(), 306 / 2 + 2);
    EXPECT_TRUE(outcome.after.closed());
    EXPECT_EQ(outcome.after.pieces, 1);
}

TEST_P(Simplify, TouchingPartsStayTogetherAndKeepTheirBordersAndColours) {
    Mesh mesh = ball(16);
    mesh.parts = cube(16).parts;
    const Outcome outcome = run(mesh, {.triangles = 200});
    EXPECT_EQ(outcome.after.triangles, 200);
    EXPECT_TRUE(outcome.after.closed());
    ASSERT_EQ(outcome.mesh.parts.size(), 6);
    auto triangle = outcome.mesh.triangles.begin();
    for (int face = 0; face < 6; ++face) {
        const MeshPart& part = outcome.mesh.parts[face];
        EXPECT_EQ(part.name, mesh.parts[face].name);
        EXPECT_EQ(part.colour, mesh.parts[face].colour);
        for (std::size_t i = 0; i < part.triangle_count; ++i, ++triangle) {
            for (int k = 0; k < 3; ++k) {
                const DVec3& vertex = outcome.mesh.vertices[(*triangle)[k]];
                EXPECT_GT(vertex[face / 2] * (face % 2 * 2 - 1), largest(glm::abs(vertex)) - 0.02);
            }
        }
    }
    EXPECT_EQ(triangle, outcome.mesh.triangles.end());
}

TEST_P(Simplify, VerticesKeepTheColoursOfTheirSurroundings) {
    constexpr Colour red{255, 0, 0};
    constexpr Colour blue{0, 0, 255};
    Mesh mesh = ball(16);
    for (const DVec3& vertex : mesh.vertices) {
        mesh.vertex_colours.push_back(vertex.z > 0 ? red : blue);
    }
    const Mesh result = run(mesh, {.ratio = 0.1}).mesh;
    ASSERT_EQ(result.vertex_colours.size(), result.vertices.size());
    for (std::size_t v = 0; v < result.vertices.size(); ++v) {
        if (std::abs(result.vertices[v].z) > 0.3) {
            EXPECT_EQ(result.vertex_colours[v], result.vertices[v].z > 0 ? red : blue);
        }
    }
}

TEST_P(Simplify, AMissedTargetIsExplained) {
    const Outcome outcome = run(torus(), {.triangles = 10});
    EXPECT_GE(outcome.after.triangles, 14); // the least that a torus can have
    EXPECT_LT(outcome.after.triangles, 40);
    EXPECT_THAT(outcome.shortfall, AllOf(HasSubstr(fmt::format("Stopped at {} triangles, not 10",
                                                               outcome.after.triangles)),
                                         HasSubstr("1 piece, 1 tunnel")));
    expect_same_topology(outcome);
    EXPECT_EQ(run(torus(), {.triangles = 100}).shortfall, "");
}

TEST_P(Simplify, NoiseStaysManifoldAndClosedHoweverFarItIsTaken) {
    Volume noise{Grid{IVec3{14}}};
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable
    noise.values.resize(noise.grid.voxel_count());
    std::ranges::generate(noise.values, [&] { return static_cast<float>(random() % 1000); });
    const Mesh mesh = to_host(iso_surface(device(), noise, 500));
    for (const double ratio : {0.5, 0.001}) {
        const Outcome outcome = run(mesh, {.ratio = ratio});
        expect_same_topology(outcome);
        EXPECT_TRUE(outcome.after.closed());
        EXPECT_EQ(outcome.after.non_manifold_edges, 0);
        std::vector<std::array<std::uint32_t, 3>> faces;
        for (const Triangle& triangle : outcome.mesh.triangles) {
            std::ranges::sort(faces.emplace_back(std::array{triangle.x, triangle.y, triangle.z}));
        }
        std::ranges::sort(faces);
        EXPECT_EQ(std::ranges::adjacent_find(faces), faces.end()) << "a face is doubled";
    }
}

TEST_P(Simplify, AFlatSquareKeepsItsOutlineWithNoTriangleFlippedOrInALine) {
    for (const std::size_t triangles : {500, 50, 2}) {
        const Outcome outcome = run(square(40), {.triangles = triangles});
        EXPECT_THAT(outcome.after.triangles, testing::AnyOf(triangles, triangles - 1));
        EXPECT_NEAR(outcome.after.area, 4, 1e-4); // overlaps would add to it
        EXPECT_LT(outcome.hausdorff, 1e-4);
        EXPECT_EQ(outcome.after.degenerate_triangles, 0);
        const std::vector<DVec3>& at = outcome.mesh.vertices;
        for (const Triangle& t : outcome.mesh.triangles) {
            EXPECT_LT(glm::cross(at[t.y] - at[t.x], at[t.z] - at[t.x]).x, 0);
        }
        expect_same_topology(outcome);
    }
}

TEST_P(Simplify, NearlyFlatAndThinPlacesMakeNoSpikes) {
    // Planes that are almost parallel meet far away.
    Mesh wafer = moved(ball(24), DVec3{0}, DMat3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1e-3}});
    for (DVec3& vertex : wafer.vertices) {
        vertex.z += 1e-5 * std::sin(1e4 * vertex.x + 3e4 * vertex.y);
    }
    const Outcome outcome = run(wafer, {.ratio = 0.05});
    for (const DVec3& vertex : outcome.mesh.vertices) {
        EXPECT_LT(std::hypot(vertex.x, vertex.y), 1.1); // an edge is about 0.2 long
        EXPECT_LT(std::abs(vertex.z), 2e-3);
    }
}

TEST_P(Simplify, ABoxWhoseCostsAllTieBecomesTwelveTrianglesHoweverItIsTurned) {
    for (const double radians : {0.0, 0.3, 2.0}) {
        const Outcome outcome =
            run(moved(in_one_part(cube(32)), DVec3{0}, turned(radians)), {.triangles = 12});
        EXPECT_EQ(outcome.after.triangles, 12);
        EXPECT_LT(outcome.hausdorff, 1e-4);
        EXPECT_NEAR(outcome.after.volume, 8, 1e-9);
    }
}

TEST_P(Simplify, TheResultDependsOnNeitherPlaceNorSize) {
    const Mesh mesh = torus();
    const Outcome home = run(mesh, {.ratio = 0.1});
    const Outcome far = run(moved(mesh, {5e5, 5.4e6, 300}), {.ratio = 0.1});
    EXPECT_NEAR(far.mean / home.mean, 1, 0.05);
    EXPECT_NEAR(far.after.volume / home.before.volume, 1, 1e-6);
    for (const double scale : {1e-9, 1e9}) {
        EXPECT_NEAR(run(moved(mesh, DVec3{0}, DMat3{scale}), {.ratio = 0.1}).mean / home.mean /
                        scale,
                    1, 0.05);
    }
}

TEST_P(Simplify, DetailBelowSinglePrecisionIsSimplifiedAsWellAsAny) {
    // A tetrahedron cannot collapse, so it only makes the mesh large.
    const Mesh tetrahedron{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                           {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
    const Mesh mesh = torus();
    const Mesh both = in_one_part(joined(mesh, moved(tetrahedron, {3e8, 4e8, 5e8})));
    Mesh result = to_host(simplify(to_device(device(), both), {.triangles = 504}).mesh);
    result.triangles.resize(500);
    result.vertices.resize(result.vertices.size() - 4);
    const MeshDistance error =
        measure_distance(to_device(device(), result), to_device(device(), mesh));
    EXPECT_NEAR(error.mean / run(mesh, {.triangles = 500}).mean, 1, 0.05);
}

TEST_P(Simplify, VerticesThatDoNotMoveComeBackExactly) {
    const Mesh mesh = moved(torus(), {0.1, 0.2, 0.3}, turned(1));
    const Mesh result = run(mesh, {.triangles = mesh.triangles.size() - 200}).mesh;
    const auto is_new = [&](const DVec3& vertex) {
        return std::ranges::find(mesh.vertices, vertex) == mesh.vertices.end();
    };
    EXPECT_LE(std::ranges::count_if(result.vertices, is_new), 100); // one for each collapse
}

TEST_P(Simplify, ASmallMeshOrPieceDoesNotVanish) {
    EXPECT_EQ(run(ball(2), {.ratio = 0.001}).after.euler, 2);
    EXPECT_EQ(run(square(2), {.ratio = 0.001}).after.triangles, 1);
    const Outcome outcome =
        run(joined(ball(16), moved(ball(2), {2, 0, 0}, DMat3{1e-3})), {.triangles = 50});
    EXPECT_EQ(outcome.after.pieces, 2);
    EXPECT_NEAR(outcome.after.bounds.high.x, 2, 0.01);
}

TEST_P(Simplify, LockedEdgesEndTheWork) {
    const Mesh doubled = joined(ball(4), ball(4));
    for (const SimplifyTarget& target : {SimplifyTarget{.ratio = 0.1}, {.max_error = 0.5}}) {
        EXPECT_EQ(run(doubled, target).after.triangles, doubled.triangles.size());
    }
    EXPECT_THAT(run(doubled, {.ratio = 0.1}).shortfall, HasSubstr("288 non-manifold"));
}

TEST_P(Simplify, NonManifoldAndDegenerateInputIsSimplifiedWhereItCanBe) {
    // Two cubes share an edge, and two triangles have no area.
    Mesh mesh = in_one_part(joined(cube(8), moved(cube(8), {2, 2, 0})));
    mesh.triangles.insert(mesh.triangles.end(), {{0, 0, 1}, {5, 5, 5}});
    const Outcome outcome = run(mesh, {.triangles = 100});
    EXPECT_THAT(flaws_of(outcome.before),
                testing::ElementsAre(HasSubstr("8 edges have more than two"),
                                     HasSubstr("2 triangles have no area")));
    EXPECT_EQ(outcome.after.triangles, 100);
    EXPECT_EQ(outcome.after.degenerate_triangles, 0);
    EXPECT_LT(outcome.hausdorff, 1e-4);
    expect_same_topology(outcome);
}

TEST_P(Simplify, TheTipsOfAFanOfManyTrianglesDoNotHoldItUp) {
    constexpr std::uint32_t sides = 2000;
    Mesh cones{{{0, 0, 1}, {0, 0, -1}}};
    for (std::uint32_t i = 0; i < sides; ++i) {
        cones.vertices.emplace_back(std::cos(2 * pi * i / sides), std::sin(2 * pi * i / sides), 0);
        cones.triangles.emplace_back(0, 2 + i, 2 + (i + 1) % sides);
        cones.triangles.emplace_back(1, 2 + (i + 1) % sides, 2 + i);
    }
    const Outcome outcome = run(cones, {.triangles = 200});
    EXPECT_EQ(outcome.after.triangles, 200);
    EXPECT_LT(outcome.hausdorff, 0.005); // a regular 100-gon lies within 0.0005 of its circle
}

TEST_P(Simplify, FacesThatComeToCrossAreCounted) {
    const Mesh shells = joined(ball(16), moved(ball(12), DVec3{0}, 0.98 * turned(1)));
    EXPECT_EQ(count_crossings(to_device(device(), shells)), 0);
    const Outcome outcome = run(shells, {.triangles = 60});
    EXPECT_GT(outcome.crossings, 0);
    EXPECT_THAT(flaws_of(outcome.after, outcome.crossings), testing::Contains(HasSubstr("cross")));
}

TEST_P(Simplify, AnErrorLimitIsKeptAndUsed) {
    const Mesh mesh = ball(40);
    for (const double limit : {0.002, 0.01, 0.05}) {
        const Outcome outcome = run(mesh, {.max_error = limit});
        EXPECT_LE(outcome.hausdorff, limit);
        EXPECT_GT(outcome.hausdorff, 0.6 * limit);
        for (const DVec3& vertex : outcome.mesh.vertices) { // the input lies within 0.0007 of 1
            EXPECT_NEAR(glm::length(vertex), 1, limit + 0.0007);
        }
        // N equal triangles with their corners on a unit sphere lie up to 4.84 / N inside it.
        EXPECT_LT(static_cast<double>(outcome.after.triangles), 2 * 4.84 / limit);
    }
    EXPECT_EQ(run(mesh, {.triangles = 5000, .max_error = 0.05}).after.triangles, 5000);
}

TEST_P(Simplify, EveryDeviceGivesTheBitsOfOneThread) {
    const auto simplified = [](Device on, const SimplifyTarget& target) {
        return to_host(simplify(iso_surface(on, gyroid(32), 0), target).mesh);
    };
    for (const SimplifyTarget& target : {SimplifyTarget{.ratio = 0.1}, {.max_error = 0.02}}) {
        const Mesh own = simplified(device(), target);
        const ThreadLimit limit(1);
        EXPECT_TRUE(own == simplified({}, target));
    }
}

TEST_P(Simplify, RefusesBadTargetsAndCanBeCancelled) {
    const DeviceMesh mesh = to_device(device(), ball(4));
    const auto to = [&](const SimplifyTarget& target) {
        return [&mesh, target] { simplify(mesh, target); };
    };
    EXPECT_THAT(to({}), refuses_with("give a ratio"));
    EXPECT_THAT(to({.ratio = 10}), refuses_with("ratio is 10", "such as 0.1"));
    EXPECT_THAT(to({.ratio = std::nan("")}), refuses_with("ratio"));
    EXPECT_THAT(to({.triangles = 0}), refuses_with("1 or more"));
    EXPECT_THAT(to({.max_error = -1}), refuses_with("above 0"));
    EXPECT_THAT(
        [&] { simplify(to_device(device(), moved(ball(2), DVec3{0}, DMat3{0})), {.ratio = 0.5}); },
        refuses_with("no triangle with three different corners"));
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(simplify(mesh, {.ratio = 0.5}, {stop.get_token()}), Cancelled);
}

} // namespace
} // namespace kerma::test
