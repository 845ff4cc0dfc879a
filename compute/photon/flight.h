// A photon's straight path to its next collision.
//
// One optical depth is drawn for the flight, and used up from body to body. In the phantom,
// Woodcock tracking takes the place of voxel walls: tentative collisions come at the rate of a
// majorant, and each is real with the chance of the voxel's own coefficient over that (Woodcock et
// al., ANL-7050 (1965) 557). Invariant: a zone's majorant is nowhere below a voxel's coefficient.
#pragma once

#include "compute/core/random.h"
#include "compute/photon/sampled_box.h"

namespace kerma::photon {

/// From the origin of the photon's ray to a collision, to a mirror, or out of the scene.
struct Flight {
    Distance length = far_away_mm;
    TablePoint energy;
    Vec2 spare{0}; ///< uniform numbers that the history does not use: for rounding and offsets
    bool meets_mirror = false;

    // Of the collision, if there is one.
    int body = -1;
    Medium medium;
    float pick = 0; ///< see choose_process

    KERMA_HD bool collides() const { return body >= 0; }
    KERMA_HD bool escapes() const { return !collides() && !meets_mirror; }
};

/// At a point in voxel coordinates. A CPU would spend a third of its time waiting for voxels, and
/// so asks the cells first, which stay in its cache. A GPU has other warps to run meanwhile; its
/// caches drop the voxels first, and so keep the tables and the tally.
KERMA_HD inline Medium medium_at(const Space& space, const Vec3& point) {
#ifdef __CUDA_ARCH__
    return space.matter.media[__ldcs(space.matter.voxels + space.matter.phantom.offset(point))];
#else
    if (const std::uint16_t medium = space.zones.medium_of_cell[space.zones.cell_at(point)];
        medium != ZoneMap::mixed) {
        return space.matter.media[medium];
    }
    return space.matter.voxel_medium(point);
#endif
}

/// Woodcock tracking through the phantom, with each zone's own majorant. `depth` is the optical
/// depth still to go. Returns the distance to a real collision, or `length` if there is none.
KERMA_HD inline float track_voxels(const Space& space, const Ray& ray, float length,
                                   Vec2& depth_and_pick, Random& random, Flight& flight) {
    const ZoneWalk walk(space.zones, space.matter.phantom.coordinates(ray.origin),
                        space.matter.phantom.slope(ray.direction));
    float& depth = depth_and_pick.x;
    Zone zone;
    float majorant = 0;
    // One flat loop: a warp's lanes would wait for each other in an inner one.
    for (float at = 0, exit = 0;;) {
        if (const float left = majorant * (exit - at); !(depth < left)) {
            depth -= left;
            at = exit;
            if (at >= length) {
                return length;
            }
            zone = walk.zone_at(at);
            majorant = zone.density_g_cm3 * space.xs.total(zone.material, flight.energy);
            exit = lesser(walk.exit(zone), length);
        }
        if (depth < majorant * (exit - at)) {
            at += depth / majorant;
            const Medium medium = zone.uniform ? zone.majorant() : medium_at(space, walk.point(at));
            const float pick = depth_and_pick.y * majorant;
            const float per_mm =
                medium.density_g_cm3 * space.xs.total(medium.material, flight.energy);
            KERMA_EXPECT(per_mm <= 1.001F * majorant || !zone.holds(walk.point(at)));
            if (pick < per_mm && at < length) {
                flight.medium = medium;
                flight.pick = pick / medium.density_g_cm3;
                return at;
            }
            const Vec4 u = random.draw();
            depth_and_pick = {-logf(u.x), u.y};
        }
    }
}

/// The same along a stretch in the SampledBox. True if the flight ends there.
KERMA_HD inline bool track_points(const Space& space, const Ray& ray, const Span& span,
                                  float majorant, Vec2& depth_and_pick, Random& random,
                                  Flight& flight) {
    const Vec3 start = ray.at(span.begin);
    float& depth = depth_and_pick.x;
    for (float at = 0;;) {
        if (const float left = majorant * (span.length() - at); !(depth < left)) {
            depth -= left;
            return false;
        }
        at += depth / majorant;
        const int layer = space.matter.sampled_layer(start + ray.direction * at);
        const Medium medium = layer < 0 ? Medium{} : space.matter.bodies[layer].medium;
        const float pick = depth_and_pick.y * majorant;
        if (pick < medium.density_g_cm3 * space.xs.total(medium.material, flight.energy)) {
            flight.length = span.begin + at;
            flight.body = layer;
            flight.medium = medium;
            flight.pick = pick / medium.density_g_cm3;
            flight.meets_mirror = false;
            return true;
        }
        const Vec4 u = random.draw();
        depth_and_pick = {-logf(u.x), u.y};
    }
}

/// Ends a flight at the mirror that it would meet. One that comes from behind a mirror is lost
/// there.
KERMA_HD inline void stop_at_mirror(const Enclosure& world, const Ray& ray, Flight& flight) {
    if (!world.holds(ray.origin)) {
        const Span inside = cross(world.solid, ray, 0);
        if (inside.empty() || world.shuts_out(ray, inside.begin)) {
            flight.length = inside.empty() ? far_away_mm : inside.begin;
            return;
        }
    }
    if (const Wall wall = world.exit(ray); world.reflects(wall)) {
        flight.length = wall.distance;
        flight.meets_mirror = true;
    }
}

/// `own` are the bodies that only this photon's source has.
KERMA_HD inline Flight fly(const Space& space, const Ray& ray, float energy_kev, BodyRange own,
                           Random& random) {
    const Navigator& matter = space.matter;
    const Vec4 u = random.draw();
    Flight flight{.energy = space.xs.locate(energy_kev), .spare = {u.z, u.w}};
    Vec2 depth_and_pick{-logf(u.x), u.y};
    if (full_geometry && matter.world.reflecting != 0) {
        stop_at_mirror(matter.world, ray, flight);
    }
    // Among many bodies it pays to look no farther than the photon is likely to get: as far as in
    // water or, if that has proved too near, as in the body that it is in. Any guess is unbiased.
    const bool guesses = full_geometry && matter.hierarchy.size > 0;
    const float water_per_mm = guesses ? space.xs.total(space.water, flight.energy) : 0;
    float likely_per_mm = water_per_mm;
    const SampledWay sampled(space, ray, flight.energy, own);
    for (Distance at = 0; at < flight.length;) {
        if (sampled.holds(at)) {
            const Span span{at, glm::min(sampled.span.end, flight.length)};
            if (track_points(space, ray, span, sampled.majorant, depth_and_pick, random, flight) ||
                span.end == flight.length) {
                break;
            }
            at = span.end;
        }
        const Distance limit =
            sampled.limit_from(at, guesses ? glm::min(at + (1.01F * depth_and_pick.x + 1e-3F) /
                                                               greater(likely_per_mm, 1e-12F),
                                                      flight.length)
                                           : flight.length);
        const Step step = matter.next(ray, at, limit, own, sampled.asking);
        float per_mm = 0;
        if (step.body >= 0) {
            const Body& body = matter.bodies[step.body];
            const float length = step.span.length();
            float distance = length;
            if (body.is_phantom) {
                const Ray inside{ray.at(step.span.begin), ray.direction};
                distance = track_voxels(space, inside, length, depth_and_pick, random, flight);
            } else {
                const float total = space.xs.total(body.medium.material, flight.energy);
                per_mm = body.medium.density_g_cm3 * total;
                if (depth_and_pick.x < per_mm * length) {
                    distance = depth_and_pick.x / per_mm;
                    flight.medium = body.medium;
                    flight.pick = depth_and_pick.y * total;
                }
                depth_and_pick.x = greater(depth_and_pick.x - per_mm * length, 0);
            }
            if (distance < length) {
                flight.length = step.span.begin + distance;
                flight.body = step.body;
                flight.meets_mirror = false;
                break;
            }
        }
        if (step.last) {
            break;
        }
        likely_per_mm = step.span.end < limit ? water_per_mm : per_mm;
        at = step.span.end;
    }
    return flight;
}

} // namespace kerma::photon
