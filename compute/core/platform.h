// Calls that standard C++ lacks.
#pragma once

#include <cstddef>

namespace kerma {

/// Scores land all over a tally, and with small pages nearly each one misses the TLB.
void prefer_large_pages(void* memory, std::size_t bytes);

bool stderr_is_terminal();

} // namespace kerma
