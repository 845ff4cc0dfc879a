// Runs the built kerma-cli in a temporary folder.
#pragma once

#include "compute/core/error.h"
#include "tests/support/files.h"

#include <nlohmann/json.hpp>

#include <sys/wait.h>

namespace kerma::test {

struct Ended {
    int status;
    std::string out, err;

    nlohmann::json parsed() const {
        EXPECT_EQ(status, 0) << err;
        return nlohmann::json::parse(out);
    }
};

class Cli : public testing::Test {
protected:
    /// Runs a shell line in the temporary folder, with kerma-cli on its PATH.
    Ended shell(const std::string& line) const {
        const std::string whole = fmt::format(
            "cd '{}' && PATH='{}':$PATH && {{ {}\n}} >out.txt 2>err.txt", folder.path().string(),
            std::filesystem::path(KERMA_CLI).parent_path().string(), line);
        const int status = std::system(whole.c_str()); // NOLINT(bugprone-command-processor)
        return {WEXITSTATUS(status), file_text(folder / "out.txt"), file_text(folder / "err.txt")};
    }

    Ended cli(const std::string& arguments) const { return shell("kerma-cli " + arguments); }

    TemporaryFolder folder;
};

} // namespace kerma::test
