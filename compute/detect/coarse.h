// The exhaustive search of a small copy of the image.
#pragma once

#include "compute/detect/methods.h"
#include "compute/detect/pose.h"

namespace kerma::detect {

/// Angles and scales in steps that change a level's template little, but that move its ends by a
/// pixel at least.
struct PoseSteps {
    std::vector<float> angles, scales;

    PoseSteps(const PatternLevel& level, const PoseLimits& limits);
};

/// The peaks, in place and angle, that reach `least_score`. Adds the score map to the stages.
std::vector<Candidate> search_coarsely(const Search& search, int level, const PoseLimits& limits,
                                       float least_score, Detection& detection);

} // namespace kerma::detect
