// A coincidence as reconstruction sees it.
#pragma once

#include "compute/geometry/gantry.h"
#include "compute/model/pet/events.h"
#include "compute/pet/draws.h"

namespace kerma::pet {

struct alignas(16) ImageEvent {
    std::uint32_t first_crystal, second_crystal;
    std::int32_t lag_ps;
    CoincidenceKind kind;
};

/// From the first crystal to the second. Its ends are spread over their crystals, or bins and
/// voxels that no two centres join would stay empty.
struct EventLine {
    Ray ray;
    float length_mm;
    float offset; ///< a uniform number of its own

    /// `key` differs from event to event.
    KERMA_HD EventLine(const Gantry& gantry, std::uint32_t first_crystal,
                       std::uint32_t second_crystal, std::uint64_t key) {
        const Bits bits = draw_bits(0, Stream::dither, key, second_crystal);
        const auto shift = [&](int i) { return (to_uniform(bits[i]) - 0.5F) * 0.999F; };
        const Vec3 first = gantry.point_of(first_crystal, {shift(0), shift(1)});
        const Vec3 path = gantry.point_of(second_crystal, {shift(2), shift(3)}) - first;
        length_mm = glm::length(path);
        ray = {first, length_mm > 0 ? path / length_mm : gantry.axes[2]};
        offset = to_uniform(bits[0] << 23 | (bits[1] & 0x1FFU) << 14);
    }
};

/// A line in the scanner's frame, as a sinogram has it.
struct SinogramPlace {
    Vec2 heading{1, 0}; ///< seen along the axis, with y >= 0
    bool reversed = false;
    float aside_mm = 0; ///< from the axis, to the left of the heading
    float z_mm = 0;     ///< where it is nearest to the axis
    float slope = 0;    ///< of z, along the heading

    KERMA_HD explicit SinogramPlace(const Ray& own) {
        const float speed = glm::length(Vec2(own.direction));
        if (speed > 1e-6F) {
            reversed = own.direction.y < 0;
            const Vec3 along = own.direction / (reversed ? -speed : speed);
            heading = Vec2(along);
            slope = along.z;
        }
        aside_mm = aside_of(Vec2(own.origin));
        z_mm = own.origin.z - slope * glm::dot(heading, Vec2(own.origin));
    }

    /// Of the parallel line through a point.
    KERMA_HD float aside_of(const Vec2& point) const {
        return heading.x * point.y - heading.y * point.x;
    }
    /// Of `count` equal steps of angle from 0 to 180°.
    KERMA_HD int view(int count) const {
        const float half_turns = fabsf(atan2f(heading.y, heading.x)) / static_cast<float>(pi);
        return glm::min(static_cast<int>(half_turns * static_cast<float>(count)), count - 1);
    }
};

} // namespace kerma::pet
