#include "tests/core/tally_kernels.h"

#include "compute/core/error.h"
#include "compute/core/random.h"
#include "tests/support/devices.h"

namespace kerma::test {
namespace {

void score_blocks(Device device, Tally& tally, std::uint64_t histories, float low, float high) {
    for (std::uint64_t first = 0; first < histories; first = block_end(first)) {
        const std::uint64_t count = std::min(block_end(first), histories) - first;
        score_uniformly(device, tally, first, count, low, high);
        tally.close_block(count);
    }
}

KERMA_DEVICE_SUITE(Tallies);

TEST_P(Tallies, EveryHistoryIsScoredOnce) {
    Tally tally(device(), 1);
    tally.reset(4);
    score_blocks(device(), tally, 1'000'003, 1, 1);
    EXPECT_NEAR(tally.figures()[0].value, 1, 1e-12);
}

TEST_P(Tallies, SigmaIsThatOfTheScoresDistribution) {
    constexpr double bins = 400;
    constexpr double histories = 2e6;
    Tally tally(device(), 400);
    tally.reset(1);
    score_blocks(device(), tally, 2'000'000, 0, 1);
    double mean_variance = 0;
    for (const Figure& figure : tally.figures()) {
        mean_variance += figure.sigma * figure.sigma / bins;
    }
    const double expected = (1 / (3 * bins) - 1 / (4 * bins * bins)) / histories;
    EXPECT_NEAR(mean_variance / expected, 1, 4 * std::sqrt(2 / (30 * bins))); // over 30 blocks
}

TEST_P(Tallies, SigmaIsTrueWhereTheFirstBlocksSeldomHoldAScore) {
    constexpr std::size_t bins = 100'000;
    constexpr double histories = 4e6;
    constexpr double due = histories / bins;
    Tally tally(device(), bins);
    tally.reset(1);
    score_blocks(device(), tally, 4'000'000, 1, 1);
    double sigmas = 0;
    double far_off = 0;
    for (const Figure& figure : tally.figures()) {
        const Figure count = figure * histories;
        sigmas += count.sigma / std::sqrt(due) / bins; // Poisson's
        far_off += std::abs(count.value - due) > 3 * count.sigma ? 1.0 / bins : 0;
    }
    fmt::print("sigma over Poisson's {:.3f}; {:.2f} % lie beyond three\n", sigmas, 100 * far_off);
    EXPECT_NEAR(sigmas, 1, 0.05);
    EXPECT_LT(far_off, 0.015); // Student's t has 1.3 % there, with 10 degrees of freedom
}

TEST(Tally, SigmaIsTrueWhereLargeBlocksAreSteadierThanSmallOnes) {
    constexpr std::uint32_t bins = 4000;
    constexpr std::uint64_t histories = 1'000'000;
    Tally tally(Device{}, bins);
    tally.reset(1);
    Random random(1, 0);
    double variance = 0; // of a bin's sum
    for (std::uint64_t first = 0; first < histories; first = block_end(first)) {
        const std::uint64_t count = std::min(block_end(first), histories) - first;
        const bool steady = first >= 65536;
        const float reach = std::sqrt(static_cast<float>(count)) * (steady ? 0.5F : 2.0F);
        variance += reach * reach / 3;
        {
            Lane lane(0);
            for (std::uint32_t bin = 0; bin < bins; ++bin) {
                const float sum = static_cast<float>(count) + reach * (2 * random.draw().x - 1);
                tally.writer().add(bin, sum, 0.5F, lane);
            }
        }
        if (steady) {
            tally.allow_unlike_blocks();
        }
        tally.close_block(count);
    }
    double found = 0;
    for (const Figure& figure : tally.figures()) {
        found += std::pow(figure.sigma * histories, 2) / bins;
    }
    EXPECT_NEAR(found / variance, 1, 4 * std::sqrt(2.0 / (12 * bins)));
}

TEST_P(Tallies, ScoresFarBelowTheQuantumAreNotLost) {
    constexpr float millimetre_of_air_kev = 2e-4F;
    Tally tally(device(), 1);
    tally.reset(20000); // a quantum of 4.8 eV
    score_blocks(device(), tally, 1'000'000, millimetre_of_air_kev, millimetre_of_air_kev);
    EXPECT_NEAR(tally.figures()[0].value / millimetre_of_air_kev, 1,
                4 / std::sqrt(1e6 * 0.2 / 4.8));
}

TEST(Tally, HoldsATrillionOfTheLargestScore) {
    Tally tally(Device{}, 1);
    tally.reset(20000);
    EXPECT_LT(1e12 * 20000 * tally.writer().quanta_per_unit, 0x1p63);
}

TEST_P(Tallies, SayWhenTheyAreFull) {
    constexpr std::uint64_t trillion = 1'000'000'000'000;
    Tally tally(device(), 1);
    tally.reset(1);
    const auto score_a_trillion = [&] { // as 1e4 scores of 1e8
        score_uniformly(device(), tally, 0, 10'000, 1e8F, 1e8F);
        tally.close_block(trillion);
    };
    score_a_trillion();
    score_a_trillion();
    EXPECT_NEAR(tally.figures()[0].value, 1, 1e-6);
    EXPECT_THROW(score_a_trillion(), InputError);
}

TEST(Blocks, AreManyForAShortRunAndFewForALongOne) {
    const auto blocks = [](std::uint64_t histories) {
        int count = 0;
        for (std::uint64_t at = 0; at < histories; at = block_end(at)) {
            EXPECT_EQ(block_end(block_end(at) - 1), block_end(at));
            ++count;
        }
        return count;
    };
    EXPECT_GE(blocks(1000), 3);
    EXPECT_GE(blocks(100'000), 16);
    EXPECT_LE(blocks(1'000'000'000'000), 120);
}

} // namespace
} // namespace kerma::test
