#include "compute/io/volume_file.h"

#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/volume_formats.h"

#include <algorithm>
#include <array>

namespace kerma {
namespace {

namespace fs = std::filesystem;

struct Format {
    std::string_view extension;
    decltype(&read_nrrd) read;
    decltype(&write_nrrd) write;
};

constexpr std::array<Format, 7> formats{{
    {".nrrd", read_nrrd, write_nrrd},
    {".nhdr", read_nrrd, nullptr},
    {".nii", read_nifti, write_nifti},
    {".nii.gz", read_nifti, write_nifti_gz},
    {".mha", read_metaimage, write_mha},
    {".mhd", read_metaimage, write_mhd},
    {".dcm", read_dicom_file, write_rtdose},
}};

const Format* format_of(const fs::path& file) {
    const std::string name = to_lower(file.filename().string());
    const auto* format = std::ranges::find_if(
        formats, [&name](const Format& known) { return name.ends_with(known.extension); });
    return format == formats.end() ? nullptr : format;
}

} // namespace

Volume read_volume(const fs::path& path, Warnings& warnings, const std::string& series,
                   const Progress& progress) {
    std::error_code unreadable;
    const bool is_folder = fs::is_directory(path, unreadable);
    if (!is_folder) {
        require_file(path);
    }
    Warnings own;
    Volume volume = naming(path, [&] {
        if (is_folder) {
            return read_dicom_folder(path, series, own, progress);
        }
        const Format* format = format_of(path); // DICOM files come with any name
        return (format != nullptr ? format->read : read_dicom_file)(path, own, progress);
    });
    add_warnings(warnings, path, own);
    return volume;
}

void write_volume(const Volume& volume, const fs::path& file) {
    const Format* format = format_of(file);
    if (format == nullptr || format->write == nullptr) {
        throw InputError("{}: the name picks the format; end it in .nrrd, .nii, .nii.gz, .mha, "
                         ".mhd or .dcm",
                         file.string());
    }
    format->write(volume, file);
}

} // namespace kerma
