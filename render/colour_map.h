#pragma once

#include "compute/core/vector.h"

namespace kerma::render {

/// `viridis` and `inferno` suit colour-blind readers and grey print; `diverging` is for signs.
enum class ColourMap { rainbow, viridis, inferno, diverging };

/// Red, green and blue from 0 to 1, at a place on the map from 0 to 1.
Vec3 colour_at(ColourMap map, double place);

/// How values become places on a colour map.
struct ColourScale {
    static constexpr double decades = 4; ///< of a logarithmic scale

    enum class Kind { linear, logarithmic, symmetric };

    ColourMap map = ColourMap::rainbow;
    Kind kind = Kind::linear;
    double top = 0; ///< the value at the map's end; nothing is coloured while it is 0

    double place_of(double value) const;
    bool operator==(const ColourScale&) const = default;
};

} // namespace kerma::render
