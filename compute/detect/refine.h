#pragma once

#include "compute/detect/methods.h"
#include "compute/detect/pose.h"

namespace kerma::detect {

/// Moves, turns and scales each candidate to where it fits a level best, and scores it there. The
/// steps are Gauss-Newton's, with the template's own gradients, so that the image's noise pulls
/// no match towards half pixels. A candidate is given up once it will not reach `least_score`.
void refine(const Search& search, int level, const PoseLimits& limits, float least_score,
            std::vector<Candidate>& candidates);

} // namespace kerma::detect
