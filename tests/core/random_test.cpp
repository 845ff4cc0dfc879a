#include "compute/core/random.h"
#include "compute/core/sampling.h"

#include <gtest/gtest.h>

namespace kerma {
namespace {

using Words = std::array<std::uint32_t, 4>;

TEST(Random, PhiloxGivesRandom123sKnownAnswers) {
    EXPECT_EQ(philox({0, 0, 0, 0}, 0), (Words{0x5f6fb709, 0x0d893f64, 0x4f121f81, 0x4f730a48}));
    EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
              (Words{0x4dfccaba, 0x190a87f0, 0xc47362ba, 0xb6b5242a}));
}

TEST(Random, DependsOnAllOfTheSeedAndTheIndex) {
    constexpr std::uint64_t high_bit = std::uint64_t{1} << 40;
    const Vec4 plain = Random(1, 7).draw();
    EXPECT_NE(plain, Random(1 + high_bit, 7).draw());
    EXPECT_NE(plain, Random(1, 7 + high_bit).draw());
    Random reused(1, 3);
    reused.draw();
    reused.restart(7);
    EXPECT_EQ(plain, reused.draw());
}

TEST(Sampling, DeflectionKeepsTheAngleAndFavoursNoAzimuth) {
    constexpr int turns = 360;
    for (const Vec3 direction : {Vec3{0, 0, 1}, Vec3{0, 0, -1}, Vec3{0.6F, -0.48F, 0.64F}}) {
        Vec3 mean{0};
        for (int i = 0; i < turns; ++i) {
            const Vec3 turned = deflect(direction, 0.5F, (static_cast<float>(i) + 0.5F) / turns);
            EXPECT_NEAR(glm::length(turned), 1, 1e-6);
            EXPECT_NEAR(glm::dot(turned, direction), 0.5, 1e-6);
            mean += turned / float{turns};
        }
        EXPECT_LT(glm::distance(mean, 0.5F * direction), 1e-5);
    }
}

} // namespace
} // namespace kerma
