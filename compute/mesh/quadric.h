#pragma once

#include "compute/core/vector.h"

namespace kerma::mesh {

struct SymmetricMatrix {
    float xx, yy, zz, xy, xz, yz;

    /// Adds `weight` times the outer product of a vector with itself.
    KERMA_HD void add(const Vec3& v, float weight) {
        const Vec3 w = v * weight;
        *this = *this +
                SymmetricMatrix{w.x * v.x, w.y * v.y, w.z * v.z, w.x * v.y, w.x * v.z, w.y * v.z};
    }

    KERMA_HD SymmetricMatrix operator+(const SymmetricMatrix& m) const {
        return {xx + m.xx, yy + m.yy, zz + m.zz, xy + m.xy, xz + m.xz, yz + m.yz};
    }

    KERMA_HD Vec3 operator*(const Vec3& v) const {
        return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z,
                xz * v.x + yz * v.y + zz * v.z};
    }

    KERMA_HD float at(const Vec3& v) const {
        return v.x * (xx * v.x + 2 * (xy * v.y + xz * v.z)) + v.y * (yy * v.y + 2 * (yz * v.z)) +
               v.z * (zz * v.z);
    }

    KERMA_HD float trace() const { return xx + yy + zz; }
};

/// L D Lᵀ of a positive definite matrix. Cramer's rule would lose every digit on a flat surface.
struct Factors {
    Vec3 per_pivot;
    float yx, zx, zy;

    KERMA_HD explicit Factors(const SymmetricMatrix& m) {
        per_pivot.x = 1 / m.xx;
        yx = m.xy * per_pivot.x;
        zx = m.xz * per_pivot.x;
        per_pivot.y = 1 / (m.yy - yx * m.xy);
        const float yz = m.yz - zx * m.xy;
        zy = yz * per_pivot.y;
        per_pivot.z = 1 / (m.zz - zx * m.xz - zy * yz);
    }

    KERMA_HD Vec3 solve(Vec3 v) const {
        v.y -= yx * v.x;
        v.z -= zx * v.x + zy * v.y;
        v *= per_pivot;
        v.y -= zy * v.z;
        v.x -= yx * v.y + zx * v.z;
        return v;
    }
};

/// The planes of the triangles round a vertex. All go through it, so a matrix about the vertex
/// says everything, and nothing depends on where the mesh lies.
struct Quadric {
    SymmetricMatrix planes; ///< `at` an offset: the sum of area times squared distance
    Vec3 normal;            ///< dotted with an offset: six times the volume that it sweeps
};

/// The offset from an edge's middle that is nearest to the planes of both ends, which lie at -half
/// and +half. It sweeps no volume, unless `normal`, the sum over all their triangles, is zero.
KERMA_HD inline Vec3 best_offset(const Quadric& a, const Quadric& b, const Vec3& half,
                                 const Vec3& normal) {
    // To the middle, along directions that the planes leave free. It just outweighs their rounding.
    const float pull = 1e-6F * (a.planes.trace() + b.planes.trace());
    const Factors sum(a.planes + b.planes + SymmetricMatrix{pull, pull, pull, 0, 0, 0});
    const Vec3 nearest = sum.solve(b.planes * half - a.planes * half);
    if (normal == Vec3{0}) {
        return nearest;
    }
    const Vec3 cheapest_way = sum.solve(normal);
    const float missing = glm::dot(b.normal - a.normal, half) - glm::dot(normal, nearest);
    return nearest + cheapest_way * (missing / glm::dot(normal, cheapest_way));
}

} // namespace kerma::mesh
