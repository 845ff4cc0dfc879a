#include "compute/core/figure_text.h"

#include <gtest/gtest.h>

namespace kerma::test {
namespace {

TEST(FigureText, AValueKeepsTheDigitsThatItsErrorAllows) {
    EXPECT_EQ(plus_minus({12.3, 0.454}), "12.30 ± 0.45");
    EXPECT_EQ(plus_minus({-1234.6, 120}), "-1235 ± 120");
    EXPECT_EQ(plus_minus({0.02990123, 9.8e-6}), "0.0299012 ± 0.0000098");
    EXPECT_EQ(plus_minus({1.43217e-6, 1.5e-9}), "1.4322e-06 ± 1.5e-09");
    EXPECT_EQ(plus_minus({1.62137e14, 2e10}), "1.62137e+14 ± 2.0e+10");
    EXPECT_EQ(plus_minus({60, 0}), "60 ± 0");
}

} // namespace
} // namespace kerma::test
