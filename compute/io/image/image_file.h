// Grey images in PNG, JPEG, BMP, TIFF, DICOM and NRRD files.
#pragma once

#include "compute/core/error.h"
#include "compute/model/image.h"
#include "compute/model/volume.h"

#include <filesystem>

namespace kerma {

/// By its name: PNG, JPEG, BMP or TIFF.
bool names_a_picture(const std::filesystem::path& file);

/// The content picks the format. Colour becomes grey, transparency the mask, and the higher value
/// is always the brighter. Throws InputError.
Image read_image(const std::filesystem::path& file, Warnings& warnings);

/// The extension picks the format: .png, .tif, .tiff or .dcm, of 16 bits, or .nrrd. Whole values
/// that fit 16 bits are kept; others are scaled to fill them. Writes atomically. Throws InputError.
void write_image(const Image& image, const std::filesystem::path& file);

/// A detector's image in its place, as a volume of one slice whose rows run from the bottom up.
Volume on_panel(const Image& radiograph, const Grid& panel);
/// The reverse, or any other volume of one slice. Throws InputError.
Image image_of(Volume slice);

/// As `write_image`, for a detector's image, which in NRRD keeps its place in the patient.
void write_radiograph(const Image& image, const Grid& panel, const std::filesystem::path& file);

} // namespace kerma
