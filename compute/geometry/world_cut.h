// Masses in a world that cuts off whatever reaches out of it, as a neutron run's does. The world
// is a navigator's first body, and convex.
#pragma once

#include "compute/geometry/navigator.h"

#include <vector>

namespace kerma {

/// The part of a span that lies in the world; it has no length if none does.
Span within_world(const Navigator& matter, const Ray& ray, const Span& span);

/// Scales each voxel's density by the share of it that lies in the world.
void cut_to_world(const Navigator& matter, const Grid& grid, std::vector<float>& densities);

} // namespace kerma
