// Where tests find and put files.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace kerma::test {

/// A path in the source tree, which KERMA_SOURCE_DIR moves.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// A path in the outside test data: in KERMA_TEST_DATA, or else ../shared/data beside the source.
std::filesystem::path data_path(const std::filesystem::path& relative);

std::string file_text(const std::filesystem::path& file);

/// An empty folder that is removed with the object. Its name has a space, a comma and a
/// non-ASCII letter, as users' folders do.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const {
        return path_ / name;
    }
    std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

} // namespace kerma::test

/// Skips the test, saying so, where the outside test data lack this path.
#define KERMA_NEED_DATA(relative)                                                                  \
    if (!std::filesystem::exists(kerma::test::data_path(relative)))                                \
    GTEST_SKIP() << "the test data are absent: " << kerma::test::data_path(relative)
