#include "compute/analysis/profile.h"

#include "compute/analysis/trilinear.h"

#include <algorithm>
#include <cmath>

namespace kerma {

std::vector<ProfilePoint> line_profile(const Grid& grid, std::span<const float> dose,
                                       std::span<const float> sigma, const DVec3& from_mm,
                                       const DVec3& to_mm) {
    const DVec3 start = grid.to_index(from_mm);
    const DVec3 span = grid.to_index(to_mm) - start;
    double enter = 0; // as shares of the line
    double leave = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double near = -0.5 - start[axis];
        const double far = near + grid.size[axis];
        if (span[axis] != 0) {
            enter = std::max(enter, std::min(near / span[axis], far / span[axis]));
            leave = std::min(leave, std::max(near / span[axis], far / span[axis]));
        } else if (near > 0 || far < 0) {
            return {};
        }
    }
    if (enter > leave) {
        return {};
    }
    const int steps = static_cast<int>(std::ceil(2 * glm::length(span) * (leave - enter)));
    std::vector<ProfilePoint> points;
    for (int i = 0; i <= steps; ++i) {
        const double share = enter + (leave - enter) * i / std::max(steps, 1);
        const DVec3 index = start + share * span;
        // Sigmas are interpolated as they stand. That is exact for fully correlated neighbours, and
        // otherwise errs on the safe side.
        points.push_back({share * glm::distance(from_mm, to_mm), glm::mix(from_mm, to_mm, share),
                          trilinear(grid, dose, index).value,
                          sigma.empty() ? 0 : trilinear(grid, sigma, index).value});
    }
    return points;
}

} // namespace kerma
