#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace kerma::test {

namespace fs = std::filesystem;

fs::path source_path(const fs::path& relative) {
    const char* moved = std::getenv("KERMA_SOURCE_DIR");
    return (moved != nullptr ? moved : KERMA_SOURCE_DIR) / relative;
}

fs::path data_path(const fs::path& relative) {
    const char* moved = std::getenv("KERMA_TEST_DATA");
    return ((moved != nullptr ? moved : source_path("../shared/data")) / relative)
        .lexically_normal();
}

std::string file_text(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

TemporaryFolder::TemporaryFolder()
    : path_(fs::temp_directory_path() / ("kerma tést, " + std::to_string(std::random_device{}()))) {
    fs::create_directories(path_);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view text) const {
    fs::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
}

} // namespace kerma::test
