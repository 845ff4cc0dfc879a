#pragma once

namespace kerma {

/// A Monte Carlo estimate and one standard error of it.
struct Figure {
    double value = 0;
    double sigma = 0;

    Figure operator*(double factor) const { return {value * factor, sigma * factor}; }
    bool operator==(const Figure&) const = default;
};

} // namespace kerma
