// A GPU follows plain scenes in single precision, which must not cost a thin layer its thickness.
#include "compute/transport/transport_setup.h"
#include "tests/problems/problems.h"
#include "tests/support/devices.h"
#include "tests/support/figures.h"

namespace kerma::test {
namespace {

/// A pencil of 10 keV, from a metre away, on water in vacuum.
Scene far_pencil_on(std::vector<Object> objects) {
    Source pencil = pencil_source(10);
    pencil.position_mm.z = -1000;
    return {.world = {"vacuum"}, .objects = std::move(objects), .sources = {pencil}};
}

TEST(SinglePrecision, IsOnlyForScenesWithNoThinBodyCoatOrGap) {
    const auto is_plain = [](const Shape& second) {
        const Scene scene = far_pencil_on({{{}, "water", box(DVec3{20})}, {{}, "bone", second}});
        return transport::TransportSetup({}, problem_of(scene)).is_plain();
    };
    EXPECT_TRUE(is_plain(sphere(5)));
    EXPECT_TRUE(is_plain(box({20, 20, 0.7}, {0, 0, 10.35})));
    EXPECT_FALSE(is_plain(box({20, 20, 0.01}, {0, 0, 50})));
    EXPECT_FALSE(is_plain(box(DVec3{19.998})));
    EXPECT_FALSE(is_plain(box(DVec3{20}, {0, 0, 20.001})));
}

KERMA_DEVICE_SUITE(FarLayer);

TEST_P(FarLayer, TakesEnergyInProportionToItsThickness) {
    constexpr double mu_en_per_mm = 0.4944; // NIST, for water at 10 keV
    for (const double mm : {1e-4, 1e-2}) {
        Scene scene = far_pencil_on({{{}, "water", box({20, 20, mm})}});
        scene.regions = {{{}, box({20, 20, 2 * mm})}}; // it scores along tracks, with little noise
        const DoseResult result = run_dose(device(), problem_of(scene), 2e4);
        EXPECT_TRUE(agree(result.regions[0].bins[0].deposit.kev, {10 * mu_en_per_mm * mm}, 0.01))
            << mm;
    }
}

} // namespace
} // namespace kerma::test
