#pragma once

#include "compute/core/vector.h"

namespace kerma {

/// `viridis` and `inferno` suit colour-blind readers and grey print; `diverging` is for signs.
enum class ColourMap { rainbow, viridis, inferno, diverging };

/// Red, green and blue from 0 to 1, at a place on the map from 0 to 1.
Vec3 colour_at(ColourMap map, double place);

} // namespace kerma
