#pragma once

namespace kerma {

/// The faces of a world, as bits. `side` is all of a sphere, the round face of a cylinder, and the
/// four slanting faces of a hexagon.
namespace face {
inline constexpr unsigned low_x = 1, high_x = 2, low_y = 4, high_y = 8, low_z = 16, high_z = 32;
inline constexpr unsigned side = 64;
inline constexpr unsigned first_cut = 128; ///< each further cut has the next bit
} // namespace face

} // namespace kerma
