#include "compute/study/file_stamp.h"

#include "compute/io/files.h"
#include "compute/io/files_under.h"

namespace kerma {
namespace {

namespace fs = std::filesystem;

std::uint64_t time_of(const fs::path& file) {
    std::error_code missing;
    return static_cast<std::uint64_t>(
        fs::last_write_time(file, missing).time_since_epoch().count());
}

} // namespace

FileStamp::FileStamp(const fs::path& file)
    : path(file), checksum(time_of(file) + time_of(fs::path(file).replace_extension(".raw"))) {
    if (std::error_code missing; fs::is_directory(file, missing)) {
        for (const fs::path& inside : naming(file, [&file] { return files_under(file); })) {
            checksum += time_of(inside) + fs::hash_value(inside);
        }
    }
}

} // namespace kerma
