// From a decay to the photons that leave it. A decay picks its source by activity and a branch of
// its nuclide; the positron goes straight for a distance that it would in water, scaled by density,
// and annihilates there. Invariant: a decay gives at most two gammas and two annihilation photons.
#pragma once

#include "compute/pet/decay_slice.h"
#include "compute/pet/positron_range.h"
#include "compute/photon/interactions.h"
#include "compute/source/emitter.h"

namespace kerma::pet {

/// Moves a positron along a line until it has crossed as much mass as `water_mm` of water has.
/// False if it leaves the world. One that starts in a gas is taken to be in a drop of water there:
/// a bare source in air is not what anyone means.
KERMA_HD inline bool stop_positron(const Navigator& matter, Ray& ray, float water_mm) {
    constexpr float gas_g_cm3 = 0.01F;
    constexpr int most_reflections = 100;
    int reflections = 0;
    bool moved = false;
    const auto stops_within = [&](Distance at, float length, float density) {
        const bool in_drop = !moved && (at > 0 || density < gas_g_cm3);
        if (in_drop || water_mm < density * length) {
            ray.origin = ray.at(in_drop ? water_mm : at + water_mm / density);
            return true;
        }
        water_mm -= density * length;
        moved = true;
        return false;
    };
    for (Distance at = 0;;) {
        const bool mirrored = full_geometry && matter.world.reflecting != 0;
        const Wall wall = mirrored ? matter.world.exit(ray) : Wall{};
        const bool reflects = mirrored && matter.world.reflects(wall);
        const Distance limit = reflects ? wall.distance : far_away_mm;
        if (at >= limit) {
            if (!reflects || ++reflections == most_reflections) {
                return stops_within(0, 0, 0);
            }
            ray = matter.world.reflected(ray, wall);
            at = 0;
            continue;
        }
        const Step stretch = matter.next(ray, at, limit);
        at = stretch.last ? limit : stretch.span.end;
        if (stretch.body < 0) {
            continue;
        }
        const Body& body = matter.bodies[stretch.body];
        const float length = stretch.span.length();
        if (body.is_phantom) {
            const Vec3 start = matter.phantom.coordinates(ray.at(stretch.span.begin));
            const Vec3 slope = matter.phantom.slope(ray.direction);
            const float step = 0.5F / largest(glm::abs(slope));
            for (int i = 0; static_cast<float>(i) * step < length; ++i) {
                const float gone = static_cast<float>(i) * step;
                if (stops_within(stretch.span.begin + gone, lesser(step, length - gone),
                                 matter.voxel_medium(start + slope * gone).density_g_cm3)) {
                    return true;
                }
            }
        } else if (stops_within(stretch.span.begin, length, body.medium.density_g_cm3)) {
            return true;
        }
    }
}

struct Branch {
    float cumulative = 1;
    int paths = -1; ///< its row of quantiles; negative where there is no positron
    Vec2 gamma_kev{0};
    bool late = false;
};

/// What the nuclei of one emitter do.
struct DecayScheme {
    std::uint32_t cumulative = 0; ///< of the emitters' shares within their group, in 2⁻³²
    int first_branch = 0, branch_count = 0;
};

/// A photon of a decay, with what the scanner records of it.
struct DecayPhoton {
    Ray ray{};
    float energy_kev = 0;
    float path_mm = 0;       ///< since the decay
    std::int16_t panel = -1; ///< that it is in
    std::uint8_t photon = 0; ///< as in CrystalEvent
    std::uint8_t flags = 0;
};

/// The photons of a decay that have yet to be followed: two from the annihilation and two gammas,
/// or in the place of one that has been taken, the twin of a pair that it made.
using WaitingPhotons = Stack<DecayPhoton, 4>;

struct Emission {
    const Emitter* emitters = nullptr;
    const DecayScheme* schemes = nullptr; ///< of each emitter
    const Branch* branches = nullptr;
    const DistanceQuantiles* paths = nullptr;
    bool one_group = true; ///< all slices have the same emitters
    /// In place of the emitters. A positron's energy has been replaced by its distance in water.
    const PhaseSpaceRecord* records = nullptr;
    bool records_are_photons = false;

    bool positron_range = true;
    float non_collinearity = 0; ///< sigma, in radians
    std::uint64_t seed = 0;

    KERMA_HD void emit(const Navigator& matter, const DecaySlices& slices, std::uint64_t decay,
                       Random& random, WaitingPhotons& out) const {
        Ray positron{};
        float path_mm = 0;
        const Vec4 u = random.draw();
        if (records != nullptr) {
            const PhaseSpaceRecord& record = records[decay];
            positron = {record.position_mm, record.direction};
            if (records_are_photons) {
                out.push({positron, record.energy_kev});
                return;
            }
            path_mm = record.energy_kev;
        } else {
            const DecaySlice& slice = one_group ? slices.list[0] : slices.of(decay);
            if (slice.is_intrinsic()) { // another kernel follows those
                return;
            }
            const Bits bits = draw_bits(seed, Stream::origin, decay);
            const int emitter = choose(slice, bits[0]);
            const DecayScheme& scheme = schemes[emitter];
            const Branch* const own = branches + scheme.first_branch;
            const Branch& branch = own[first_above(u.x, scheme.branch_count,
                                                   [own](int i) { return own[i].cumulative; })];
            positron.origin = emitters[emitter].decay_site(matter, bits, random);
            emit_gammas(branch, positron.origin, random, out);
            if (branch.paths < 0) {
                return;
            }
            if (positron_range) {
                const Vec4 v = random.draw();
                positron.direction = isotropic(v.x, v.y);
                const float at = v.z * distance_steps;
                const float* const path = paths[branch.paths].data() + static_cast<int>(at);
                path_mm = path[0] + (path[1] - path[0]) * (at - floorf(at));
            }
        }
        if (!positron_range || stop_positron(matter, positron, path_mm)) {
            annihilate(positron.origin, isotropic(u.z, u.w), random, out);
        }
    }

private:
    KERMA_HD int choose(const DecaySlice& slice, std::uint32_t bits) const {
        const DecayScheme* const own = schemes + slice.first_emitter;
        return slice.first_emitter +
               first_above(bits, slice.emitter_count, [own](int i) { return own[i].cumulative; });
    }

    KERMA_HD static void emit_gammas(const Branch& branch, const Vec3& at, Random& random,
                                     WaitingPhotons& out) {
        if (branch.gamma_kev.x == 0) {
            return;
        }
        const Vec4 u = random.draw();
        const auto flags = static_cast<std::uint8_t>(gamma_flag | (branch.late ? late_flag : 0));
        if (branch.gamma_kev.y > 0) {
            out.push({{at, isotropic(u.z, u.w)}, branch.gamma_kev.y, 0, -1, 3, flags});
        }
        out.push({{at, isotropic(u.x, u.y)}, branch.gamma_kev.x, 0, -1, 2, flags});
    }

    /// Two Gaussian angles, one on each axis, are a Rayleigh angle at a uniform azimuth.
    KERMA_HD void annihilate(const Vec3& at, const Vec3& direction, Random& random,
                             WaitingPhotons& out) const {
        const Vec4 u = random.draw();
        const float versine = -non_collinearity * non_collinearity * logf(u.x);
        out.push({{at, deflect(-direction, versine, u.y)}, photon::electron_kev, 0, -1, 1});
        out.push({{at, direction}, photon::electron_kev});
    }
};

} // namespace kerma::pet
