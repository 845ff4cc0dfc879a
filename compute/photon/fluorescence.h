#pragma once

#include <array>
#include <vector>

namespace kerma::photon {

/// K, L1, L2 and L3.
inline constexpr int shell_count = 4;

struct XrayLine {
    double energy_kev = 0;
    double chance = 0; ///< per vacancy
};

/// The characteristic x-rays, above 1 keV, that follow photoelectric absorption in an element.
/// An L vacancy may first move by a Coster-Kronig transition. The L x-ray that may follow a K
/// x-ray is neglected: its energy stays at the site.
class Fluorescence {
public:
    explicit Fluorescence(int atomic_number);

    /// What a vacancy in a shell may emit.
    const std::vector<XrayLine>& lines(int shell) const { return lines_.at(shell); }

    /// The share of absorptions that leave a vacancy in each shell, from the edges' jumps.
    std::array<double, shell_count> vacancies(double energy_kev) const;

private:
    std::array<std::vector<XrayLine>, shell_count> lines_;
    std::vector<double> edges_kev_;
    std::vector<double> jumps_;
};

} // namespace kerma::photon
