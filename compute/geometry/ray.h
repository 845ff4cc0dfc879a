#pragma once

#include "compute/core/vector.h"
#include "compute/geometry/variant.h"

#include <type_traits>

namespace kerma {

/// Along a ray. In double precision a foil keeps its thickness a metre from the source. Most GPUs
/// are slow at that, so plain scenes, which have nothing so thin, do without: see Matter::is_plain.
using Distance = std::conditional_t<full_geometry, double, float>;
using Displacement = glm::vec<3, Distance>;

/// Longer than any path through a scene, mm.
inline constexpr Distance far_away_mm = 1e7;

struct Ray {
    Vec3 origin;
    Vec3 direction; ///< of length 1

    KERMA_HD Vec3 at(Distance distance) const {
        return Vec3(Displacement(origin) + Displacement(direction) * distance);
    }
};

/// A ray that is aimed by round numbers, as a pencil is, may run right along the face between two
/// bodies, where rounding could put it in neither. This moves its start to one side, by a few times
/// that rounding: about 1 µm for a ray of `length_mm` = 500.
KERMA_HD inline Vec3 off_faces(const Vec3& start, float length_mm) {
    return start + Vec3{1.5e-6F, 0.93e-6F, 0.57e-6F} * (largest(glm::abs(start)) + length_mm);
}

/// A stretch of a ray.
struct Span {
    Distance begin = 0;
    Distance end = 0;

    KERMA_HD bool empty() const { return !(begin < end); }
    KERMA_HD float length() const { return static_cast<float>(end - begin); }
    KERMA_HD Span within(const Span& other) const {
        return {glm::max(begin, other.begin), glm::min(end, other.end)};
    }
};

} // namespace kerma
