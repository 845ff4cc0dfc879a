// The formats behind image_file.h. Readers' messages leave the file's name to the caller.
#pragma once

#include "compute/io/image_file.h"
#include "compute/io/voxel_stream.h"

namespace kerma {

/// Of a panel's pixels. In a volume its rows run from the bottom up.
inline constexpr std::string_view radiograph_unit = "keV/history";

enum class PictureFormat { png, jpeg, tiff };

/// Pixels of 16 bits, and what they stand for.
struct StoredImage {
    IVec2 size{0};
    std::optional<DVec2> pixel_mm;
    std::vector<std::uint16_t> pixels;
    Rescale rescale;
};

/// PNG or JPEG.
Image read_picture(const std::filesystem::path& file, PictureFormat format);
Image read_tiff(const std::filesystem::path& file);
Image read_bmp(const std::filesystem::path& file);
Image read_dicom_picture(const std::filesystem::path& file, Warnings& warnings);
Image read_nrrd_image(const std::filesystem::path& file, Warnings& warnings);

/// Neither writes atomically.
void write_picture(const StoredImage& image, const std::filesystem::path& file,
                   PictureFormat format);
void write_dicom_picture(const StoredImage& image, const std::filesystem::path& file);

/// A header's size as an image's. Throws InputError for none, or one past the limits.
IVec2 checked_image_size(double width, double height);

/// Throws InputError if so few bytes cannot hold the pixels, however well they are compressed.
void require_room_for(const IVec2& size, std::uintmax_t file_bytes);

/// What cameras and screens write says nothing about the object, and nor does ITK's default, 1 mm.
std::optional<DVec2> unless_customary(const DVec2& pixel_mm);

/// From interleaved grey, grey and alpha, RGB or RGBA.
Image grey_image(const IVec2& size, int channels, std::vector<float> samples);

InputError cut_off_picture();
InputError undecodable_picture();

} // namespace kerma
