#include "compute/pet/positron_path.h"

#include "compute/core/units.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace kerma::pet {
namespace {

constexpr double lowest_kev = 1;
constexpr int nodes_per_decade = 64;
constexpr int decades = 5;

double speed_squared(double kinetic_kev) {
    const double gamma = 1 + kinetic_kev / electron_mass_kev;
    return 1 - 1 / (gamma * gamma);
}

/// Bethe's collision stopping power, with Bhabha's term for positrons. The density effect and
/// radiative loss, a few per cent at 3 MeV and of opposite signs, are left out.
double water_kev_per_mm(double kinetic_kev) {
    constexpr double kev_per_mm = 15.3536 * 0.55508; // 2π N r² mc², times water's Z / A
    constexpr double excitation_kev = 0.075;
    const double tau = kinetic_kev / electron_mass_kev;
    const double beta2 = speed_squared(kinetic_kev);
    const double y = 1 / (tau + 2);
    const double bhabha = 2 * std::log(2.0) - beta2 / 12 * (23 + y * (14 + y * (10 + 4 * y)));
    return kev_per_mm / beta2 *
           (2 * std::log(kinetic_kev / excitation_kev) + std::log1p(tau / 2) + bhabha);
}

double node_kev(double node) {
    return lowest_kev * std::pow(10, node / nodes_per_decade);
}

/// Phase space times the non-relativistic Fermi function, which holds slow positrons back.
double beta_spectrum(double kinetic_kev, double endpoint_kev, int daughter_z) {
    constexpr double fine_structure = 7.2973525693e-3;
    const double total = kinetic_kev + electron_mass_kev;
    const double beta = std::sqrt(speed_squared(kinetic_kev));
    const double coulomb = 2 * pi * fine_structure * daughter_z / beta;
    return beta * total * total * std::pow(endpoint_kev - kinetic_kev, 2) * coulomb /
           std::expm1(coulomb);
}

} // namespace

double positron_path_mm(double kinetic_kev) {
    static const std::vector<double> paths = [] {
        std::vector<double> sums{0};
        for (int i = 0; i < decades * nodes_per_decade; ++i) {
            sums.push_back(sums.back() +
                           (node_kev(i + 1) - node_kev(i)) / water_kev_per_mm(node_kev(i + 0.5)));
        }
        return sums;
    }();
    const double at =
        std::clamp(std::log10(kinetic_kev / lowest_kev), 0.0, decades - 1e-9) * nodes_per_decade;
    const auto node = static_cast<std::size_t>(at);
    return std::lerp(paths[node], paths[node + 1], at - static_cast<double>(node));
}

PathQuantiles path_quantiles(double endpoint_kev, int daughter_z) {
    constexpr int steps = 1024;
    const double step_kev = endpoint_kev / steps;
    std::vector<double> sums{0};
    for (int i = 0; i < steps; ++i) {
        sums.push_back(sums.back() + beta_spectrum((i + 0.5) * step_kev, endpoint_kev, daughter_z));
    }
    PathQuantiles quantiles{};
    for (int i = 1; i <= path_steps; ++i) {
        const auto node = std::ranges::lower_bound(sums, sums.back() * i / path_steps);
        quantiles.at(i) = static_cast<float>(
            positron_path_mm(static_cast<double>(node - sums.begin()) * step_kev));
    }
    return quantiles;
}

} // namespace kerma::pet
