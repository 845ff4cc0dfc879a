// Calls that standard C++ lacks. A port to another system rewrites platform.cpp, and a test keeps
// such calls out of the programs' other files.
#pragma once

#include "compute/core/memory_limit.h"

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <vector>

namespace kerma {

/// Scores land all over a tally, and with small pages nearly each one misses the TLB.
void prefer_large_pages(void* memory, std::size_t bytes);

/// As std::free, but a large block's pages go back to the system. The heap would keep those of up
/// to 32 MiB, in gaps that the next block seldom fits.
void free_pages(void* block);

/// Of the process's own limits, its control group's, and the machine's memory and swap.
MemoryLimit memory_limit();

bool stderr_is_terminal();

/// The signals which say that the terminal, or the reader of a pipe, has gone.
std::vector<int> hangup_signals();

/// The lowest-numbered core on which this process may run.
int first_allowed_core();

std::filesystem::path program_file();

/// For a library in another program: names the folder that holds Kerma's bin and lib, which is
/// otherwise found from `program_file`. Call it first.
void set_installation(const std::filesystem::path& root);

/// Where programs keep what they could make again; empty if this user has no such folder.
std::filesystem::path user_cache_folder();

/// Loads a module from the installation's lib/kerma, for good, and finds a symbol in it.
/// Throws std::runtime_error in the loader's words.
const void* module_symbol(const std::string& module, const char* symbol);

/// Runs a program that lies beside this one, and waits for it. Returns whether it succeeded.
bool run_program_beside(const std::string& name, std::vector<std::string> arguments);

/// A new one among the temporary files, which only this user can read. Throws std::system_error.
std::filesystem::path make_private_folder();

// These three set errno when they return false.
bool may_read(const std::filesystem::path& path);
bool may_write(const std::filesystem::path& path);
/// Waits until the disk holds what has been written to the file, through any handle.
bool flush_to_disk(std::FILE* file);

enum class Locking { done, taken, unsupported };
/// Does not wait. The lock ends when the file is closed, or the process ends.
Locking try_to_lock(std::FILE* file);

/// Whether the path still leads to this open file.
bool has_name(std::FILE* file, const std::filesystem::path& path);

} // namespace kerma
