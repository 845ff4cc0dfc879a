// How an electron or a positron moves: a class II condensed history with a random hinge (Sempau,
// Wilderman and Bielajew, Phys. Med. Biol. 45 (2000) 2263).
//
// Its countless soft collisions are lumped. They slow it down steadily, and turn it once in each
// step, at a uniformly random point: the hinge. Hard events come by mean free paths. A magnetic
// field turns it in equal kicks. So it carries three budgets, and flies in straight segments that
// spend them; a wall changes the rates of spending, and nothing else.
//
// Invariant: but for the field, every rate is proportional to density. That is why Fano's theorem
// holds across any surface, and why no distance to the nearest surface is needed.
#pragma once

#include "compute/electron/interactions.h"
#include "compute/photon/flight.h"
#include "compute/source/particle.h"

namespace kerma::electron {

struct MagneticField {
    Vec3 axis{0, 0, 1};
    float tesla = 0;
    /// A box from outside which it brings back no particle that has been in matter.
    Vec3 low_mm{0}, high_mm{0};
};

/// What a particle has left of its budgets.
struct Course {
    Distance at = 0;        ///< along its ray, which starts at its last turn
    float to_hinge = 0;     ///< in λ₁; 0 at a hinge
    float past_hinge = -1;  ///< the rest of that step; negative before the first
    float to_collision = 0; ///< in mean free paths
    float to_kick = 0;      ///< radians
    /// Its stopping power up to the next hinge, over the mean. On its last flight, the energy with
    /// which that began.
    float loss_factor = 1;
    float spare = 0;        ///< a uniform number for scoring, which the history does not use
    int material = 0;       ///< that it was last in
    std::uint16_t idle = 0; ///< kicks and reflections since it was last in matter
    std::uint8_t node = 0;  ///< of this step's deflections
    std::uint8_t early = 0; ///< how many shortened steps are left, this one included
    bool met_matter = false;
};

/// A beam's angles must be right after any depth, however thin. So its first steps are short, and
/// double after so many each: none adds more than a quarter to what went before.
inline constexpr int steps_of_a_size = 4;

inline constexpr float kick_radians = 0.25F;

enum class Ending { wall, hinge, collision, kick, rest, mirror, escape };

/// A straight piece of a track, in one medium.
struct Segment {
    Span span; ///< along the particle's ray
    float loss_kev = 0;
    Medium medium;
    int body = -1; ///< negative in vacuum
    Ending ending = Ending::wall;
};

/// Starts a new ray from where the particle is.
KERMA_HD inline void turn_to(Particle& particle, Course& course, const Vec3& direction) {
    particle.ray = {particle.ray.at(course.at), direction};
    course.at = 0;
}

/// Turns a particle at its hinge, or draws the budgets of a new one; and lays out its next step.
KERMA_HD inline void hinge(Particle& particle, Course& course, const CrossSections& xs,
                           Random& random) {
    const int row = CrossSections::row_of(course.material, particle.species == Species::positron);
    const auto size = [&course] { return (course.early + steps_of_a_size - 1) / steps_of_a_size; };
    const Vec4 u = random.draw();
    const float depth = -logf(u.x);
    if (course.past_hinge < 0) {
        course.to_collision = depth;
        course.to_kick = kick_radians * u.y;
        course.spare = low_bits(u.x);
        if (particle.energy_kev <= xs.cut_off_kev) {
            course.loss_factor = particle.energy_kev;
            return;
        }
    } else {
        const Deflections& table =
            xs.deflections[(row * shape_nodes + course.node) * xs.step_sizes + size()];
        const float at = deflection_scale * sqrtf(depth);
        const int low = static_cast<int>(at);
        const float root = table[low] + (table[low + 1] - table[low]) * (at - floorf(at));
        turn_to(particle, course, deflect(particle.ray.direction, lesser(root * root, 2), u.y));
        course.early -= course.early > 0 ? 1 : 0;
    }
    course.node = CrossSections::pick_shape_node(particle.energy_kev, low_bits(u.y));
    const float step = xs.steps[course.node] / static_cast<float>(1 << size());
    course.to_hinge = greater(course.past_hinge, 0) + u.z * step;
    course.past_hinge = (1 - u.z) * step;

    // Straggling: a uniform factor with the variance of the soft losses, as far as it can have it.
    const float variance =
        xs.event_rate(&EventRates::straggling, row, particle.energy_kev) / course.to_hinge;
    course.loss_factor = 1 + sqrtf(3 * lesser(variance, 0.3F)) * (2 * u.w - 1);
}

/// Turns a particle round the field by one kick.
KERMA_HD inline void kick(Particle& particle, Course& course, const MagneticField& field) {
    const Vec3& d = particle.ray.direction;
    const Vec3 along = field.axis * glm::dot(d, field.axis);
    const float sine =
        particle.species == Species::positron ? sinf(kick_radians) : -sinf(kick_radians);
    turn_to(particle, course,
            glm::normalize(along + (d - along) * cosf(kick_radians) +
                           glm::cross(d, field.axis) * sine));
    course.to_kick = kick_radians;
}

/// The stretch of one medium, or of vacuum, that a particle is about to enter.
KERMA_HD inline Segment stretch_ahead(const Navigator& matter, const Particle& particle,
                                      Distance at, BodyRange own) {
    photon::Flight open;
    if (full_geometry && matter.world.reflecting != 0) {
        photon::stop_at_mirror(matter.world, particle.ray, open);
    }
    const Ending at_end = open.meets_mirror ? Ending::mirror : Ending::escape;
    if (at >= open.length) {
        return {.span = {at, at}, .ending = at_end};
    }
    // Among many bodies it looks about two ranges in water ahead, or as far again as it has come.
    const Distance limit =
        full_geometry && matter.hierarchy.size > 0
            ? glm::min(2 * at + Distance{0.01} * particle.energy_kev, open.length)
            : open.length;
    const Step step = matter.next(particle.ray, at, limit, own);
    if (step.body < 0 || step.span.begin > at) {
        const Distance end = glm::min(step.body < 0 ? step.span.end : step.span.begin, open.length);
        return {.span = {at, end}, .ending = end < open.length ? Ending::wall : at_end};
    }
    const Body& body = matter.bodies[step.body];
    const MediumStep part =
        body.is_phantom ? matter.through_voxels(particle.ray, at, step.span.end, step.layer, 3)
                        : MediumStep{step.span.end, body.medium};
    return {.span = {at, part.end},
            .medium = part.medium,
            .body = part.medium.density_g_cm3 > 0 ? step.body : -1};
}

/// Takes energy from a particle. If that brings it to the cut-off, its last flight begins.
KERMA_HD inline void slow_to(Particle& particle, Course& course, float kev,
                             const CrossSections& xs) {
    if (particle.energy_kev > xs.cut_off_kev && kev <= xs.cut_off_kev) {
        course.loss_factor = kev;
    }
    particle.energy_kev = kev;
}

/// Flies to the end of a stretch, or until a budget or the energy runs out. Rates are those of the
/// segment's middle energy, which a first guess with those of its start finds.
KERMA_HD inline Segment fly(Segment segment, Particle& particle, Course& course,
                            const CrossSections& xs, const MagneticField& field) {
    constexpr float never = 1e30F;
    constexpr float kev_per_tesla_mm = 299.792458F;
    constexpr float greatest_loss_share = 0.3F;

    const float kev = particle.energy_kev;
    const bool in_matter = segment.body >= 0;
    const bool last_flight = kev <= xs.cut_off_kev;
    const float floor_kev =
        last_flight ? 0 : greater(xs.cut_off_kev, (1 - greatest_loss_share) * kev);
    const int row =
        CrossSections::row_of(segment.medium.material, particle.species == Species::positron);
    const float density = segment.medium.density_g_cm3;
    const float log_density = logf(greater(density, 1e-20F));
    const float to_wall = segment.span.length();

    Rates rates;
    float turning = 0;
    float to_floor = never;
    float to_hinge = never;
    float to_collision = never;
    float to_kick = never;
    float length = 0;
    KERMA_UNROLL
    for (int guess = 0; guess < 2; ++guess) {
        const float middle_kev = kev - 0.5F * rates.stopping * length;
        if (in_matter && !last_flight) {
            rates = guess == 0 ? xs.rough_rates(row, kev, density)
                               : xs.rates_at(row, middle_kev, density, log_density);
            rates.stopping *= course.loss_factor;
            to_hinge = course.to_hinge / rates.scattering;
            to_collision = course.to_collision / rates.hard;
        } else if (in_matter && course.loss_factor < xs.stationary_kev) {
            rates.stopping = 1e6F * kev;
        } else if (in_matter && guess == 0) {
            const auto last = [&](float EventRates::* rate) {
                return density * xs.event_rate(rate, row, course.loss_factor);
            };
            rates.stopping = last(&EventRates::last_stopping);
            if (particle.species == Species::positron) {
                rates.hard = last(&EventRates::last_annihilation);
                to_collision = course.to_collision / rates.hard;
            }
        }
        to_floor = in_matter ? (kev - floor_kev) / rates.stopping : never;
        if (field.tesla > 0) {
            turning = kev_per_tesla_mm * field.tesla / momentum_kev(middle_kev);
            to_kick = course.to_kick / turning;
        }
        length = lesser(lesser(lesser(to_wall, to_floor), lesser(to_hinge, to_collision)), to_kick);
    }

    if (length < to_wall) {
        segment.span.end = segment.span.begin + length;
        segment.ending = length == to_floor       ? Ending::wall
                         : length == to_hinge     ? Ending::hinge
                         : length == to_collision ? Ending::collision
                                                  : Ending::kick;
    }
    const float left_kev =
        length == to_floor ? floor_kev : greater(kev - rates.stopping * length, floor_kev);
    segment.loss_kev = kev - left_kev;
    segment.ending = left_kev == 0 ? Ending::rest : segment.ending;
    slow_to(particle, course, left_kev, xs);

    const auto spend = [length](float budget, float rate) {
        return greater(budget - rate * length, 1e-12F);
    };
    course.at = segment.span.end;
    course.to_hinge = segment.ending == Ending::hinge && left_kev > xs.cut_off_kev
                          ? 0
                          : spend(course.to_hinge, rates.scattering);
    course.to_collision = spend(course.to_collision, rates.hard);
    course.to_kick = spend(course.to_kick, turning);
    course.material = in_matter ? segment.medium.material : course.material;
    course.met_matter |= in_matter;
    course.spare = glm::fract(course.spare + 0.618034F);
    return segment;
}

} // namespace kerma::electron
