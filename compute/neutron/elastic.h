// Elastic scattering on an atom of a free gas.
#pragma once

#include "compute/neutron/laws.h"
#include "compute/neutron/neutron.h"

namespace kerma::neutron {

/// The velocity of the atom that is hit, in roots of a neutron's energy. Atoms are met in
/// proportion to their relative speed; the cross section is taken as constant over that range.
KERMA_HD inline Vec3 draw_target(const NuclideTable& nuclide, const Neutron& neutron,
                                 Random& random) {
    const float thermal_speed = sqrtf(nuclide.kt / nuclide.mass_ratio);
    const float own = sqrtf(neutron.energy) / thermal_speed;
    // (own + x) x² exp(-x²) bounds the density, and is a mixture of two gamma laws in x².
    const float cubic_share = 2 / (2 + sqrtf(static_cast<float>(pi)) * own);
    for (;;) {
        const Vec4 u = random.draw();
        const Vec4 v = random.draw();
        const float x = sqrtf(u.w < cubic_share ? greater(-logf(u.x * u.y), 0) : draw_maxwell(u));
        const float versine = 2 * v.x;
        const float relative = sqrtf((own - x) * (own - x) + 2 * own * x * versine);
        if (!(v.y * (own + x) > relative)) {
            return deflect(neutron.ray.direction, versine, v.z) * (x * thermal_speed);
        }
    }
}

KERMA_HD inline void scatter_elastically(Pool pool, const NuclideTable& nuclide, Neutron& neutron,
                                         Random& random) {
    constexpr float at_rest_above_kt = 400;
    const float mass = nuclide.mass_ratio;
    const bool moves =
        nuclide.kt > 0 && (mass <= 1 || neutron.energy < at_rest_above_kt * nuclide.kt);
    const Vec3 target = moves ? draw_target(nuclide, neutron, random) : Vec3{0};
    const Vec3 velocity = neutron.ray.direction * sqrtf(neutron.energy);
    const Vec3 centre = (velocity + mass * target) / (mass + 1);
    const Vec3 arriving = velocity - centre;
    const float speed = glm::length(arriving);
    const Vec4 u = random.draw();
    const float cosine = draw_cosine(pool, nuclide.elastic_angles, neutron.energy, u.x, u.y);
    const Vec3 leaving = centre + speed * deflect(arriving / speed, 1 - cosine, u.z);
    const float energy = glm::dot(leaving, leaving);
    if (energy > 1e-30F) { // rounding can bring either speed to 0
        neutron.energy = energy;
        neutron.ray.direction = leaving / sqrtf(energy);
    }
}

} // namespace kerma::neutron
