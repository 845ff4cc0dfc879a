#include "tests/support/ace_library.h"

#include <fmt/format.h>

#include <cstdlib>

namespace kerma::test {

namespace fs = std::filesystem;

const fs::path& ace_folder() {
    static const TemporaryFolder folder;
    static const bool unpacked = [] {
        fs::copy(data_path("neutron/ace/xsdir"), folder.path());
        for (const auto& entry : fs::recursive_directory_iterator(data_path("neutron"))) {
            const std::string command = fmt::format("xz -dc '{}' > '{}'", entry.path().string(),
                                                    (folder / entry.path().stem()).string());
            // NOLINTNEXTLINE(bugprone-command-processor)
            if (entry.path().extension() == ".xz" && std::system(command.c_str()) != 0) {
                return false;
            }
        }
        return true;
    }();
    EXPECT_TRUE(unpacked) << "xz could not unpack the library";
    return folder.path();
}

} // namespace kerma::test
