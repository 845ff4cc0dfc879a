#pragma once

#include <span>

namespace kerma {

struct Summary {
    float least = 0;
    float most = 0;
    double mean = 0;
};

/// Of the values that are numbers: files mark voxels that have no value with NaN.
Summary summary_of(std::span<const float> values);

} // namespace kerma
