// A small run of each kind, with all that it can score, for tests that compare whole results.
#pragma once

#include "tests/support/files.h"

namespace kerma::test {

inline constexpr std::array small_runs{"dose", "pet", "eigenvalue", "fixed_source"};

/// Writes NAME.toml and its files. Its histories grow with `size`; at 1 they are some 2e4.
std::filesystem::path write_small_run(const TemporaryFolder& folder, const std::string& name,
                                      int size = 1);

/// The folders hold the same files with the same bytes, but for result.json's fields that tell how
/// the run was made.
testing::AssertionResult same_results(const std::filesystem::path& found,
                                      const std::filesystem::path& expected);

} // namespace kerma::test
