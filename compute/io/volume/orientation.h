// One order of voxels for every file: prone, feet-first and RAS data all end up alike.
#pragma once

#include "compute/core/progress.h"
#include "compute/model/stored_volume.h"

namespace kerma {

/// For x, y and z, the column of `axes` that runs most nearly along or against it.
IVec3 nearest_columns(const DMat3& axes);

/// Reorders the voxels, so that the axes that were `columns` become the first, second and third.
void permute(StoredVolume& volume, const IVec3& columns, const Progress& progress = {});

/// The same voxels at the same places, flipped and permuted so that the axes are nearest the
/// identity. Axes that differ from it by a file's rounding alone become exactly the identity.
StoredVolume in_patient_order(StoredVolume volume, const Progress& progress = {});

} // namespace kerma
