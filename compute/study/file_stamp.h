#pragma once

#include <filesystem>

namespace kerma {

/// Tells whether a file or folder is still what was read. One that is missing has a stamp too.
struct FileStamp {
    std::filesystem::path path;
    std::filesystem::file_time_type changed;

    FileStamp() = default;
    explicit FileStamp(const std::filesystem::path& file) : path(file) {
        std::error_code missing;
        changed = std::filesystem::last_write_time(file, missing);
    }

    bool operator==(const FileStamp&) const = default;
};

} // namespace kerma
