// Random numbers that belong to a decay but not to its photons' flights.
#pragma once

#include "compute/core/random.h"
#include "compute/core/sampling.h"

namespace kerma::pet {

/// Each is independent of the others, and of Random's, which is 0.
enum class Stream : std::uint32_t { origin = 1, time, blur, slice, dither };

using Bits = std::array<std::uint32_t, 4>;

KERMA_HD inline Bits draw_bits(std::uint64_t seed, Stream stream, std::uint64_t index,
                               std::uint32_t draw = 0) {
    return philox({draw, static_cast<std::uint32_t>(stream), static_cast<std::uint32_t>(index),
                   static_cast<std::uint32_t>(index >> 32)},
                  seed);
}

/// What `gaussians` never reaches, given the numbers of `to_uniform`.
inline constexpr double widest_sigmas = 6;

/// Two independent normal deviates (Box and Muller).
KERMA_HD inline Vec2 gaussians(float radial, float angular) {
    return on_circle(angular) * sqrtf(greater(-2 * logf(radial), 0));
}

/// The `index`th of a sequence that fills the unit cube evenly (Roberts's).
KERMA_HD inline Vec3 even_point(int index) {
    const DVec3 steps{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    return glm::fract(0.5 + steps * static_cast<double>(index));
}

} // namespace kerma::pet
