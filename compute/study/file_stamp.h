#pragma once

#include <cstdint>
#include <filesystem>

namespace kerma {

/// Tells whether a file, with the .raw of its name, or all under a folder is still what was read.
/// One that is missing has a stamp too. Throws InputError as `files_under` does.
struct FileStamp {
    FileStamp() = default;
    explicit FileStamp(const std::filesystem::path& file);

    bool operator==(const FileStamp&) const = default;

    std::filesystem::path path;
    std::uint64_t checksum = 0; ///< of the files' times and names
};

} // namespace kerma
