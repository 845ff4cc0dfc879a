#pragma once

#include "tests/support/files.h"

namespace kerma::test {

/// Copies tests/study/gpet into a folder and adds its two voxels. Returns the settings' file.
inline std::filesystem::path lay_out_gpet(const TemporaryFolder& folder) {
    using namespace std::literals;
    for (const char* name : {"scan.in", "ring.geo", "rods.txt", "data/isotopes.txt"}) {
        folder.write(name, file_text(source_path("tests/study/gpet") / name));
    }
    folder.write("mat.dat", "\1\0\0\0\x08\0\0\0"sv);     // water and LYSO, as int32
    folder.write("den.dat", "\0\0\0\x3F\0\0\xE0\x40"sv); // 0.5 and 7, as float32
    return folder / "scan.in";
}

} // namespace kerma::test
