// MC-GPU 1.3 (Badal and Badano, Med. Phys. 36 (2009) 4878) on W1, with 1e10 histories.
#pragma once

#include <array>
#include <string_view>

namespace kerma::test {

struct W1Dose {
    std::string_view material;
    double ev_per_g;
};

inline constexpr std::array<W1Dose, 4> w1_doses{
    {{"air", 1.2516}, {"water", 2.1572}, {"lung", 1.9410}, {"bone", 1.8605}}};

/// Of the emitted energy, on the panel.
inline constexpr double w1_primary_share = 0.12287;
inline constexpr double w1_scatter_share = 0.012267 + 0.007173 + 0.017653;

} // namespace kerma::test
