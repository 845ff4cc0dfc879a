#pragma once

#include <cstdint>
#include <vector>

namespace kerma {

/// The voxels of a grid that a structure touches, in rising order, and its share of each.
struct Mask {
    std::vector<std::uint32_t> voxels;
    std::vector<float> fractions; ///< in (0, 1]
};

} // namespace kerma
