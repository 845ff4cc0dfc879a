#include "compute/neutron/material_map.h"

namespace kerma::neutron {

MaterialMap::MaterialMap(Problem problem)
    : problem_(std::move(problem)), geometry_(problem_, arrays_) {}

std::optional<Medium> MaterialMap::at(const DVec3& point_mm) const {
    const Space& space = geometry_.space;
    return contains(space.world.solid, point_mm)
               ? std::optional{space.layers.at_point(point_mm).medium}
               : std::nullopt;
}

[[gnu::flatten]] void
MaterialMap::walk(const Ray& ray, double length_mm,
                  const std::function<bool(const Span&, const Medium&)>& visit) const {
    const Space& space = geometry_.space;
    const Span inside = cross(space.world.solid, ray, 0).within({0, length_mm});
    for (double at = inside.begin; at < inside.end;) {
        const Step step = space.layers.next(ray, at, inside.end);
        if (!visit({at, step.end}, step.medium)) {
            return;
        }
        at = step.end;
    }
}

} // namespace kerma::neutron
