#include "compute/mesh/cube_cases.h"

#include "compute/core/vector.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <span>
#include <vector>

namespace kerma::mesh {
namespace {

int edge_between(unsigned corner, unsigned other) {
    return static_cast<int>(4 * (corner & other)) + std::countr_zero(corner ^ other);
}

DVec3 middle_of(int edge) {
    DVec3 middle(edge >> 2 & 1, edge >> 3 & 1, edge >> 4);
    middle[edge & 3] = 0.5;
    return middle;
}

/// For each edge that the surface cuts, the next one along its outline on the cube's faces.
std::map<int, int> outline_of(unsigned inside) {
    std::map<int, int> next;
    for (unsigned face = 0; face < 6; ++face) {
        const unsigned axis = face / 2;
        const unsigned base = (face % 2) << axis;
        const unsigned u = 1U << (axis + 2 - face % 2) % 3;
        const unsigned v = 1U << (axis + 1 + face % 2) % 3;
        const std::array ring{base, base | u, base | u | v, base | v}; // anticlockwise from outside
        const auto is_inside = [&](int i) { return (inside >> ring[i % 4] & 1) != 0; };
        for (int i = 0; i < 4; ++i) {
            if (!is_inside(i) && is_inside(i + 1)) {
                int last = i + 1;
                while (is_inside(last + 1)) {
                    ++last;
                }
                next[edge_between(ring[i], ring[(i + 1) % 4])] =
                    edge_between(ring[last % 4], ring[(last + 1) % 4]);
            }
        }
    }
    return next;
}

struct Patch {
    double cost = 0;
    std::vector<int> edges;
};

/// A chord in a face of the cube could be the neighbour's too, and would then have four triangles.
double chord_cost(int from, int to) {
    const DVec3 middle = (middle_of(from) + middle_of(to)) / 2.0;
    const bool in_face = smallest(middle) == 0 || largest(middle) == 1;
    return in_face ? 100 : glm::distance(middle_of(from), middle_of(to));
}

/// The triangles with the shortest chords that fill a loop.
Patch fill(std::span<const int> loop) {
    if (loop.size() < 3) {
        return {};
    }
    Patch best{std::numeric_limits<double>::infinity()};
    for (std::size_t tip = 1; tip + 1 < loop.size(); ++tip) {
        Patch patch = fill(loop.first(tip + 1));
        const Patch rest = fill(loop.subspan(tip));
        patch.cost += rest.cost + chord_cost(loop.front(), loop.back());
        patch.edges.insert(patch.edges.end(), rest.edges.begin(), rest.edges.end());
        patch.edges.insert(patch.edges.end(), {loop.front(), loop[tip], loop.back()});
        if (patch.cost < best.cost - 1e-9) {
            best = patch;
        }
    }
    return best;
}

CubeCase make_case(unsigned inside) {
    CubeCase cube;
    std::size_t filled = 0;
    for (std::map<int, int> next = outline_of(inside); !next.empty();) {
        std::vector<int> loop;
        for (int edge = next.begin()->first; next.contains(edge);
             edge = next.extract(edge).mapped()) {
            loop.push_back(edge);
        }
        for (const int edge : fill(loop).edges) {
            cube.edges.at(filled++) = static_cast<std::uint8_t>(edge);
        }
    }
    cube.triangles = static_cast<std::uint8_t>(filled / 3);
    return cube;
}

} // namespace

const std::array<CubeCase, 256>& cube_cases() {
    static const auto cases = [] {
        std::array<CubeCase, 256> all;
        for (unsigned inside = 0; inside < all.size(); ++inside) {
            all[inside] = make_case(inside);
        }
        return all;
    }();
    return cases;
}

} // namespace kerma::mesh
