#include "tests/support/record.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

namespace kerma::test {

void record_comparison(std::string_view name, const Figure& ours, const Figure& reference) {
    const char* const file = std::getenv("COMPARISON_FILE");
    if (file == nullptr) {
        return;
    }
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    std::ofstream table(file, std::ios::app);
    table << fmt::format("{}.{}\t{}\t{}\t{}\t{}\t{}\n", test.test_suite_name(), test.name(), name,
                         ours.value, ours.sigma, reference.value, reference.sigma);
    EXPECT_TRUE(table.flush().good()) << file;
}

} // namespace kerma::test
