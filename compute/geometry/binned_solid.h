#pragma once

#include "compute/geometry/solid.h"

namespace kerma {

/// A solid cut into equal steps along its own z or, for a sphere, along the radius.
struct BinnedSolid {
    Solid solid;
    int bins = 1;

    /// Where a bin starts, as a radius or a z.
    KERMA_HD float edge(int bin) const {
        const float share = static_cast<float>(bin) / static_cast<float>(bins);
        return solid.half.z * (solid.kind == ShapeKind::sphere ? share : 2 * share - 1);
    }

    /// Calls `visit(bin, span)` for each stretch of a ray, within `range`, that is in one bin.
    template <class Visit>
    KERMA_HD void walk(const Ray& ray, const Span& range, Visit visit) const {
        for (Distance at = range.begin; at < range.end;) {
            const Span inside = cross(solid, ray, at).within(range);
            if (inside.empty()) {
                return;
            }
            split(ray, inside, visit);
            at = solid.convex() ? range.end : inside.end;
        }
    }

private:
    KERMA_HD int bin_at(float coordinate) const {
        const float share = (coordinate - edge(0)) / (solid.half.z - edge(0));
        return glm::clamp(static_cast<int>(share * static_cast<float>(bins)), 0, bins - 1);
    }

    /// Steps through the bins in the order that the ray meets them.
    template <class Visit>
    KERMA_HD void split(const Ray& ray, const Span& inside, Visit visit) const {
        const bool shells = solid.kind == ShapeKind::sphere;
        const Vec3 start = solid.to_local(ray.at(inside.begin));
        const Vec3 direction = ray.direction * solid.axes;
        const float nearest = -glm::dot(start, direction);
        const Vec3 closest = start + direction * nearest;
        const float miss2 = glm::dot(closest, closest);
        const float length = inside.length();

        int bin = bin_at(shells ? glm::length(start) : start.z);
        bool rising = shells ? nearest <= 0 : direction.z >= 0;
        for (float from = 0; from < length;) {
            if (shells && edge(bin) * edge(bin) <= miss2) {
                rising = true; // this shell holds the closest approach
            }
            const float wall = edge(rising ? bin + 1 : bin);
            float to = length;
            if (bin != (rising ? bins - 1 : 0)) {
                const float reach = shells ? sqrtf(greater(wall * wall - miss2, 0)) : 0;
                to = shells ? nearest + (rising ? reach : -reach)
                            : (direction.z != 0 ? (wall - start.z) / direction.z : length);
                to = glm::clamp(to, from, length);
            }
            if (to > from) {
                visit(bin, Span{inside.begin + from, inside.begin + to});
            }
            from = to;
            bin += rising ? 1 : -1;
        }
    }
};

} // namespace kerma
