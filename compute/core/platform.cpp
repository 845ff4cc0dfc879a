#include "compute/core/platform.h"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace kerma {

void prefer_large_pages(void* memory, std::size_t bytes) {
    constexpr std::size_t large_page = std::size_t{2} << 20;
    if (std::align(large_page, large_page, memory, bytes) != nullptr) {
        madvise(memory, bytes - bytes % large_page, MADV_HUGEPAGE); // only a hint
    }
}

bool stderr_is_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

} // namespace kerma
