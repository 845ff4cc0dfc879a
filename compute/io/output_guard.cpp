#include "compute/io/output_guard.h"

#include "compute/core/platform.h"
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/files_under.h"
#include "compute/io/own_file.h"
#include "compute/io/write_together.h"

#include <algorithm>

namespace kerma {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code either_is_missing;
    return fs::equivalent(a, b, either_is_missing);
}

/// The second file of the formats that always have two.
fs::path data_file_of(fs::path header) {
    const std::string extension = to_lower(header.extension().string());
    return extension == ".mhd"  ? header.replace_extension(".raw")
           : extension == ".hs" ? header.replace_extension(".s")
                                : fs::path();
}

} // namespace

OutputGuard::OutputGuard(const Paths& inputs, ForeignFiles foreign) : foreign_(foreign) {
    add_inputs(inputs);
}

void OutputGuard::add_inputs(const Paths& inputs) {
    inputs_.insert(inputs.begin(), inputs.end());
}

void OutputGuard::stop_listening() {
    if (read_) {
        inputs_.merge(read_->so_far());
        read_.reset();
    }
}

std::optional<fs::path> OutputGuard::input_at(const fs::path& file) const {
    std::set<fs::path> inputs = read_ ? read_->so_far() : std::set<fs::path>{};
    inputs.insert(inputs_.begin(), inputs_.end());
    for (const fs::path& input : inputs) {
        if (same_file(input, file)) {
            return input;
        }
        if (std::error_code missing; fs::is_directory(input, missing) && !is_own(file)) {
            for (const fs::path& inside : naming(input, [&] { return files_under(input); })) {
                if (same_file(inside, file)) {
                    return inside;
                }
            }
        }
    }
    return std::nullopt;
}

bool OutputGuard::is_input(const fs::path& file) const {
    return input_at(file).has_value();
}

void OutputGuard::vouch_for(const fs::path& file) {
    vouched_for_.insert(file);
}

bool OutputGuard::is_own(const fs::path& file) const {
    return vouched_for_.contains(file) || written_by_kerma(file);
}

void OutputGuard::check_file(const fs::path& file) const {
    const auto cannot_be_written = [&file](int error) {
        return InputError("{}: cannot be written: {}", file.string(),
                          std::generic_category().message(error));
    };
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (status.type() == fs::file_type::not_found) {
        if (!may_write(fs::absolute(file).parent_path() / ".")) {
            throw cannot_be_written(errno);
        }
        return;
    }
    if (error || fs::is_directory(status)) { // such as a name that is too long
        throw cannot_be_written(error ? error.value() : EISDIR);
    }
    if (!fs::is_regular_file(status)) {
        return;
    }
    if (const std::optional<fs::path> input = input_at(file)) {
        const bool same_name = input->filename() == file.filename();
        throw InputError("{} is an input{}, and the output would replace it; write to another name "
                         "or folder",
                         file.string(), same_name ? "" : ", as " + input->string());
    }
    if (foreign_ == ForeignFiles::keep && fs::file_size(file) > 0 && !is_own(file)) {
        throw InputError("{} was not written by Kerma, or has been edited, and the output would "
                         "replace it. Move it away or write elsewhere; on the command line, "
                         "--overwrite replaces it, and in Python overwrite=True",
                         file.string());
    }
    if (!may_write(file)) {
        throw cannot_be_written(errno);
    }
}

void OutputGuard::check(const Paths& outputs) const {
    std::set<fs::path> places;
    for (const fs::path& output : outputs) {
        for (const fs::path& file : {output, data_file_of(output)}) {
            if (file.empty()) {
                continue;
            }
            check_file(file);
            if (!is_stream(file) &&
                !places.insert(fs::weakly_canonical(fs::absolute(file))).second) {
                throw InputError("{} is named for two outputs; give each its own file",
                                 file.string());
            }
        }
    }
}

void OutputGuard::write(const std::function<void()>& write_files) const {
    write_together([&] {
        write_files();
        for (const fs::path& file : files_held_back()) {
            check_file(file);
        }
    });
}

} // namespace kerma
