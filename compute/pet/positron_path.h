// How far positrons travel in water, along their winding tracks.
#pragma once

#include <array>

namespace kerma::pet {

/// The track length in which water stops a positron, losing energy continuously.
double positron_path_mm(double kinetic_kev);

inline constexpr int path_steps = 256;

/// The track lengths of an allowed beta spectrum, at equal steps of probability from 0 to 1.
using PathQuantiles = std::array<float, path_steps + 1>;

PathQuantiles path_quantiles(double endpoint_kev, int daughter_z);

} // namespace kerma::pet
