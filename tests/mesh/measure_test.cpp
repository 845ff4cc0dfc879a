// Distances between meshes, and the census of one.
#include "compute/mesh/census.h"
#include "compute/mesh/distance.h"
#include "compute/mesh/simplify.h"
#include "compute/mesh/surface.h"
#include "tests/mesh/shapes.h"
#include "tests/mesh/vtk_mesh.h"
#include "tests/support/devices.h"

#include <random>

namespace kerma::test {
namespace {

KERMA_DEVICE_SUITE(Measure);

template <class Number>
double greatest_difference(const std::vector<Number>& own, const std::vector<double>& peer) {
    double greatest = 0;
    for (std::size_t i = 0; i < peer.size(); ++i) {
        greatest = std::max(greatest, std::abs(own.at(i) - peer[i]));
    }
    return greatest;
}

TEST_P(Measure, DistancesAreThoseOfVtk) {
    const DeviceMesh fine = iso_surface(device(), gyroid(24), 0);
    const DeviceMesh coarse = simplify(fine, {.ratio = 0.3}).mesh;
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable
    std::uniform_real_distribution<double> within(-1.5, 1.5);
    std::vector<DVec3> points(5000);
    for (DVec3& point : points) {
        point = {within(random), within(random), within(random)};
    }
    const double difference = greatest_difference(
        distances_to(coarse, {device(), points}).to_host(), vtk_distances(to_host(coarse), points));
    fmt::print("  greatest difference from VTK: {:.1e}\n", difference);
    EXPECT_LT(difference, 1e-12);

    const MeshDistance error = measure_distance(coarse, fine);
    EXPECT_LT(greatest_difference(error.per_vertex.to_host(),
                                  vtk_distances(to_host(fine), coarse.vertices.to_host())),
              1e-7);
    EXPECT_LT(greatest_difference(error.per_reference_vertex.to_host(),
                                  vtk_distances(to_host(coarse), fine.vertices.to_host())),
              1e-7);
}

TEST_P(Measure, TheMeanAndHausdorffDistanceOfNestedCubesAreKnown) {
    const MeshDistance error = measure_distance(
        to_device(device(), cube(3)), to_device(device(), moved(cube(1), DVec3{0}, DMat3{2})));
    // The inner cube lies 1 from the outer. A face of that is a quarter at 1, a half at √(1 + x²)
    // and a quarter at √(1 + x² + y²), for x and y from 0 to 1.
    EXPECT_NEAR(error.mean, (1 + (1 + 2 * 1.147794 + 1.280789) / 4) / 2, 1e-3);
    EXPECT_NEAR(error.hausdorff, std::sqrt(3.0), 1e-12);
}

TEST_P(Measure, TheCensusOfACubeCountsItsHolesAndFlaws) {
    Mesh mesh = unwelded(cube(3));
    mesh.parts.clear();
    MeshCensus census = take_census(to_device(device(), mesh));
    EXPECT_EQ(census.triangles, 108);
    EXPECT_EQ(census.vertices, 56);
    EXPECT_EQ(census.euler, 2);
    EXPECT_NEAR(census.area, 24, 1e-12);
    EXPECT_NEAR(census.volume, 8, 1e-12);
    EXPECT_TRUE(census.closed() && flaws_of(census).empty());

    std::swap(mesh.triangles[8].x, mesh.triangles[8].y); // each in the middle of a face
    mesh.triangles.erase(mesh.triangles.begin() + 44, mesh.triangles.begin() + 46);
    mesh.triangles.erase(mesh.triangles.begin() + 26);
    census = take_census(to_device(device(), joined(mesh, moved(ball(1), {5, 0, 0}))));
    EXPECT_EQ(census.pieces, 2);
    EXPECT_EQ(census.holes, 2);
    EXPECT_EQ(census.boundary_edges, 7);
    EXPECT_EQ(census.misoriented_edges, 3);
    EXPECT_EQ(census.euler, 2);
}

TEST_P(Measure, FoldsAndCrossingsAreCounted) {
    const auto book = [&](double height) {
        return to_device(
            device(), {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, height}}, {{0, 1, 2}, {1, 0, 3}}});
    };
    EXPECT_EQ(take_census(book(0.17)).folded_edges, 1); // tan 10° is 0.176
    EXPECT_EQ(take_census(book(0.18)).folded_edges, 0);

    const Mesh lying{{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}}};
    const Mesh standing{{{1, 1, 0}, {1, 1, 2}, {2, 1, 2}}, {{0, 1, 2}}};
    for (const double height : {-1.0, 0.0, 1.0}) {
        const Mesh both = joined(lying, moved(standing, {0, 0, height}));
        EXPECT_EQ(count_crossings(to_device(device(), both)), height < 0 ? 2 : 0);
    }
}

TEST_P(Measure, DrawArraysKeepTheirPrecisionFarFromTheOrigin) {
    const DVec3 place{5e5, 5.4e6, 300};
    const Mesh mesh = ball(8);
    const DrawArrays arrays = draw_arrays(to_device(device(), moved(mesh, place)));
    EXPECT_LT(glm::distance(arrays.origin, place), 1e-6);
    const std::vector<Vec3> positions = arrays.positions.to_host();
    const std::vector<Vec3> normals = arrays.normals.to_host();
    for (std::size_t v = 0; v < mesh.vertices.size(); ++v) {
        EXPECT_LT(glm::distance(DVec3(positions[v]), mesh.vertices[v]), 1e-6);
        EXPECT_NEAR(glm::dot(DVec3(normals[v]), mesh.vertices[v]), 1, 0.02);
    }
}

} // namespace
} // namespace kerma::test
