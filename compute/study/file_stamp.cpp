#include "compute/study/file_stamp.h"

#include "compute/io/files.h"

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
    : path(file), sum_of_times(time_of(file) + time_of(fs::path(file).replace_extension(".raw"))) {
    std::error_code no_folder;
    fs::recursive_directory_iterator entry(file, fs::directory_options::skip_permission_denied,
                                           no_folder);
    for (std::size_t seen = 0; !no_folder && entry != fs::end(entry) && seen < max_folder_entries;
         ++seen) {
        sum_of_times += time_of(entry->path());
        entry.increment(no_folder);
    }
}

} // namespace kerma
