#pragma once

#include <cstdint>
#include <vector>

namespace kerma::render {

/// Grey levels that fall with the logarithm of the exposure, stretched over all but its extremes.
/// Where nothing arrives they are white, as on film.
std::vector<std::uint8_t> film_greys(const std::vector<float>& exposure);

} // namespace kerma::render
