#include "compute/io/files.h"

#include "compute/core/platform.h"
#include "compute/core/threads.h"
#include "compute/io/write_together.h"

#include <fstream>
#include <list>
#include <memory>
#include <random>
#include <utility>

namespace kerma {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded) {
    if (!succeeded) {
        throw std::system_error(errno, std::generic_category());
    }
}

/// A new, empty file beside another; removed with the object unless it has replaced that one.
class TemporaryFile {
public:
    explicit TemporaryFile(const fs::path& target)
        : target_(target),
          path_(target.parent_path() /
                fmt::format(".{:08x}.{}", std::random_device{}(), target.filename().string())),
          file_(std::fopen(path_.string().c_str(), "wx")) {
        require(file_ != nullptr);
    }
    ~TemporaryFile() {
        std::fclose(file_);
        std::error_code ignored;
        fs::remove(path_, ignored);
    }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    const fs::path& path() const { return path_; }

    const fs::path& target() const { return target_; }

    void finish() const {
        require(flush_to_disk(file_)); // some file systems report a full disk only now
        if (fs::exists(target_)) {
            fs::permissions(path_, fs::status(target_).permissions());
        }
    }

    void replace_target() const { fs::rename(path_, target_); }

private:
    fs::path target_;
    fs::path path_;
    std::FILE* file_;
};

/// The finished files of the write_together that this thread is in.
thread_local std::list<TemporaryFile>* held_back = nullptr;

void hold_back_in(std::list<TemporaryFile>& files, const std::function<void()>& write) {
    const std::shared_ptr<void> leave(
        nullptr, [before = std::exchange(held_back, &files)](void*) { held_back = before; });
    write();
}

void naming_write_faults(const fs::path& file, const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError&) {
        throw;
    } catch (const std::system_error& error) {
        throw InputError("{}: cannot be written: {}", file.string(), error.code().message());
    } catch (const std::runtime_error& error) {
        throw InputError("{}: cannot be written: {}", file.string(), error.what());
    }
}

} // namespace

void require_file(const fs::path& file) {
    if (!may_read(file)) {
        throw InputError("{}: cannot be read: {}", file.string(),
                         std::generic_category().message(errno));
    }
    if (!fs::is_regular_file(file)) {
        throw InputError("{}: is {}, where a file is needed", file.string(),
                         fs::is_directory(file) ? "a folder" : "a device or pipe");
    }
}

void provide_folder(const fs::path& folder) {
    try {
        fs::create_directories(folder);
        require(may_write(folder));
    } catch (const std::system_error& error) {
        throw InputError("{}: cannot be used as a folder: {}", folder.string(),
                         error.code().message());
    }
}

std::string read_text(const fs::path& file, std::uintmax_t most_bytes) {
    require_file(file);
    const std::uintmax_t size = fs::file_size(file);
    if (size > most_bytes) {
        throw InputError("{}: has {} MiB; the limit for such a file is {} MiB", file.string(),
                         size >> 20, most_bytes >> 20);
    }
    std::string text(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
        throw InputError("{}: cannot be read: {}", file.string(),
                         std::generic_category().message(errno));
    }
    return text;
}

void write_together(const std::function<void()>& write) {
    if (held_back != nullptr) {
        write();
        return;
    }
    std::list<TemporaryFile> files;
    hold_back_in(files, write);
    for (const TemporaryFile& file : files) {
        naming_write_faults(file.target(), [&file] { file.replace_target(); });
    }
}

void write_together(std::initializer_list<std::function<void()>> writers) {
    write_together([writers] {
        std::vector<std::list<TemporaryFile>> files(writers.size());
        std::vector<std::exception_ptr> faults(writers.size());
        parallel_for(writers.size(), [&](std::size_t i) {
            try {
                hold_back_in(files[i], writers.begin()[i]);
            } catch (...) {
                faults[i] = std::current_exception();
            }
        });
        for (std::size_t i = 0; i < writers.size(); ++i) {
            if (faults[i]) {
                std::rethrow_exception(faults[i]);
            }
            held_back->splice(held_back->end(), files[i]);
        }
    });
}

void write_atomically(const fs::path& file, const std::function<void(const fs::path&)>& write) {
    const auto write_temporary = [&] {
        const fs::path target = fs::weakly_canonical(file); // a link stays a link
        if (fs::exists(target) && !fs::is_regular_file(target)) {
            throw std::runtime_error("a folder or device has that name");
        }
        require(!fs::exists(target) || may_write(target));
        std::list<TemporaryFile> own;
        write(own.emplace_back(target).path());
        own.back().finish();
        held_back->splice(held_back->end(), own);
    };
    write_together([&] { naming_write_faults(file, write_temporary); });
}

void remove_temporaries(const fs::path& file) {
    constexpr std::size_t digits = 8;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(file.parent_path(), ignored)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with('.') && name.find_first_not_of("0123456789abcdef", 1) == digits + 1 &&
            name.substr(digits + 1) == "." + file.filename().string()) {
            fs::remove(entry.path(), ignored);
        }
    }
}

void write_bytes(const fs::path& file, std::initializer_list<std::string_view> parts) {
    std::ofstream stream(file, std::ios::binary);
    for (const std::string_view part : parts) {
        stream << part;
    }
    stream.close();
    require(stream.good());
}

void write_text(const fs::path& file, std::string_view text) {
    write_atomically(file, [text](const fs::path& temporary) { write_bytes(temporary, {text}); });
}

void add_warnings(Warnings& warnings, const fs::path& path, const Warnings& more) {
    for (const std::string& warning : more) {
        warnings.push_back(fmt::format("{}: {}", path.string(), warning));
    }
}

} // namespace kerma
