// Calls that standard C++ lacks. A port to another system rewrites platform.cpp, and a test keeps
// such calls out of the programs' other files.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>

namespace kerma {

/// Scores land all over a tally, and with small pages nearly each one misses the TLB.
void prefer_large_pages(void* memory, std::size_t bytes);

bool stderr_is_terminal();

/// The lowest-numbered core on which this process may run.
int first_allowed_core();

/// Loads a module from lib/kerma beside the program's bin, for good, and finds a symbol in it.
/// Throws std::runtime_error in the loader's words.
const void* module_symbol(const std::string& module, const char* symbol);

// These three set errno when they return false.
bool may_read(const std::filesystem::path& path);
bool may_write(const std::filesystem::path& path);
/// Waits until the disk holds what has been written to the file, through any handle.
bool flush_to_disk(std::FILE* file);

} // namespace kerma
