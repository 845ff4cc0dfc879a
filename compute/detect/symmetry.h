#pragma once

#include "compute/detect/pattern.h"

namespace kerma::detect {

struct Symmetry {
    std::optional<Vec2> center; ///< about which half a turn changes little
    bool round = false;
};

/// Allows for noise, a sloping background, and an object that is not in the middle.
Symmetry find_symmetry(const PatternLevel& level);

} // namespace kerma::detect
