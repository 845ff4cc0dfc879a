#include "compute/mesh/working_mesh.h"

#include "compute/core/gather.h"
#include "compute/core/scan.h"
#include "compute/mesh/weld.h"

#include <cmath>

namespace kerma::mesh {
namespace {

/// Counts the boundary edges that leave a vertex; or, given where they go, writes their ghosts.
struct FindRims {
    const Vertex* vertices; ///< with their roles in the mesh that is still open
    FanView fans;
    std::uint32_t ghost;
    std::uint32_t* counts;
    Triangle* ghosts;

    KERMA_HD void operator()(std::uint64_t v) const {
        if (vertices[v].role != Role::fixed) { // its triangles go all the way round
            return;
        }
        const Fan fan = fans[v];
        std::uint32_t found = 0;
        for (const Corner* corner = fan.begin(); corner != fan.end(); ++corner) {
            const bool repeated = (corner != fan.begin() && corner[-1].next == corner->next) ||
                                  (corner + 1 != fan.end() && corner[1].next == corner->next);
            if (repeated || fans[corner->next].towards(static_cast<std::uint32_t>(v)).size > 0) {
                continue;
            }
            if (ghosts != nullptr) {
                ghosts[counts[v] + found] = {corner->next, v, ghost};
            }
            ++found;
        }
        if (ghosts == nullptr) {
            counts[v] = found;
        }
    }
};

struct WritePart {
    const std::uint32_t* ends;
    std::uint32_t part_count;
    std::uint32_t real_triangles;
    std::uint32_t* parts;

    KERMA_HD void operator()(std::uint64_t t) const {
        parts[t] = t >= real_triangles
                       ? no_index
                       : count_before(part_count, [&](std::uint32_t i) { return ends[i] <= t; });
    }
};

struct WriteVertex {
    Surface surface;
    Frame frame;
    const DVec3* positions;
    Vertex* vertices;

    /// Walks once round the vertex, from triangle to triangle.
    KERMA_HD Role role_of(const Fan& fan) const {
        const Corner* corner = fan.begin();
        int borders = 0;
        bool open = false;
        for (std::uint32_t step = 1; step <= fan.size; ++step) {
            const Fan following = fan.towards(corner->previous);
            if (following.size != 1 || (following.corners == fan.begin()) != (step == fan.size)) {
                return Role::fixed;
            }
            borders += surface.differ(*corner, *following.corners) ? 1 : 0;
            open = open || surface.is_ghost(*corner);
            corner = following.corners;
        }
        if (fan.size < 3 || borders > 2) {
            return Role::fixed;
        }
        return open ? Role::rim : borders > 0 ? Role::seam : Role::inner;
    }

    KERMA_HD void operator()(std::uint64_t v) const {
        vertices[v] = Vertex{v != surface.ghost ? frame.point(positions[v]) : Point{}, 0,
                             static_cast<std::uint32_t>(v), role_of(surface.fans[v])};
    }
};

struct WriteTriangles {
    Surface surface;
    Frame frame;
    const DVec3* old_positions;
    const Colour* old_colours;
    DVec3* positions;
    Colour* colours; ///< or null
    Triangle* triangles;
    std::uint8_t* alive;

    KERMA_HD void operator()(std::uint64_t v) const {
        const Vertex& vertex = surface.vertices[v];
        positions[v] = frame.position(vertex.point, old_positions[vertex.origin]);
        if (colours != nullptr) {
            colours[v] = old_colours[vertex.origin];
        }
        for (const Corner& corner : surface.fans[v]) {
            if (v < corner.next && v < corner.previous && !surface.is_ghost(corner)) {
                triangles[corner.triangle] = {v, corner.next, corner.previous};
                alive[corner.triangle] = 1;
            }
        }
    }
};

Frame frame_of(const Bounds& bounds) {
    int exponent = 0;
    std::frexp(largest(bounds.size()), &exponent);
    return {bounds.center(), std::ldexp(1, 19 - exponent)};
}

/// Gives each triangle its part, and each vertex its place and role.
void describe(WorkingMesh& working, const DeviceMesh& welded, std::size_t ghosts) {
    const Device device = welded.device();
    const std::size_t count = welded.triangles.size();
    working.corner_count = static_cast<std::uint32_t>(3 * count + 2 * ghosts);
    if (ghosts > 0 || welded.parts.size() > 1) {
        const Buffer<std::uint32_t> ends = part_ends(device, welded.parts);
        working.parts = {device, count + ghosts};
        launch(device, working.parts.size(),
               WritePart{ends.data(), static_cast<std::uint32_t>(ends.size()),
                         static_cast<std::uint32_t>(count), working.parts.data()});
    }
    launch(device, working.vertex_count,
           WriteVertex{working.surface(), working.frame, welded.vertices.data(),
                       working.vertices.data()});
}

} // namespace

WorkingMesh prepare(const DeviceMesh& welded) {
    const Device device = welded.device();
    const auto ghost = static_cast<std::uint32_t>(welded.vertices.size());
    const std::size_t count = welded.triangles.size();
    WorkingMesh working{.vertices = {device, ghost + std::size_t{1}},
                        .fans = make_fans(welded.triangles, ghost + 1),
                        .vertex_count = ghost + 1,
                        .triangle_count = count,
                        .frame = frame_of(bounds_of(welded))};

    describe(working, welded, 0);

    Buffer<std::uint32_t> rims(device, ghost);
    launch(device, ghost,
           FindRims{working.vertices.data(), working.fans.view(), ghost, rims.data(), nullptr});
    const std::size_t ghosts = exclusive_scan(rims);
    if (ghosts > 0) {
        Buffer<Triangle> closed(device, count + ghosts);
        Triangle* const copy = closed.data();
        const Triangle* const real = welded.triangles.data();
        launch(device, count, [=] KERMA_HD(std::uint64_t t) { copy[t] = real[t]; });
        launch(device, ghost,
               FindRims{working.vertices.data(), working.fans.view(), ghost, rims.data(),
                        copy + count});
        working.fans = {};
        working.fans = make_fans(closed, ghost + 1, ghost);
        describe(working, welded, ghosts);
    }
    return working;
}

DeviceMesh extract(const WorkingMesh& working, const DeviceMesh& welded) {
    const Device device = welded.device();
    const std::size_t count = working.vertex_count - 1;
    Buffer<DVec3> positions(device, count);
    Buffer<Colour> colours(device, welded.vertex_colours.size() > 0 ? count : 0);
    Buffer<Triangle> triangles(device, welded.triangles.size());
    Buffer<std::uint8_t> alive(device, welded.triangles.size());
    launch(device, count,
           WriteTriangles{working.surface(), working.frame, welded.vertices.data(),
                          welded.vertex_colours.data(), positions.data(), colours.data(),
                          triangles.data(), alive.data()});
    const Buffer<std::uint32_t> kept = select_indices(alive);
    DeviceMesh mesh{std::move(positions), gather(triangles, kept),
                    parts_keeping(welded.parts, kept), std::move(colours)};
    synchronize(device);
    return mesh;
}

} // namespace kerma::mesh
