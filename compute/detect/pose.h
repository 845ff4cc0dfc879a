#pragma once

#include "compute/detect/plane.h"

namespace kerma::detect {

/// Where a template lies in an image.
struct Pose {
    Vec2 position{0}; ///< of its centre, at full size
    float angle = 0;  ///< radians, counter-clockwise as displayed
    float scale = 1;

    /// Where a step of one pixel to the template's right leads in the image.
    KERMA_HD Vec2 across() const { return scale * Vec2{cosf(angle), -sinf(angle)}; }
};

/// An offset in the template as one in the image.
KERMA_HD inline Vec2 turn(const Vec2& offset, const Vec2& across) {
    return offset.x * across + offset.y * Vec2{-across.y, across.x};
}

/// The angles and scales that are searched.
struct PoseLimits {
    float first_angle = 0, last_angle = 0;
    bool all_angles = false;
    float least_scale = 1, most_scale = 1;
};

struct Candidate {
    Pose pose;
    float score = 0;
    bool reversed = false;
};

} // namespace kerma::detect
