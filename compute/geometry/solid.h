// Where rays cross the exact shapes.
#pragma once

#include "compute/core/device.h"
#include "compute/geometry/triangle_tree.h"
#include "compute/model/shape_kind.h"

#include <array>
#include <cmath>

namespace kerma {

struct Grid;
struct Shape;

/// A CutPlane as kernels see it, with a normal of length 1.
struct SolidCut {
    Vec3 normal;
    float offset;

    /// How far a point of the solid's frame lies on the side that is removed.
    KERMA_HD float beyond(const Vec3& point) const { return glm::dot(point, normal) - offset; }
};

/// A shape as kernels see it. A GPU reads its first four members in four loads.
struct alignas(16) Solid {
    ShapeKind kind = ShapeKind::box;
    Vec3 center{0};
    Mat3 axes{1};
    Vec3 half{0}; ///< half the size of the box round it, uncut, along its own axes
    std::array<float, 10> coefficients{};
    float mesh_scale = 1;
    int cut_count = 0;
    union { // a mesh has no cuts, so they cost no room
        TriangleTree mesh{};
        std::array<SolidCut, max_cuts> cuts;
    };

    /// Whether the kernels for KERMA_PLAIN_GEOMETRY know it.
    bool is_plain() const { return kind != ShapeKind::mesh && cut_count == 0; }

    /// Calls `visit(cut, index)`. The loop unrolls, so a kernel's arguments need no local copy.
    template <class Visit>
    KERMA_HD void for_each_cut(Visit visit) const {
        if (full_geometry && cut_count > 0) {
            for (int i = 0; i < max_cuts; ++i) {
                if (i < cut_count) {
                    visit(cuts[i], i);
                }
            }
        }
    }

    /// Whether a ray that has left it never comes back.
    KERMA_HD bool convex() const { return kind != ShapeKind::quadric && kind != ShapeKind::mesh; }
    KERMA_HD Vec3 to_local(const Vec3& point) const { return (point - center) * axes; }
    KERMA_HD Vec3 to_patient(const Vec3& local) const { return center + axes * local; }
};

/// A mesh's solid refers to the shape's `surface`, in host memory.
Solid make_solid(const Shape& shape);

/// The solid for kernels on a device, which need a mesh's triangles in their own memory.
Solid on_device(Solid solid, Device device);

/// The box that a grid fills.
Solid make_solid(const Grid& grid);

namespace solid_detail {

/// A line in a solid's own frame, from its point nearest the centre. Working there keeps small
/// solids exact however far away the ray starts.
struct Chord {
    Vec3 point;
    Vec3 direction;
    float enter = -static_cast<float>(far_away_mm);
    float leave = static_cast<float>(far_away_mm);

    KERMA_HD void keep(float from, float to) {
        enter = greater(enter, from);
        leave = lesser(leave, to);
    }
    KERMA_HD void miss() { leave = enter; }

    /// Keeps the part where -half <= offset + slope * t < half.
    KERMA_HD void keep_slab(float offset, float slope, float half) {
        if (fabsf(slope) < 1e-20F) {
            if (offset < -half || offset >= half) {
                miss();
            }
            return;
        }
        const float inverse = 1 / slope;
        const float middle = -offset * inverse;
        const float reach = half * fabsf(inverse);
        keep(middle - reach, middle + reach);
    }

    /// Keeps the part that a cut leaves.
    KERMA_HD void keep_behind(const SolidCut& cut) {
        const float beyond = cut.beyond(point);
        const float slope = glm::dot(direction, cut.normal);
        if (fabsf(slope) < 1e-20F) {
            if (beyond > 0) {
                miss();
            }
            return;
        }
        const float crossing = -beyond / slope;
        keep(slope < 0 ? crossing : enter, slope < 0 ? leave : crossing);
    }

    KERMA_HD void keep_box(const Vec3& half) {
        if (smallest(glm::abs(direction)) >= 1e-20F) { // one test for all three, nearly always
            const Vec3 inverse = 1.0F / direction;
            const Vec3 reach = half * glm::abs(inverse);
            keep(largest(-point * inverse - reach), smallest(-point * inverse + reach));
            return;
        }
        keep_slab(point.x, direction.x, half.x);
        keep_slab(point.y, direction.y, half.y);
        keep_slab(point.z, direction.z, half.z);
    }

