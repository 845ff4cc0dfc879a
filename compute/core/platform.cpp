#include "compute/core/platform.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <stdexcept>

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

int first_allowed_core() {
    cpu_set_t cores{};
    sched_getaffinity(0, sizeof cores, &cores);
    int core = 0;
    while (core < CPU_SETSIZE && !CPU_ISSET(core, &cores)) {
        ++core;
    }
    return core;
}

const void* module_symbol(const std::string& module, const char* symbol) {
    // Not $ORIGIN: where a profiler or sanitizer wraps dlopen, that is the wrapper's folder.
    const std::filesystem::path file =
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/kerma" /
        (module + ".so");
    void* const handle =
        dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL); // for its libraries' plug-ins
    const void* const found = handle != nullptr ? dlsym(handle, symbol) : nullptr;
    if (found == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return found;
}

bool may_read(const std::filesystem::path& path) {
    return access(path.c_str(), R_OK) == 0;
}

bool may_write(const std::filesystem::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

bool flush_to_disk(std::FILE* file) {
    return fsync(fileno(file)) == 0;
}

} // namespace kerma
