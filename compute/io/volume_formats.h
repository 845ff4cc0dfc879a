// The formats behind volume_file.h. Readers' messages leave the file's name to the caller.
#pragma once

#include "compute/io/volume_file.h"

namespace kerma {

Volume read_nifti(const std::filesystem::path& file, Warnings& warnings, const Progress& progress);
Volume read_nrrd(const std::filesystem::path& file, Warnings& warnings, const Progress& progress);
Volume read_metaimage(const std::filesystem::path& file, Warnings& warnings,
                      const Progress& progress);
Volume read_dicom_file(const std::filesystem::path& file, Warnings& warnings,
                       const Progress& progress);
Volume read_dicom_folder(const std::filesystem::path& folder, const std::string& series,
                         Warnings& warnings, const Progress& progress);

void write_nifti(const Volume& volume, const std::filesystem::path& file);
void write_nifti_gz(const Volume& volume, const std::filesystem::path& file);
void write_nrrd(const Volume& volume, const std::filesystem::path& file);
void write_mha(const Volume& volume, const std::filesystem::path& file);
void write_mhd(const Volume& volume, const std::filesystem::path& file);
void write_rtdose(const Volume& volume, const std::filesystem::path& file);

/// Comes before the unit in the comment of a format that has no field for it.
inline constexpr std::string_view unit_prefix = "unit=";

} // namespace kerma
