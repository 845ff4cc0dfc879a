#pragma once

#include "compute/model/stored_volume.h"

#include <span>

namespace kerma {

struct Summary {
    double least = 0;
    double most = 0;
    double mean = 0;
};

/// Of the values that are numbers: files mark voxels that have no value with NaN.
Summary summary_of(std::span<const float> values);
Summary summary_of(const StoredVolume& volume);

} // namespace kerma
