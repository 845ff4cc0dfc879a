// From slices as a file stores them to a volume on a regular grid.
#pragma once

#include "compute/io/volume/volume_file.h"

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
    std::optional<DVec3> slice_step_mm; ///< where a header gives it, free of the origins' rounding
    std::optional<GreyWindow> window;
    std::map<std::string, std::string> dicom_identity;
    std::optional<StoredValues>
        integers; ///< in place of `values`, only where a reader is to keep them

    /// Floats become `values`, and other numbers `integers`.
    void hold(StoredValues numbers);
};

/// For a header that gives the step along each index, as the columns of `steps_mm`.
SliceStack slices_from_steps(const IVec3& size, const DMat3& steps_mm, const DVec3& origin_mm,
                             StoredValues values, std::string unit);

/// Whether the slices lie on a grid as they are. Throws InputError.
bool is_regular(const SliceStack& stack);

/// Resamples, with a warning, where slices are tilted, uneven or missing; integers are then
/// `narrowed` again. Throws InputError.
StoredVolume stored_from_slices(SliceStack stack, const VolumeUse& use, Warnings& warnings,
                                const Progress& progress);

/// The same in floats.
Volume volume_from_slices(SliceStack stack, const VolumeUse& use, Warnings& warnings,
                          const Progress& progress);

} // namespace kerma
