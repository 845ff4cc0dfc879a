#pragma once

#include "compute/core/vector.h"

namespace kerma::mesh {

struct SymmetricMatrix {
    double xx, yy, zz, xy, xz, yz;

    /// Adds `weight` times the outer product of a vector with itself.
    KERMA_HD void add(const DVec3& v, double weight) {
        const DVec3 w = v * weight;
        *this = *this +
                SymmetricMatrix{w.x * v.x, w.y * v.y, w.z * v.z, w.x * v.y, w.x * v.z, w.y * v.z};
    }

    KERMA_HD SymmetricMatrix operator+(const SymmetricMatrix& m) const {
        return {xx + m.xx, yy + m.yy, zz + m.zz, xy + m.xy, xz + m.xz, yz + m.yz};
    }

    KERMA_HD DVec3 operator*(const DVec3& v) const {
        return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z,
                xz * v.x + yz * v.y + zz * v.z};
    }

    KERMA_HD double at(const DVec3& v) const { return glm::dot(v, *this * v); }
    KERMA_HD double trace() const { return xx + yy + zz; }

    /// The inverse times the determinant.
    KERMA_HD SymmetricMatrix adjugate() const {
        return {yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy,
                xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz};
    }
};

/// The planes of the triangles round a vertex. All go through it, so a matrix about the vertex
/// says everything, and nothing depends on where the mesh lies.
struct Quadric {
    SymmetricMatrix planes; ///< `at` an offset: the sum of area times squared distance
    DVec3 normal;           ///< dotted with an offset: six times the volume that it sweeps
};

/// The offset from an edge's middle that is nearest to the planes of both ends, which lie at -half
/// and +half. It sweeps no volume, unless `normal`, the sum over all their triangles, is too short
/// to point anywhere.
KERMA_HD inline DVec3 best_offset(const Quadric& a, const Quadric& b, const DVec3& half,
                                  const DVec3& normal) {
    const double area = a.planes.trace() + b.planes.trace();
    const double pull = 1e-6 * area; // to the middle, along directions that the planes leave free
    const SymmetricMatrix sum = a.planes + b.planes + SymmetricMatrix{pull, pull, pull, 0, 0, 0};
    const SymmetricMatrix adjugate = sum.adjugate();
    const double determinant = sum.xx * adjugate.xx + sum.xy * adjugate.xy + sum.xz * adjugate.xz;
    const DVec3 nearest = adjugate * (b.planes * half - a.planes * half) * (1 / determinant);
    if (glm::dot(normal, normal) < 1e-4 * area * area) {
        return nearest;
    }
    const DVec3 cheapest_way = adjugate * normal;
    const double missing = glm::dot(b.normal - a.normal, half) - glm::dot(normal, nearest);
    return nearest + cheapest_way * (missing / glm::dot(normal, cheapest_way));
}

} // namespace kerma::mesh
