#pragma once

#include "compute/model/mesh.h"

namespace kerma::mesh {

template <class Real>
KERMA_HD Real squared(const glm::vec<3, Real>& v) {
    return glm::dot(v, v);
}

/// A triangle's three points.
template <class Real>
struct FacetOf {
    glm::vec<3, Real> a, b, c;

    /// Twice as long as the area.
    KERMA_HD glm::vec<3, Real> normal() const { return glm::cross(b - a, c - a); }
};
using Facet = FacetOf<double>;

struct FacetView {
    const DVec3* vertices;
    const Triangle* triangles;

    KERMA_HD Facet operator[](std::uint64_t t) const {
        return {vertices[triangles[t].x], vertices[triangles[t].y], vertices[triangles[t].z]};
    }
};

/// From the origin to the segment that goes from `start` by `along`.
template <class Real>
KERMA_HD Real squared_distance_to_segment(const glm::vec<3, Real>& start,
                                          const glm::vec<3, Real>& along) {
    const Real reach = -glm::dot(start, along);
    if (reach <= 0) {
        return squared(start);
    }
    return squared(start + along * glm::min(reach / squared(along), Real{1}));
}

template <class Real>
KERMA_HD Real squared_distance(const glm::vec<3, Real>& point, const FacetOf<Real>& facet) {
    const auto a = facet.a - point;
    const auto b = facet.b - point;
    const auto c = facet.c - point;
    const auto normal = facet.normal();
    if (glm::dot(glm::cross(a, b - a), normal) > 0 && glm::dot(glm::cross(b, c - b), normal) > 0 &&
        glm::dot(glm::cross(c, a - c), normal) > 0) {
        const Real height = glm::dot(a, normal);
        return height * height / squared(normal);
    }
    return glm::min(
        squared_distance_to_segment(a, b - a),
        glm::min(squared_distance_to_segment(b, c - b), squared_distance_to_segment(c, a - c)));
}

/// Whether a segment goes through a triangle, from clearly on one side to clearly on the other.
KERMA_HD inline bool pierces(const DVec3& from, const DVec3& to, const Facet& facet) {
    const DVec3 normal = facet.normal();
    const DVec3 along = to - from;
    const DVec3 a = facet.a - from;
    const double start = -glm::dot(a, normal);
    const double end = start + glm::dot(along, normal);
    const double noise = 1e-14 * squared(normal) * squared(along); // of a height, squared
    if (start * end >= 0 || start * start <= noise || end * end <= noise) {
        return false;
    }
    const DVec3 b = facet.b - from;
    const DVec3 c = facet.c - from;
    return glm::dot(glm::cross(a, b), along) * end >= 0 &&
           glm::dot(glm::cross(b, c), along) * end >= 0 &&
           glm::dot(glm::cross(c, a), along) * end >= 0;
}

KERMA_HD inline bool an_edge_pierces(const Facet& edges, const Facet& facet) {
    return pierces(edges.a, edges.b, facet) || pierces(edges.b, edges.c, facet) ||
           pierces(edges.c, edges.a, facet);
}

} // namespace kerma::mesh
