#include "compute/mesh/distance.h"

#include "compute/core/random.h"
#include "compute/core/scan.h"
#include "compute/mesh/box_tree.h"
#include "compute/mesh/indices.h"
#include "compute/mesh/reduce.h"

namespace kerma {
namespace {

using namespace mesh;

constexpr std::size_t spread_points = 200'000;

struct Spread {
    double sum = 0;
    double greatest = 0;

    KERMA_HD void add(const Spread& other) {
        sum += other.sum;
        greatest = glm::max(greatest, other.greatest);
    }
};

struct AddValue {
    const double* values;

    KERMA_HD void operator()(std::uint32_t i, Spread& all) const {
        all.add({values[i], values[i]});
    }
};

Spread spread_of(const Buffer<double>& values) {
    return reduce<Spread>(values.device(), values.size(), AddValue{values.data()});
}

struct AddArea {
    FacetView facets;

    KERMA_HD void operator()(std::uint32_t t, Spread& all) const {
        all.sum += glm::length(facets[t].normal());
    }
};

/// One point in each of `spread_points` equal shares of the area.
struct PlacePoint {
    FacetView facets;
    const std::uint64_t* area_before;
    std::uint32_t triangles;
    double share;
    DVec3* points;

    KERMA_HD void operator()(std::uint64_t i) const {
        const glm::dvec4 u = Random(0, i).draw();
        const auto place = static_cast<std::uint64_t>((static_cast<double>(i) + u.x) * share);
        const Facet facet = facets
            [count_before(triangles, [&](std::uint32_t t) { return area_before[t] <= place; }) - 1];
        const bool beyond = u.y + u.z > 1;
        points[i] = facet.a + (beyond ? 1 - u.y : u.y) * (facet.b - facet.a) +
                    (beyond ? 1 - u.z : u.z) * (facet.c - facet.a);
    }
};

Buffer<DVec3> spread_over(const DeviceMesh& mesh) {
    const Device device = mesh.device();
    const std::size_t count = mesh.triangles.size();
    const FacetView facets{mesh.vertices.data(), mesh.triangles.data()};
    const double total = reduce<Spread>(device, count, AddArea{facets}).sum;
    // As integers, so that the sums do not depend on their order.
    const double quanta = total > 0 ? 0x1p52 / total : 0;
    Buffer<std::uint64_t> areas(device, count);
    std::uint64_t* const area = areas.data();
    launch(device, count, [=] KERMA_HD(std::uint64_t t) {
        area[t] = 1 + static_cast<std::uint64_t>(glm::length(facets[t].normal()) * quanta);
    });
    const double share = static_cast<double>(exclusive_scan(areas)) / spread_points;
    Buffer<DVec3> points(device, spread_points);
    launch(device, spread_points,
           PlacePoint{facets, area, static_cast<std::uint32_t>(count), share, points.data()});
    return points;
}

struct MeasurePoint {
    TreeView tree;
    const DVec3* points;
    const std::uint8_t* wanted; ///< null for all
    double* distances;

    KERMA_HD void operator()(std::uint64_t i) const {
        if (wanted == nullptr || wanted[i] != 0) {
            distances[i] = tree.distance_to(points[i]);
        }
    }
};

Buffer<double> measure(const BoxTree& tree, const Buffer<DVec3>& points,
                       const std::uint8_t* wanted = nullptr) {
    Buffer<double> distances(points.device(), points.size());
    launch(points.device(), points.size(),
           MeasurePoint{tree.view(), points.data(), wanted, distances.data()});
    return distances;
}

/// A vertex that no triangle uses is no part of the surface.
Buffer<std::uint8_t> used_vertices(const DeviceMesh& mesh) {
    Buffer<std::uint8_t> flags(mesh.device(), mesh.vertices.size());
    std::uint8_t* const used = flags.data();
    const Triangle* const triangles = mesh.triangles.data();
    launch(mesh.device(), mesh.triangles.size(), [=] KERMA_HD(std::uint64_t t) {
        for (int k = 0; k < 3; ++k) {
            atomic_store(used[triangles[t][k]], std::uint8_t{1});
        }
    });
    return flags;
}

MeshDistance one_way(const DeviceMesh& from, const DeviceMesh& to) {
    const BoxTree tree(to);
    const Spread spread = spread_of(measure(tree, spread_over(from)));
    const Buffer<double> at_vertices = measure(tree, from.vertices, used_vertices(from).data());
    Buffer<float> per_vertex(from.device(), at_vertices.size());
    float* const rounded = per_vertex.data();
    const double* const exact = at_vertices.data();
    launch(from.device(), per_vertex.size(),
           [=] KERMA_HD(std::uint64_t v) { rounded[v] = static_cast<float>(exact[v]); });
    return {spread.sum / spread_points, std::max(spread.greatest, spread_of(at_vertices).greatest),
            std::move(per_vertex)};
}

void require_triangles(const DeviceMesh& mesh) {
    if (mesh.triangles.size() == 0) {
        throw InputError("there is no distance to a mesh without triangles");
    }
}

} // namespace

MeshDistance measure_distance(const DeviceMesh& mesh, const DeviceMesh& reference,
                              const Progress& progress) {
    require_triangles(mesh);
    require_triangles(reference);
    progress.report(0);
    MeshDistance there = one_way(mesh, reference);
    progress.report(0.5);
    MeshDistance back = one_way(reference, mesh);
    return {(there.mean + back.mean) / 2, std::max(there.hausdorff, back.hausdorff),
            std::move(there.per_vertex), std::move(back.per_vertex)};
}

Buffer<double> distances_to(const DeviceMesh& mesh, const Buffer<DVec3>& points) {
    require_triangles(mesh);
    Buffer<double> distances = measure(BoxTree(mesh), points);
    synchronize(mesh.device());
    return distances;
}

} // namespace kerma
