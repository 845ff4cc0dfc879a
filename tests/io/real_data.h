// The outside CT data and what a correct reader finds in them.
#pragma once

#include "compute/io/volume_file.h"
#include "tests/support/files.h"

namespace kerma::test {

inline Volume read_ct_data(const std::string& name) {
    Warnings warnings;
    return read_volume(data_path("ct/" + name), warnings);
}

} // namespace kerma::test
