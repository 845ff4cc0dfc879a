#include "compute/study/dose/calibration_store.h"

#include "compute/core/platform.h"
#include "compute/core/text.h"
#include "compute/io/checksum.h"
#include "compute/io/files.h"
#include "compute/io/own_file.h"

namespace kerma {
namespace {

namespace fs = std::filesystem;

/// A description's checksum picks one of so many files, which bounds the store's size.
constexpr unsigned calibration_files = 256;

struct CalibrationStore {
    fs::path folder; ///< empty for none
    std::string build;
} calibration_store;

/// A file has the description, and then its figure.
std::optional<Figure> figure_in(const fs::path& file, const std::string& heading) {
    const std::string text = start_of(file, heading.size() + 100);
    if (!text.starts_with(heading) || !text.ends_with('\n')) {
        return std::nullopt;
    }
    const auto words = split(trim(std::string_view(text).substr(heading.size())), ' ');
    const std::optional<double> value = words.size() == 2 ? to_number(words[0]) : std::nullopt;
    const std::optional<double> sigma = value ? to_number(words[1]) : std::nullopt;
    return sigma ? std::optional{Figure{*value, *sigma}} : std::nullopt;
}

} // namespace

void store_calibrations(const fs::path& program) {
    std::error_code unknown;
    const auto time = fs::last_write_time(program, unknown).time_since_epoch().count();
    const std::uintmax_t size = fs::file_size(program, unknown);
    if (const fs::path cache = user_cache_folder(); !cache.empty() && !unknown) {
        calibration_store = {cache / "kerma/calibrations", fmt::format("{} {}", size, time)};
    }
}

Figure stored_or_measured(const std::string& description, const std::function<Figure()>& measure) {
    const auto& [folder, build] = calibration_store;
    if (folder.empty()) {
        return measure();
    }
    const std::string heading = fmt::format("build {}\n{}\nper photon: ", build, description);
    Checksum checksum;
    checksum.add(heading);
    const fs::path file = folder / fmt::format("{}.txt", checksum.value() % calibration_files);
    if (const std::optional<Figure> stored = figure_in(file, heading)) {
        return *stored;
    }
    const Figure measured = measure();
    try {
        provide_folder(folder);
        write_text(file, fmt::format("{}{} {}\n", heading, measured.value, measured.sigma));
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the next run measures it again
    }
    return measured;
}

} // namespace kerma
