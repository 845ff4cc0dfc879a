#pragma once

#include "compute/model/grid.h"

#include <span>
#include <vector>

namespace kerma {

struct ProfilePoint {
    double distance_mm = 0; ///< from the line's start
    DVec3 position_mm{0};
    double dose = 0;
    double sigma = 0;
};

/// Trilinear values along the part of a line that lies in the grid, at most half a voxel apart.
/// `sigma` may be empty.
std::vector<ProfilePoint> line_profile(const Grid& grid, std::span<const float> dose,
                                       std::span<const float> sigma, const DVec3& from_mm,
                                       const DVec3& to_mm);

} // namespace kerma
