// What other systems leave in the text files that people bring.
#pragma once

#include <filesystem>
#include <string_view>

namespace kerma {

std::string_view without_byte_order_mark(std::string_view text);

/// The same, and throws InputError for UTF-16 or a binary file.
std::string_view plain_text(std::string_view bytes);

/// Where a name in a file leads from that file's folder. If nothing is there it is taken as Windows
/// would take it, with backslashes and in any letter case, provided that just one file then fits.
std::filesystem::path named_file(const std::filesystem::path& folder, std::string_view name);

/// The same file with no `.` or `..` in its path. Links are resolved only if a `..` leaves one.
std::filesystem::path without_dots(const std::filesystem::path& path);

} // namespace kerma
