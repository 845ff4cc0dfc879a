#include "compute/io/volume/volume_file.h"

#include "compute/core/stages.h"
#include "compute/core/text.h"
#include "compute/io/asset.h"
#include "compute/io/files.h"
#include "compute/io/files_read.h"
#include "compute/io/volume/activity_unit.h"
#include "compute/io/volume/volume_formats.h"

#include <algorithm>
#include <array>

namespace kerma {
namespace {

namespace fs = std::filesystem;

struct Format {
    std::string_view extension;
    decltype(&read_nrrd) read; ///< null for DICOM, whose files come with any name
    decltype(&write_nrrd) write;
};

void write_dcm(const Volume& volume, const fs::path& file) {
    (mbq_per_ml(volume.unit) ? write_pet_dicom : write_rtdose)(volume, file);
}

constexpr std::array<Format, 7> formats{{
    {".nrrd", read_nrrd, write_nrrd},
    {".nhdr", read_nrrd, nullptr},
    {".nii", read_nifti, write_nifti},
    {".nii.gz", read_nifti, write_nifti_gz},
    {".mha", read_metaimage, write_mha},
    {".mhd", read_metaimage, write_mhd},
    {".dcm", nullptr, write_dcm},
}};

const Format* format_of(const fs::path& file) {
    const std::string name = to_lower(file.filename().string());
    const auto* format = std::ranges::find_if(
        formats, [&name](const Format& known) { return name.ends_with(known.extension); });
    return format == formats.end() ? nullptr : format;
}

SliceStack slices_in(Volume volume) {
    const auto& [size, spacing_mm, origin_mm, axes] = volume.grid;
    const DMat3 steps_mm{axes[0] * spacing_mm.x, axes[1] * spacing_mm.y, axes[2] * spacing_mm.z};
    SliceStack stack =
        slices_from_steps(size, steps_mm, origin_mm, std::move(volume.values), volume.unit);
    stack.dicom_identity = volume.dicom_identity;
    return stack;
}

} // namespace

SliceStack read_slices(const fs::path& path, const std::string& series, const VolumeUse& use,
                       Warnings& warnings, const Progress& progress) {
    if (const auto make = asset_as<Asset::VolumeMaker>(path)) {
        return slices_in((*make)());
    }
    const Format* format = format_of(path);
    if (format == nullptr || format->read == nullptr || fs::is_directory(path)) {
        return read_dicom(path, series, use, warnings, progress);
    }
    return format->read(path, warnings, progress);
}

Volume read_volume(const fs::path& path, Warnings& warnings, const std::string& series,
                   const Progress& progress, const VolumeUse& use) {
    if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
        require_file(path);
    } else {
        FilesRead::note(path); // its slices are inputs
    }
    Warnings own;
    Volume volume = naming(path, [&] {
        return volume_from_slices(read_slices(path, series, use, own, part_of(progress, 0, 0.8)),
                                  use, own, part_of(progress, 0.8, 1));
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
