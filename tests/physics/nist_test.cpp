// The tables that kernels read, against Hubbell and Seltzer, NISTIR 5632.
#include "compute/core/units.h"
#include "compute/photon/attenuation.h"
#include "tests/physics/comparison.h"
#include "tests/physics/table_probe.h"
#include "tests/problems/problems.h"
#include "tests/support/devices.h"

#include <algorithm>

namespace kerma::test {
namespace {

KERMA_DEVICE_SUITE(Nist);

TEST_P(Nist, AttenuationAndEnergyAbsorptionCoefficients) {
    const Table table = reference_table("nist_coefficients");
    std::vector<Comparison> attenuation;
    std::vector<Comparison> absorption;
    for (const std::string name : {"water", "bone", "air", "aluminium", "lead"}) {
        std::vector<std::size_t> rows;
        std::vector<float> energies;
        for (std::size_t row = 0; row < table.size(); ++row) {
            const double kev = table.number(row, "energy_keV");
            const bool edge =
                name == "lead" &&
                std::ranges::any_of(photon::absorption_edges_kev(82),
                                    [kev](double at) { return std::abs(kev / at - 1) < 1e-3; });
            if (table.text(row, "material") == name && kev >= 10 && kev <= 1500 && !edge) {
                rows.push_back(row);
                energies.push_back(static_cast<float>(kev));
            }
        }
        const auto found =
            probe_tables(device(), find_material(name, reference_materials()), energies);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const std::string title = fmt::format("{} at {} keV", name, energies[i]);
            attenuation.push_back({"mu of " + title,
                                   {found[i].total * mm_per_cm},
                                   {table.number(rows[i], "mu_over_rho_cm2_g")},
                                   0.3});
            if (name == "water" || name == "bone" || name == "air") {
                absorption.push_back({"mu_en of " + title,
                                      {found[i].transfer * mm_per_cm},
                                      {table.number(rows[i], "mu_en_over_rho_cm2_g")},
                                      1});
            }
        }
    }
    expect_agreement(attenuation, true);
    expect_agreement(absorption, true);
}

TEST_P(Nist, AnEdgeIsSharp) {
    // Lead's K edge at 88.0045 keV: 1.910 cm²/g below it and 7.683 above.
    const auto found = probe_tables(device(), find_material("lead"), {88.0F, 88.01F});
    EXPECT_NEAR(found[0].total * mm_per_cm, 1.910, 0.006);
    EXPECT_NEAR(found[1].total * mm_per_cm, 7.683, 0.023);
}

TEST_P(Nist, BothEndsOfTheRange) {
    const auto found = probe_tables(device(), find_material("water"), {1, 20000});
    EXPECT_NEAR(found[0].total * mm_per_cm, 4078, 12);
    EXPECT_NEAR(found[1].total * mm_per_cm, 0.01813, 6e-5);
}

} // namespace
} // namespace kerma::test
