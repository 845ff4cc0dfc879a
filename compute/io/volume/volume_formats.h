// The formats behind volume_file.h. Readers' messages leave the file's name to the caller.
#pragma once

#include "compute/io/volume/numbers.h"
#include "compute/io/volume/slice_stack.h"

namespace kerma {

/// By the path's own format.
SliceStack read_slices(const std::filesystem::path& path, const std::string& series,
                       const VolumeUse& use, Warnings& warnings, const Progress& progress,
                       Integers integers = Integers::to_floats);

SliceStack read_nifti(const std::filesystem::path& file, Integers integers, Warnings& warnings,
                      const Progress& progress);
SliceStack read_nrrd(const std::filesystem::path& file, Integers integers, Warnings& warnings,
                     const Progress& progress);
std::vector<SliceStack> read_nrrd_layers(const std::filesystem::path& file, Warnings& warnings,
                                         const Progress& progress);
SliceStack read_metaimage(const std::filesystem::path& file, Integers integers, Warnings& warnings,
                          const Progress& progress);
/// A file or a folder.
SliceStack read_dicom(const std::filesystem::path& path, const std::string& uid,
                      const VolumeUse& use, Integers integers, Warnings& warnings,
                      const Progress& progress);

/// A volume as a header and the block of numbers after it describe it.
struct VolumeBytes {
    Grid grid;
    NumberType type; ///< of one of `StoredValues`
    std::string_view bytes;
    std::string_view unit;
    std::string_view quantity;
};

void write_nifti(const VolumeBytes& volume, const std::filesystem::path& file);
void write_nifti_gz(const VolumeBytes& volume, const std::filesystem::path& file);
void write_nrrd(const VolumeBytes& volume, const std::filesystem::path& file);
void write_mha(const VolumeBytes& volume, const std::filesystem::path& file);
void write_mhd(const VolumeBytes& volume, const std::filesystem::path& file);
void write_rtdose(const Volume& volume, const std::filesystem::path& file);
/// For a concentration of activity.
void write_pet_dicom(const Volume& volume, const std::filesystem::path& file);

/// Comes before the unit in the comment of a format that has no field for it.
inline constexpr std::string_view unit_prefix = "unit=";

} // namespace kerma
