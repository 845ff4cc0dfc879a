#include "compute/study/dose/dose_output.h"

#include "compute/analysis/radiograph.h"
#include "compute/io/image_file.h"
#include "compute/io/preview.h"
#include "compute/io/volume_file.h"
#include "compute/io/write_together.h"

#include <algorithm>

namespace kerma {
namespace {

namespace fs = std::filesystem;

/// Escapes what a file's name cannot hold, as a URL does, so that two names never meet.
std::string in_file_name(std::string_view name) {
    std::string safe;
    for (const char letter : name) {
        const bool plain = static_cast<unsigned char>(letter) >= ' ' &&
                           std::string_view("%/\\:*?\"<>|").find(letter) == std::string_view::npos;
        safe += plain ? std::string(1, letter) : fmt::format("%{:02X}", letter);
    }
    return safe;
}

void write_radiographs(const DetectorReading& detector, const fs::path& folder) {
    const auto file = [&](std::string_view kind, std::string_view extension = "nrrd") {
        return folder / fmt::format("{}-{}.{}", kind, in_file_name(detector.name), extension);
    };
    const auto write = [&](std::string_view kind, const std::vector<float>& pixels) {
        write_volume({detector.grid, pixels, "keV/history"}, file(kind));
    };
    std::vector<float> total = detector.primary_image.to_host();
    const std::vector<float> scatter = detector.scatter_image.to_host();
    write("primary", total);
    write("scatter", scatter);
    std::ranges::transform(total, scatter, total.begin(), std::plus{});
    write("radiograph", total);

    const Radiograph developed = develop(detector);
    if (detector.traced.size() > 0) {
        write_radiograph(developed.primary, detector.grid, file("traced"));
    }
    write_radiograph(developed.total, detector.grid, file("image"));
    write_radiograph(developed.total, detector.grid, file("image", "png"));
}

} // namespace

void write_dose_files(const DoseResult& result, const LoadedScene& loaded, const fs::path& folder) {
    const auto volume = [&result](const Buffer<float>& values) {
        return Volume{result.grid, values.to_host(), result.unit()};
    };
    // Each takes about as long as 1e8 histories do on a GPU, so they are written side by side.
    const auto write_detectors = [&] {
        for (const DetectorReading& detector : result.detectors) {
            write_radiographs(detector, folder);
        }
    };
    const auto write_picture = [&] {
        write_preview(volume(result.dose_without_air), anatomy(loaded), folder / "preview.png");
    };
    write_together({[&] { write_volume(volume(result.dose), folder / "dose.nrrd"); },
                    [&] { write_volume(volume(result.sigma), folder / "uncertainty.nrrd"); },
                    write_detectors, write_picture});
}

} // namespace kerma
