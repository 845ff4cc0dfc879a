#pragma once

#include "compute/core/tally.h"

namespace kerma::test {

/// Each history adds a number, uniform between `low` and `high`, to one of the bins at random.
void score_uniformly(Device device, Tally& tally, std::uint64_t first, std::uint64_t count,
                     float low, float high);

} // namespace kerma::test