    /// Keeps the part within `radius` of the z axis.
    KERMA_HD void keep_tube(float radius) {
        const Vec2 across(direction);
        const float speed2 = glm::dot(across, across);
        const float middle = speed2 > 1e-20F ? -glm::dot(Vec2(point), across) / speed2 : 0;
        const Vec2 nearest = Vec2(point) + across * middle;
        const float room = radius * radius - glm::dot(nearest, nearest);
        if (room <= 0) {
            miss();
        } else if (speed2 > 1e-20F) {
            const float reach = sqrtf(room / speed2);
            keep(middle - reach, middle + reach);
        }
    }
};

/// The terms of second order, as a symmetric bilinear form.
KERMA_HD inline float quadric_form(const std::array<float, 10>& q, const Vec3& u, const Vec3& v) {
    return q[0] * u.x * v.x + q[1] * u.y * v.y + q[2] * u.z * v.z +
           0.5F * (q[3] * (u.x * v.y + u.y * v.x) + q[4] * (u.x * v.z + u.z * v.x) +
                   q[5] * (u.y * v.z + u.z * v.y));
}

KERMA_HD inline float quadric_value(const std::array<float, 10>& q, const Vec3& p) {
    return quadric_form(q, p, p) + q[6] * p.x + q[7] * p.y + q[8] * p.z + q[9];
}

/// Keeps the first part where the quadric is negative that ends after `after`.
KERMA_HD inline void keep_quadric(Chord& chord, const std::array<float, 10>& q, Distance shift,
                                  Distance after) {
    constexpr auto far = static_cast<float>(far_away_mm);
    const Vec3& d = chord.direction;
    // Along the line it is a t² + 2 b t + c.
    const float a = quadric_form(q, d, d);
    const float b = quadric_form(q, chord.point, d) + 0.5F * (q[6] * d.x + q[7] * d.y + q[8] * d.z);
    const float c = quadric_value(q, chord.point);
    const float discriminant = b * b - a * c;
    if (discriminant <= 0) {
        if (a > 0 || (a == 0 && c >= 0)) {
            chord.miss();
        }
        return;
    }
    const float root = -(b + copysignf(sqrtf(discriminant), b));
    const float one = c / root;
    const float other = a != 0 ? root / a : copysignf(far, root);
    const float low = lesser(one, other);
    const float high = greater(one, other);
    if (a >= 0) {
        chord.keep(low, high);
    } else if (low > chord.enter && shift + low > after) {
        chord.keep(-far, low);
    } else {
        chord.keep(high, far);
    }
}

inline constexpr float sin60 = 0.8660254F;

} // namespace solid_detail

/// The first stretch of a ray inside a solid from `after` on; empty if there is none.
KERMA_HD inline Span cross(const Solid& solid, const Ray& ray, Distance after,
                           Reach reach = Reach::to_surface) {
    using namespace solid_detail;
    const Displacement from_center = Displacement(ray.origin) - Displacement(solid.center);
    const Distance shift = -glm::dot(Vec3(from_center), ray.direction);
    Chord chord{Vec3(from_center + Displacement(ray.direction) * shift) * solid.axes,
                ray.direction * solid.axes};
    const Vec3& p = chord.point;
    const Vec3& d = chord.direction;
    const Vec3 half = solid.half;
    // The cuts come first, since they decide which of a quadric's two stretches is the first.
    solid.for_each_cut([&chord](const SolidCut& cut, int) { chord.keep_behind(cut); });
    switch (solid.kind) {
    case ShapeKind::box:
        chord.keep_box(half);
        break;
    case ShapeKind::sphere: {
        const float middle = -glm::dot(p, d); // what rounding left of the shift
        const float room = solid.half.x * solid.half.x - glm::dot(p, p) + middle * middle;
        const float half_chord = sqrtf(greater(room, 0));
        chord.keep(middle - half_chord, middle + half_chord);
        break;
    }
    case ShapeKind::cylinder:
        chord.keep_slab(p.z, d.z, solid.half.z);
        chord.keep_tube(solid.half.x);
        break;
    case ShapeKind::hexagon:
        chord.keep_slab(p.z, d.z, solid.half.z);
        chord.keep_slab(p.y, d.y, solid.half.y);
        chord.keep_slab(sin60 * p.x + 0.5F * p.y, sin60 * d.x + 0.5F * d.y, solid.half.y);
        chord.keep_slab(sin60 * p.x - 0.5F * p.y, sin60 * d.x - 0.5F * d.y, solid.half.y);
        break;
    case ShapeKind::quadric:
        chord.keep_box(solid.half);
        keep_quadric(chord, solid.coefficients, shift, after);
        break;
    case ShapeKind::mesh:
        return full_geometry ? cross_tree(solid.mesh, p / solid.mesh_scale, d, solid.mesh_scale,
                                          shift, after, reach)
                             : Span{};
    }
    return {glm::max(shift + chord.enter, after), shift + chord.leave};
}

/// Whether a point in the solid's own frame lies more than `margin` beyond one of its cuts.
KERMA_HD inline bool is_cut_off(const Solid& solid, const Vec3& p, float margin = 0) {
    bool off = false;
    solid.for_each_cut([&](const SolidCut& cut, int) { off = off || cut.beyond(p) > margin; });
    return off;
}

/// For a point in the solid's own frame, and as if it had no cuts.
KERMA_HD inline bool uncut_contains(const Solid& solid, const Vec3& p) {
    if (largest(glm::abs(p) - solid.half) > 0) {
        return false;
    }
    switch (solid.kind) {
    case ShapeKind::sphere:
        return glm::dot(p, p) < solid.half.x * solid.half.x;
    case ShapeKind::cylinder:
        return p.x * p.x + p.y * p.y < solid.half.x * solid.half.x;
    case ShapeKind::hexagon:
        return solid_detail::sin60 * fabsf(p.x) + 0.5F * fabsf(p.y) < solid.half.y;
    case ShapeKind::quadric:
        return solid_detail::quadric_value(solid.coefficients, p) < 0;
    case ShapeKind::mesh:
        return full_geometry && tree_contains(solid.mesh, p / solid.mesh_scale);
    default:
        return true;
    }
}

/// For a point in the solid's own frame.
KERMA_HD inline bool contains_local(const Solid& solid, const Vec3& p) {
    return uncut_contains(solid, p) && !is_cut_off(solid, p);
}

KERMA_HD inline bool contains(const Solid& solid, const Vec3& point) {
    return contains_local(solid, solid.to_local(point));
}

} // namespace kerma
