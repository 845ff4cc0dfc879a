// From slices as a file stores them to a volume on a regular grid.
#pragma once

#include "compute/core/error.h"
#include "compute/core/progress.h"
#include "compute/model/volume.h"

namespace kerma {

/// Parallel slices of one size, in patient coordinates.
struct SliceStack {
    glm::ivec2 size{0};
    DVec3 column_step_mm{0};       ///< from a pixel to the next in its row
    DVec3 row_step_mm{0};          ///< from a row to the next
    std::vector<DVec3> origins_mm; ///< each slice's first pixel centre, in order along the stack
    double thickness_mm = 1;       ///< counts only for a lone slice
    std::vector<float> values;
    std::string unit;
};

/// Resamples, with a warning, where slices are tilted, uneven or missing. Throws InputError.
Volume volume_from_slices(SliceStack stack, Warnings& warnings, const Progress& progress);

/// The same for a header that gives the step along each index, as the columns of `steps_mm`.
Volume volume_from_steps(const IVec3& size, const DMat3& steps_mm, const DVec3& origin_mm,
                         std::vector<float> values, std::string unit, Warnings& warnings,
                         const Progress& progress);

} // namespace kerma
