// From a decay to the photons that leave it.
#pragma once

#include "compute/geometry/navigator.h"
#include "compute/pet/decay_slice.h"
#include "compute/pet/positron_path.h"
#include "compute/photon/interactions.h"

namespace kerma::pet {

/// The topmost matter at a point; its material is negative outside the world.
KERMA_HD inline Medium medium_at(const Navigator& matter, const Vec3& point) {
    for (int i = matter.body_count - 1; i >= 0; --i) {
        const Body& body = matter.bodies[i];
        if (contains(body.solid, point)) {
            return body.is_phantom ? matter.voxel_medium(matter.phantom.coordinates(point))
                                   : body.medium;
        }
    }
    return {-1, 0};
}

/// Moves a positron along a line until it has crossed as much mass as `water_mm` of water has.
/// False if it leaves the world. One that starts in a gas is taken to be in a drop of water there:
/// a bare source in air is not what anyone means.
KERMA_HD inline bool stop_positron(const Navigator& matter, Ray& ray, float water_mm) {
    constexpr float gas_g_cm3 = 0.01F;
    bool moved = false;
    const auto stops_within = [&](double at, float length, float density) {
        const bool in_drop = !moved && (at > 0 || density < gas_g_cm3);
        if (in_drop || water_mm < density * length) {
            ray.origin = ray.at(in_drop ? water_mm : at + water_mm / density);
            return true;
        }
        water_mm -= density * length;
        moved = true;
        return false;
    };
    for (double at = 0;;) {
        const Stretch stretch = matter.next(ray, at);
        if (stretch.body < 0) {
            return stops_within(at, 0, 0);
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
        at = stretch.span.end;
    }
}

/// The straight line from a track's start to its end, over the track's length. Its density grows as
/// the cube, for a mean of 0.8.
KERMA_HD inline float detour_factor(float uniform) {
    return sqrtf(sqrtf(uniform));
}

struct Branch {
    float cumulative = 1;
    int paths = -1; ///< its row of quantiles; negative where there is no positron
    Vec2 gamma_kev{0};
    bool late = false;
};

/// A column of Walker's alias table over the voxels of a map that have activity.
struct MapColumn {
    std::uint32_t keep; ///< the chance of `own`, in 2⁻³²
    std::uint32_t own, other;
};

enum class Origin { point, volume, map };

struct Emitter {
    Origin origin = Origin::point;
    /// For a map, `center` is the grid's corner and `axes` are a voxel's edges.
    Solid place;
    std::uint32_t cumulative = 0; ///< of the shares within its group, in 2⁻³²
    int first_branch = 0, branch_count = 0;

    const MapColumn* columns = nullptr;
    std::uint32_t column_count = 0;
    std::uint32_t row_voxels = 0, slice_voxels = 0;

    const std::uint8_t* allowed = nullptr; ///< for each material; null where it is not confined
    Vec2 densities{0};

    KERMA_HD bool holds(const Navigator& matter, const Vec3& local) const {
        if (!contains_local(place, local)) {
            return false;
        }
        if (allowed == nullptr) {
            return true;
        }
        const Medium medium = medium_at(matter, place.to_patient(local));
        return medium.material >= 0 && allowed[medium.material] != 0 &&
               medium.density_g_cm3 >= densities.x && medium.density_g_cm3 <= densities.y;
    }

    KERMA_HD Vec3 sample(const Navigator& matter, const Bits& bits, Random& random) const {
        if (origin == Origin::point) {
            return place.center;
        }
        if (origin == Origin::map) {
            const std::uint64_t count = column_count;
            const MapColumn column = columns[(bits[1] * count + (bits[2] * count >> 32)) >> 32];
            const std::uint32_t at = bits[3] < column.keep ? column.own : column.other;
            const glm::uvec3 voxel{at % row_voxels, at % slice_voxels / row_voxels,
                                   at / slice_voxels};
            return place.to_patient(Vec3(voxel) + Vec3(random.draw()));
        }
        while (true) {
            const Vec3 local = (2.0F * Vec3(random.draw()) - 1.0F) * place.half;
            if (holds(matter, local)) {
                return place.to_patient(local);
            }
        }
    }
};

/// A photon on its way.
struct Traveller {
    Ray ray{};
    float energy_kev = 0;
    float path_mm = 0;       ///< since the decay
    std::int16_t panel = -1; ///< that it is in
    std::uint8_t photon = 0; ///< as in CrystalEvent
    std::uint8_t flags = 0;
};

/// The photons of a decay that have yet to be followed: two from the annihilation and two gammas,
/// or in the place of one that has been taken, the twin of a pair that it made.
struct WaitingPhotons {
    std::array<Traveller, 4> list;
    int count = 0;

    KERMA_HD void push(const Traveller& traveller) { list[count++] = traveller; }
    KERMA_HD Traveller pop() { return list[--count]; }
};

struct Emission {
    const Emitter* emitters = nullptr;
    const Branch* branches = nullptr;
    const PathQuantiles* paths = nullptr;
    bool one_group = true;
    /// In place of the emitters. A positron's energy has been replaced by its track's length.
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
            const Bits bits = draw_bits(seed, Stream::origin, decay);
            const Emitter& emitter = choose(one_group ? slices.list[0] : slices.of(decay), bits[0]);
            const Branch* const own = branches + emitter.first_branch;
            const Branch& branch = own[first_above(u.x, emitter.branch_count,
                                                   [own](int i) { return own[i].cumulative; })];
            positron.origin = emitter.sample(matter, bits, random);
            emit_gammas(branch, positron.origin, random, out);
            if (branch.paths < 0) {
                return;
            }
            if (positron_range) {
                const Vec4 v = random.draw();
                positron.direction = isotropic(v.x, v.y);
                const float at = v.z * path_steps;
                const float* const path = paths[branch.paths].data() + static_cast<int>(at);
                path_mm = path[0] + (path[1] - path[0]) * (at - floorf(at));
            }
        }
        if (!positron_range || stop_positron(matter, positron, path_mm * detour_factor(u.y))) {
            annihilate(positron.origin, isotropic(u.z, u.w), random, out);
        }
    }

private:
    KERMA_HD const Emitter& choose(const DecaySlice& slice, std::uint32_t bits) const {
        const Emitter* const own = emitters + slice.first_emitter;
        return own[first_above(bits, slice.emitter_count,
                               [own](int i) { return own[i].cumulative; })];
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
