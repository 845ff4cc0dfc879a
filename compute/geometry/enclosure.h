// A convex world that cuts off all that is in it, and whose faces leak or reflect.
#pragma once

#include "compute/geometry/solid.h"
#include "compute/model/world_faces.h"

namespace kerma {

/// Where a ray leaves an Enclosure.
struct Wall {
    float distance = static_cast<float>(far_away_mm); ///< stays so for a ray that is no number
    unsigned face = 0;
    Vec3 normal{0}; ///< outwards, in the solid's frame; 0 on a round face
};

/// Only faces that a ray is heading out of count, so a point that rounding has left just outside
/// is at distance 0 from one, and no particle slips through an edge.
struct Enclosure {
    Solid solid;
    unsigned reflecting = 0;

    KERMA_HD Wall exit(const Ray& ray) const {
        const Vec3 p = solid.to_local(ray.origin);
        const Vec3 d = ray.direction * solid.axes;
        Wall wall;
        const auto flats = [&](const Vec3& normal, float half, unsigned low, unsigned high) {
            const float slope = glm::dot(d, normal);
            const float distance = (copysignf(half, slope) - glm::dot(p, normal)) / slope;
            if (fabsf(slope) > 1e-20F && distance < wall.distance) {
                wall = {distance, slope > 0 ? high : low, slope > 0 ? normal : -normal};
            }
        };
        if (solid.kind == ShapeKind::box) {
            flats({1, 0, 0}, solid.half.x, face::low_x, face::high_x);
        } else if (solid.kind == ShapeKind::hexagon) {
            flats({solid_detail::sin60, 0.5F, 0}, solid.half.y, face::side, face::side);
            flats({solid_detail::sin60, -0.5F, 0}, solid.half.y, face::side, face::side);
        } else if (const Vec3 across = radial(d); glm::dot(across, across) > 1e-20F) {
            const float a = glm::dot(across, across);
            const float b = glm::dot(p, across);
            const float c = glm::dot(radial(p), radial(p)) - solid.half.x * solid.half.x;
            const float root = sqrtf(greater(b * b - a * c, 0));
            wall = {b > 0 ? -c / (b + root) : (root - b) / a, face::side};
        }
        if (solid.kind == ShapeKind::box || solid.kind == ShapeKind::hexagon) {
            flats({0, 1, 0}, solid.half.y, face::low_y, face::high_y);
        }
        if (solid.kind != ShapeKind::sphere) {
            flats({0, 0, 1}, solid.half.z, face::low_z, face::high_z);
        }
        solid.for_each_cut([&](const SolidCut& cut, int index) {
            const float slope = glm::dot(d, cut.normal);
            const float distance = -cut.beyond(p) / slope;
            if (slope > 1e-20F && distance < wall.distance) {
                wall = {distance, face::first_cut << index, cut.normal};
            }
        });
        wall.distance = wall.distance < 0 ? 0 : wall.distance;
        return wall;
    }

    KERMA_HD bool reflects(const Wall& wall) const { return (wall.face & reflecting) != 0; }

    /// Whether a ray that first meets it at this distance does so on the back of a mirror.
    KERMA_HD bool shuts_out(const Ray& ray, Distance entry) const {
        return reflects(exit({ray.at(entry), -ray.direction}));
    }

    /// The ray that starts where another meets a wall.
    KERMA_HD Ray reflected(const Ray& ray, const Wall& wall) const {
        const Vec3 point = ray.at(wall.distance);
        const bool round = wall.normal == Vec3{0};
        const Vec3 normal =
            solid.axes * (round ? glm::normalize(radial(solid.to_local(point))) : wall.normal);
        // One reflection in a million is flatter than this; left so, it would creep along the wall.
        constexpr float least_sine = 1e-3F;
        const float outwards = glm::dot(ray.direction, normal);
        return {point, glm::normalize(ray.direction -
                                      (outwards + greater(outwards, least_sine)) * normal)};
    }

    /// Inside, or on the surface but for rounding.
    KERMA_HD bool holds(const Vec3& point) const {
        const Vec3 p = solid.to_local(point);
        const float rounding = 1e-6F * largest(glm::abs(solid.center) + solid.half);
        return uncut_contains(solid, p - glm::clamp(p, -rounding, rounding)) &&
               !is_cut_off(solid, p, rounding);
    }

private:
    KERMA_HD Vec3 radial(const Vec3& v) const {
        return {v.x, v.y, solid.kind == ShapeKind::sphere ? v.z : 0};
    }
};

} // namespace kerma
