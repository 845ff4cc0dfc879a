// A figure in a table.
#pragma once

#include "compute/core/figure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kerma {

/// "12.30 ± 0.45": the error has two digits, and the value ends where it does. Very small and very
/// large figures take exponents.
inline std::string plus_minus(const Figure& figure) {
    const double size = std::abs(figure.value);
    if (!(figure.sigma > 1e-7 * size) || !std::isfinite(figure.sigma)) { // a float's rounding
        return fmt::format("{:.4g} ± {:.2g}", figure.value, figure.sigma);
    }
    const auto decade = [](double number) {
        return static_cast<int>(std::floor(std::log10(number)));
    };
    const int larger = decade(std::max(size, figure.sigma));
    const int last = decade(figure.sigma) - 1;
    if (larger < -4 || larger > 6) {
        return fmt::format("{:.{}e} ± {:.1e}", figure.value, larger - last, figure.sigma);
    }
    return fmt::format("{0:.{2}f} ± {1:.{2}f}", figure.value, figure.sigma, std::max(0, -last));
}

} // namespace kerma
