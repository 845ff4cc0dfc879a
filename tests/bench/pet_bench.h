// The PET engine's speed beside its peers'.
#pragma once

#include "compute/core/device.h"

namespace kerma::test {

void bench_w2(Device device);
void bench_w3(Device device);

/// All NEMA tests of each preset, at half the usual effort.
void bench_nema(Device device);

} // namespace kerma::test
