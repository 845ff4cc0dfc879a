// Each parser that is written here, as something to give any bytes to.
#pragma once

#include "tests/support/files.h"

#include <functional>
#include <vector>

namespace kerma::test {

struct Parser {
    std::string name;
    /// Files that it reads, small enough to mutate. It may use the folder to make them.
    std::function<std::vector<std::string>(const TemporaryFolder&)> seeds;
    /// Saves the bytes in the folder and reads them. It may throw InputError, and nothing else.
    std::function<void(const TemporaryFolder&, std::string_view bytes)> read;
};

const std::vector<Parser>& parsers();

} // namespace kerma::test
