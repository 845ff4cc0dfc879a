// Volumes in DICOM, NIfTI, NRRD and MetaImage files.
#pragma once

#include "compute/core/error.h"
#include "compute/core/progress.h"
#include "compute/model/volume.h"

#include <filesystem>

namespace kerma {

struct SeriesSummary {
    std::string uid;
    std::string description;
    std::string modality; ///< "CT", "PT", "MR"
    int image_count = 0;
};

/// The image series in a folder and its subfolders; localizers, doses and structure sets aside.
/// Empty for a path that is no folder or holds no DICOM.
std::vector<SeriesSummary> list_series(const std::filesystem::path& folder,
                                       const Progress& progress = {});

/// Reads a file, or a series from a DICOM folder. `series` is a UID from list_series; without one
/// the folder must hold just one series, or just one CT. The grid's axes are flipped and permuted
/// to be nearest the identity. Throws InputError.
Volume read_volume(const std::filesystem::path& path, Warnings& warnings,
                   const std::string& series = {}, const Progress& progress = {});

/// The extension picks the format: .nrrd, .nii, .nii.gz, .mha, .mhd, or .dcm for an RTDOSE.
/// Writes atomically. Throws InputError.
void write_volume(const Volume& volume, const std::filesystem::path& file);

} // namespace kerma
