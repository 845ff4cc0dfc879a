#include "compute/core/platform.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sched.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <memory>
#include <stdexcept>

namespace kerma {

void prefer_large_pages(void* memory, std::size_t bytes) {
    constexpr std::size_t large_page = std::size_t{2} << 20;
    if (std::align(large_page, large_page, memory, bytes) != nullptr) {
        madvise(memory, bytes - bytes % large_page, MADV_HUGEPAGE); // only a hint
    }
}

void free_pages(void* block) {
    constexpr std::size_t large_page = std::size_t{2} << 20;
    void* first = block;
    if (std::size_t bytes = malloc_usable_size(block);
        std::align(large_page, large_page, first, bytes) != nullptr) {
        madvise(first, bytes - bytes % large_page, MADV_DONTNEED);
    }
    std::free(block);
}

MemoryLimit memory_limit() {
    double mapped = 0, resident = 0, data = 0, other = 0; // in pages
    std::ifstream("/proc/self/statm") >> mapped >> resident >> other >> other >> other >> data;
    const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));

    struct sysinfo machine{};
    sysinfo(&machine);
    std::vector<MemoryLimit> limits{
        {static_cast<double>(machine.totalram + machine.totalswap) * machine.mem_unit,
         resident * page, "this machine's memory"}};

    const auto add = [&](auto resource, double pages, const char* name) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            limits.push_back({static_cast<double>(limit.rlim_cur), pages * page, name});
        }
    };
    add(RLIMIT_AS, mapped, "the limit on address space (ulimit -v)");
    add(RLIMIT_DATA, data, "the limit on data (ulimit -d)");

    std::string membership;
    std::getline(std::ifstream("/proc/self/cgroup"), membership, '\0');
    if (const std::optional<double> bytes = control_group_limit(membership, "/sys/fs/cgroup")) {
        limits.push_back({*bytes, resident * page, "the limit of this job or container (cgroup)"});
    }
    return std::ranges::min(limits, {}, &MemoryLimit::free_bytes);
}

std::vector<int> hangup_signals() {
    return {SIGHUP, SIGPIPE};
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

std::filesystem::path program_file() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

static std::filesystem::path& installation() {
    static std::filesystem::path root = program_file().parent_path().parent_path();
    return root;
}

void set_installation(const std::filesystem::path& root) {
    installation() = root;
}

std::filesystem::path user_cache_folder() {
    for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder == '/') {
            return std::filesystem::path(folder) / below;
        }
    }
    return {};
}

const void* module_symbol(const std::string& module, const char* symbol) {
    // Not $ORIGIN: where a profiler or sanitizer wraps dlopen, that is the wrapper's folder.
    const std::filesystem::path file = installation() / "lib/kerma" / (module + ".so");
    void* const handle =
        dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL); // for its libraries' plug-ins
    const void* const found = handle != nullptr ? dlsym(handle, symbol) : nullptr;
    if (found == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return found;
}

bool run_program_beside(const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), program_file().parent_path() / name);
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    pid_t child = 0;
    int status = 0;
    return posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

std::filesystem::path make_private_folder() {
    std::string name = std::filesystem::temp_directory_path() / "kerma-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), name);
    }
    return name;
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

Locking try_to_lock(std::FILE* file) {
    if (flock(fileno(file), LOCK_EX | LOCK_NB) == 0) {
        return Locking::done;
    }
    return errno == EWOULDBLOCK ? Locking::taken : Locking::unsupported;
}

bool has_name(std::FILE* file, const std::filesystem::path& path) {
    struct stat opened{}, named{};
    return fstat(fileno(file), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

} // namespace kerma
