#pragma once

#include "tests/support/files.h"

namespace kerma::test {

/// The outside ACE library and its two further thermal tables, unpacked once.
const std::filesystem::path& ace_folder();

} // namespace kerma::test
