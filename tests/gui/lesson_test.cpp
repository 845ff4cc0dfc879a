// That each lesson shows what it claims.
#include "tests/gui/lessons.h"

#include "compute/pet/result.h"
#include "compute/study/open_scene.h"
#include "gui/widgets/chart.h"
#include "gui/widgets/theme.h"
#include "tests/support/figures.h"

namespace kerma::gui::test {
namespace {

using kerma::test::agree;

// NIST's coefficients are in tests/physics/reference, as are the values of Geant4, TG-195 and
// TG-43. The shares that are allowed beyond the noise are those references' tolerances.

TEST_F(Lessons, Attenuation) {
    start("attenuation");
    next();
    EXPECT_TRUE(agree(reading("Passes untouched"), {50}, 0.003));
    next();
    EXPECT_TRUE(agree(reading("Passes untouched"), {25}, 0.005));
    EXPECT_EQ(find<ChartView>("lesson chart").chart().series.back().points.size(), 3);
    next();
    const double hvl_mm = 10 * std::log(2) / (0.5685 * 2.699);
    EXPECT_TRUE(agree(reading("Half-value layer"), {hvl_mm}, 0.003));
    EXPECT_NEAR(textbook("Half-value layer"), hvl_mm, 0.001);
    finish();
}

TEST_F(Lessons, Contrast) {
    start("contrast");
    EXPECT_TRUE(agree(reading("Depth of the shadow"), {100 - 100 * std::exp(0.3756 - 1.92 * 1.331)},
                      0.003));
    // Calcium's x-rays carry 1 % of the bone's kerma, and so 7 % of what water would take there.
    EXPECT_TRUE(agree(reading("Kerma, bone over water"), {1.07 / 0.1557}, 0.07));
    finish();
    EXPECT_TRUE(agree(reading("Depth of the shadow"),
                      {100 - 100 * std::exp(0.07072 - 1.92 * 0.06566)}, 0.003));
    EXPECT_TRUE(agree(reading("Kerma, bone over water"), {0.02875 / 0.03103}, 0.01));
}

TEST_F(Lessons, BuildUp) {
    start("build-up");
    EXPECT_LT(reading("Dose over kerma").value, 30);
    next();
    next();
    // Past the build-up it is 1 + μ times the electrons' mean reach, less the 1 % that is radiated.
    EXPECT_TRUE(agree(reading("Dose over kerma"), {101}, 0.015));
    finish();
}

TEST_F(Lessons, DepthDose) {
    start("depth-dose");
    EXPECT_TRUE(agree(reading("Dose for 100 MU"), {100}, 0.02)); // the chamber is wide
    next();
    const Figure soft = reading("Dose for 100 MU");
    EXPECT_TRUE(agree(soft, {textbook("Dose for 100 MU")}, 0.02));
    next();
    EXPECT_GT(reading("Dose for 100 MU").value, 1.1 * soft.value);
    next();
    EXPECT_LT(reading("Dose for 100 MU").value, 70);
    finish();
}

TEST_F(Lessons, Conformal) {
    start("conformal");
    const auto way_in_over_prostate = [this](double way_in_mm) {
        const Volume& dose = *session().shown_dose().volume;
        const auto at = [&](double y_mm) {
            return dose.values[dose.grid.offset(dose.grid.voxel_at({0, y_mm, -420}).value())];
        };
        return at(way_in_mm) / at(-12);
    };
    EXPECT_GT(way_in_over_prostate(-46), 1);
    const double one_beam = reading("Prostate").value;
    next();
    next();
    EXPECT_LT(way_in_over_prostate(-56), 0.75);
    EXPECT_GT(reading("Prostate").value, 3 * one_beam);
    finish();
}

TEST_F(Lessons, Electrons) {
    start("electrons");
    const double at_surface = reading("Left in a mm of depth").value;
    EXPECT_EQ(textbook("Left in a mm of depth"), 197); // ESTAR's collision stopping power
    EXPECT_LT(at_surface, 197);
    EXPECT_GT(at_surface, 0.8 * 197);
    next();
    EXPECT_GT(reading("Left in a mm of depth").value, at_surface);
    next();
    EXPECT_LT(reading("Left in a mm of depth").value, 0.02 * at_surface);
    finish();
}

TEST_F(Lessons, Betas) {
    start("betas");
    next();
    EXPECT_NEAR(reading("Stays in the ball").value / textbook("Stays in the ball"), 1.0 / 3, 0.07);
    next();
    EXPECT_GT(reading("Stays in the ball").value / textbook("Stays in the ball"), 0.85);
    finish();
}

TEST_F(Lessons, Hardening) {
    start("hardening");
    const Figure skin = reading("Skin dose over exit dose");
    next();
    EXPECT_TRUE(agree(reading("Air kerma left"), {49.972}, 0.005));
    next();
    // TG-195's tube is not Kerma's, which shares only its voltage and first half-value layer.
    EXPECT_TRUE(agree(reading("Air kerma left"), {24.972}, 0.03));
    EXPECT_LT(textbook("Air kerma left"), 18);
    finish();
    const Figure spared = reading("Skin dose over exit dose");
    EXPECT_GT(skin.value - spared.value, 4 * std::hypot(skin.sigma, spared.sigma));
}

TEST_F(Lessons, Tube) {
    start("tube");
    const Figure soft = reading("Skin dose for an image");
    EXPECT_GT(soft.value, 200 * 5e-3);
    next();
    EXPECT_TRUE(agree(reading("Half-value layer"), {3.029}, 0.05)); // SpekPy
    EXPECT_TRUE(agree(reading("Output at 1 m"), {70.2}, 0.15));
    const Figure bare = reading("Skin dose for an image");
    const Figure load = reading("Load for an image");
    EXPECT_LT(bare.value, 0.7 * soft.value);
    next();
    EXPECT_LT(reading("Skin dose for an image").value, 0.7 * bare.value);
    EXPECT_GT(reading("Load for an image").value, 1.3 * load.value);
    finish();
}

TEST_F(Lessons, Scatter) {
    start("scatter");
    const Figure narrow = reading("Scatter over primary");
    next();
    // By reciprocity, the middle of a broad beam gets the scatter of all of a pencil's exit face.
    const Figure wide = reading("Scatter over primary");
    EXPECT_TRUE(agree(wide, {(0.347825 + 2.78775) / 1.30509, 0.009}, 0.043));
    EXPECT_LT(narrow.value, wide.value / 2);
    finish();
    EXPECT_LT(reading("Scatter over primary").value, wide.value / 4);
}

TEST_F(Lessons, Shielding) {
    start("shielding");
    next();
    EXPECT_TRUE(
        agree(reading("Build-up factor"), {1 + (0.314904 + 151.712) / 74.9185, 0.003}, 0.012));
    EXPECT_TRUE(
        agree(reading("Energy that gets out"), {(74.9185 + 0.314904 + 151.712) / 5.11}, 0.012));
    finish();
    EXPECT_TRUE(
        agree(reading("Build-up factor"), {1 + (0.359571 + 27.7796) / 3.29682, 0.03}, 0.013));
}

TEST_F(Lessons, Brachytherapy) {
    start("brachytherapy");
    EXPECT_TRUE(agree(reading("Dose rate"), {1.1102}, 0.01));
    finish();
    const Figure in_water = reading("Dose rate");
    EXPECT_TRUE(agree(in_water, {1.1102 * 0.9993 * 1.0097 / 25}, 0.01)); // a line is no point
    EXPECT_GT(reading("Of it, scatter").value, 100.0 / 3);
    pick("Medium", "air");
    settle();
    EXPECT_TRUE(agree(reading("Dose rate"), in_water, 0.02));
}

TEST_F(Lessons, Noise) {
    start("noise");
    next();
    const double voxel = reading("Noise of a voxel").value;
    finish();
    EXPECT_NEAR(reading("Noise of a voxel").value, voxel / std::sqrt(10),
                0.25 * voxel / std::sqrt(10));
    const double passing = std::exp(-0.1707 * 16);
    const double binomial = 100 * std::sqrt((1 - passing) / passing / 1e6);
    EXPECT_NEAR(reading("Noise of that count").value, binomial, 0.4 * binomial); // some 50 blocks
    EXPECT_TRUE(agree(reading("Passes untouched"), {100 * passing}, 0.008));
}

TEST_F(Lessons, Pet) {
    start("pet");
    const double few = reading("Randoms").value;
    EXPECT_NEAR(few / textbook("Randoms"), 1, 0.1); // four sigmas of 2000 randoms
    const Figure narrow = reading("Scatter fraction");
    // The image's mean in a disc of the middle plane, over the body's true activity.
    const auto level = [this](const DVec3& center_mm, double radius_mm) {
        const Snapshot& result = frame().runner.latest().result;
        const Volume& image = *result.pet->image.activity;
        constexpr int points = 400;
        double sum = 0;
        for (int i = 0; i < points; ++i) {
            const DVec3 aside =
                DVec3{std::cos(2.4 * i), std::sin(2.4 * i), 0} * std::sqrt(1.0 * i / points);
            sum += image.value_at(center_mm + aside * radius_mm).value();
        }
        return sum / points /
               find_quantity(result.volumes, quantity_key::true_activity)
                   ->mean_at({0, 100, 0})
                   .value();
    };
    const DVec3 body{30, 60, 0};
    const DVec3 rod{-45, 25, 0};
    next();
    EXPECT_GT(reading("Scatter fraction").value, 2 * narrow.value);
    EXPECT_GT(level(body, 45), 1.4);
    next();
    EXPECT_NEAR(level(body, 45), 1, 0.12); // four sigmas
    next();
    const double rod_without_timing = level(rod, 22);
    finish();
    EXPECT_LT(level(rod, 22), rod_without_timing - 0.15);
    EXPECT_NEAR(reading("Randoms").value / few, 16, 2.4); // likewise, and 5 % lost to triples
}

TEST_F(Lessons, Criticality) {
    start("criticality");
    EXPECT_LT(reading("k").value, 0.8);
    next();
    EXPECT_TRUE(agree(reading("k"), {1}, 0));
    EXPECT_TRUE(agree(reading("Leaks out"), {100 * (1 - 1 / 2.25)}, 0)); // k = k∞ (1 - leakage)
    next();
    EXPECT_LT(reading("k").value, 0.9);
    finish();
    EXPECT_TRUE(agree(reading("k"), {2.70 / 2.679198}, 0));
}

TEST_F(Lessons, Markers) {
    start("markers");
    finish();
    EXPECT_EQ(reading("Seeds located").value, 3);
    EXPECT_NEAR(reading("First seed, from the midline").value, 22, 0.3);
    EXPECT_LT(reading("Its error in 3-D").value, 0.3);
}

TEST_F(Lessons, Simplifying) {
    start("simplifying");
    const double volume = reading("Volume").value;
    EXPECT_NEAR(volume, 523.6, 2.5); // a tenth of a voxel all over its surface
    next();
    // Equal equilateral triangles are the best that a sphere can have.
    const double error_mm = reading("Mean error").value;
    EXPECT_GT(error_mm, 0.732 * 50 / 500);
    EXPECT_LT(error_mm, 1.5 * 0.732 * 50 / 500);
    finish();
    EXPECT_NEAR(reading("Mean error").value / error_mm, 10, 2);
    EXPECT_NEAR(reading("Volume").value, volume, 5e-4 * volume);
}

} // namespace
} // namespace kerma::gui::test
