#include "compute/io/files.h"

#include "compute/core/chunks.h"
#include "compute/core/platform.h"
#include "compute/core/threads.h"
#include "compute/io/asset.h"
#include "compute/io/files_read.h"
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

/// ".0123abcd.NAME". A name that leaves no room for that keeps only its extension.
fs::path temporary_name(const fs::path& file) {
    constexpr std::size_t longest_name = 200;
    const std::string name = file.filename().string();
    return fmt::format(".{:08x}.{}", std::random_device{}(),
                       name.size() <= longest_name ? name : "long" + file.extension().string());
}

/// A file that is to take another's place.
class TemporaryFile {
public:
    /// A new, empty one; removed with the object unless it has taken that place.
    explicit TemporaryFile(const fs::path& file)
        : name_(file), to_stream_(is_stream(file)),
          target_(to_stream_ ? file : fs::weakly_canonical(file)), // a link stays a link
          path_((to_stream_ ? fs::temp_directory_path() : target_.parent_path()) /
                temporary_name(file)) {
        if (!to_stream_ && fs::exists(target_) && !fs::is_regular_file(target_)) {
            throw std::runtime_error("a folder or device has that name");
        }
        require(!fs::exists(target_) || may_write(target_));
        file_ = std::fopen(path_.string().c_str(), "wx");
        require(file_ != nullptr);
    }
    /// One that is finished, and stays its writer's to remove.
    TemporaryFile(fs::path finished, const fs::path& file)
        : name_(file), to_stream_(is_stream(file)), target_(file), path_(std::move(finished)) {}

    ~TemporaryFile() {
        if (file_ != nullptr) {
            std::fclose(file_);
            std::error_code ignored;
            fs::remove(path_, ignored);
        }
    }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    const fs::path& path() const { return path_; }
    /// Of the file that it is to become, as the writer spelt it.
    const fs::path& name() const { return name_; }
    bool goes_to_stream() const { return to_stream_; }

    void finish() const {
        require(flush_to_disk(file_)); // some file systems report a full disk only now
        if (fs::is_regular_file(target_)) {
            fs::permissions(path_, fs::status(target_).permissions());
        }
    }

    void replace_target() const {
        if (!to_stream_) {
            fs::rename(path_, target_);
            return;
        }
        std::ofstream stream(target_, std::ios::binary);
        require(!(stream << std::ifstream(path_, std::ios::binary).rdbuf()).flush().fail());
    }

private:
    fs::path name_;
    bool to_stream_;
    fs::path target_;
    fs::path path_;
    std::FILE* file_ = nullptr;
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
    if (asset_at(file)) {
        return;
    }
    if (!may_read(file)) {
        throw InputError("{}: cannot be read: {}", file.string(),
                         std::generic_category().message(errno));
    }
    if (!fs::is_regular_file(file)) {
        throw InputError("{}: is {}, where a file is needed", file.string(),
                         fs::is_directory(file) ? "a folder" : "a device or pipe");
    }
    FilesRead::note(file);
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

std::string read_text(const fs::path& file, std::uintmax_t most_bytes, const Progress& progress) {
    if (const auto table = asset_as<std::string>(file)) {
        return *table;
    }
    require_file(file);
    const std::uintmax_t size = fs::file_size(file);
    if (size > most_bytes) {
        throw InputError("{}: has {} bytes; the limit for such a file is {} MiB, or {} bytes",
                         file.string(), size, most_bytes >> 20, most_bytes);
    }
    std::ifstream stream(file, std::ios::binary);
    std::string text;
    text.reserve(size);
    for_each_chunk(size, progress, [&](std::size_t begin, std::size_t end) {
        text.resize(end);
        stream.read(&text[begin], static_cast<std::streamsize>(end - begin));
    });
    if (!stream) {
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
    for (const bool streams : {true, false}) { // a copy may fail, where a rename hardly does
        for (const TemporaryFile& file : files) {
            if (file.goes_to_stream() == streams) {
                naming_write_faults(file.name(), [&file] { file.replace_target(); });
            }
        }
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

void rename_together(const fs::path& finished, const fs::path& file) {
    write_together([&] { held_back->emplace_back(finished, file); });
}

std::vector<fs::path> files_held_back() {
    std::vector<fs::path> names;
    for (const TemporaryFile& file : *held_back) {
        names.push_back(file.name());
    }
    return names;
}

bool is_stream(const fs::path& file) {
    std::error_code missing;
    return fs::is_character_file(file, missing) || fs::is_fifo(file, missing);
}

void write_atomically(const fs::path& file, const std::function<void(const fs::path&)>& write) {
    const auto write_temporary = [&] {
        std::list<TemporaryFile> own;
        write(own.emplace_back(file).path());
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
