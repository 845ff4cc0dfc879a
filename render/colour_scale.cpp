#include "render/colour_scale.h"

#include <cmath>

namespace kerma::render {

double ColourScale::place_of(double value) const {
    switch (kind) {
    case Kind::logarithmic:
        return 1 + std::log10(value / top) / decades;
    case Kind::symmetric:
        return (1 + value / top) / 2;
    default:
        return value / top;
    }
}

} // namespace kerma::render
