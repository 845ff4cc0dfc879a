#include "compute/io/image/image_file.h"

#include "compute/core/text.h"
#include "compute/io/asset.h"
#include "compute/io/dicom/dicom_file.h"
#include "compute/io/files.h"
#include "compute/io/image/formats.h"
#include "compute/io/image/png_file.h"
#include "compute/io/volume/volume_file.h"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

std::string extension_of(const fs::path& file) {
    return to_lower(file.extension().string());
}

Image read_any(const fs::path& file, Warnings& warnings) {
    std::string start(4, ' ');
    VoxelStream(open_file(file), Compression::none).read(start);
    if (start == "\x89PNG") {
        return read_png(file, warnings);
    }
    if (start.starts_with("\xFF\xD8")) {
        return read_jpeg(file, warnings);
    }
    if (start == "NRRD") {
        return read_nrrd_image(file, warnings);
    }
    if (looks_like_dicom(file)) { // whose preamble may be a TIFF header
        return read_dicom_picture(file, warnings);
    }
    if (start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv) {
        return read_tiff(file, warnings);
    }
    if (start.starts_with("BM")) {
        return read_bmp(file, warnings);
    }
    throw InputError("is not a PNG, JPEG, BMP, TIFF, DICOM or NRRD image; save it as one of them");
}

void replace_non_finite(Image& image, Warnings& warnings) {
    double sum = 0;
    std::size_t finite = 0;
    for (const float value : image.values) {
        sum += std::isfinite(value) ? value : 0;
        finite += std::isfinite(value) ? 1 : 0;
    }
    if (finite < image.values.size()) {
        warnings.push_back(fmt::format("{} pixels are not finite numbers, and were given the mean",
                                       image.values.size() - finite));
        std::ranges::replace_if(
            image.values, [](float value) { return !std::isfinite(value); },
            static_cast<float>(sum / std::max(static_cast<double>(finite), 1.0)));
    }
}

StoredImage in_16_bits(const Image& image) {
    const auto [least, most] = std::ranges::minmax(image.values);
    const bool whole =
        std::ranges::all_of(image.values, [](float value) { return value == std::floor(value); });
    StoredImage stored{image.size, image.pixel_mm};
    if (!whole || least < 0 || most > UINT16_MAX) {
        const double low = std::min(least, 0.0F);
        stored.rescale = {most > low ? (most - low) / UINT16_MAX : 1, low};
    }
    stored.pixels.reserve(image.values.size());
    for (const float value : image.values) {
        stored.pixels.push_back(static_cast<std::uint16_t>(
            std::lround((value - stored.rescale.intercept) / stored.rescale.slope)));
    }
    return stored;
}

} // namespace

IVec2 checked_image_size(double width, double height) {
    if (std::min(width, height) < 1 || std::max(width, height) > max_image_side ||
        width * height > max_pixels) {
        throw InputError("claims {} x {} pixels; an image has 1 to {} along a side, and at most {} "
                         "in all",
                         width, height, max_image_side, max_pixels);
    }
    return {width, height};
}

void require_room_for(const IVec2& size, std::uintmax_t file_bytes) {
    constexpr std::size_t most_pixels_a_byte = 8 * best_deflate_ratio; // of one bit each
    if (std::size_t{1} * size.x * size.y > most_pixels_a_byte * file_bytes) {
        throw cut_off_picture();
    }
}

Image grey_image(const IVec2& size, int channels, std::vector<float> samples) {
    if (channels == 1) {
        return {size, std::move(samples)};
    }
    Image image = Image::blank(size);
    float most_opaque = 0;
    for (std::size_t i = 0; i < image.values.size(); ++i) {
        const float* const pixel = &samples[i * channels];
        // ITU-R BT.601's luma, in a form that keeps a grey pixel exactly.
        image.values[i] = channels < 3 ? pixel[0]
                                       : pixel[1] + 0.299F * (pixel[0] - pixel[1]) +
                                             0.114F * (pixel[2] - pixel[1]);
        most_opaque = std::max(most_opaque, pixel[channels - 1]);
    }
    for (std::size_t i = 0; channels % 2 == 0 && most_opaque > 0 && i < image.values.size(); ++i) {
        image.mask.push_back(samples[(i + 1) * channels - 1] > most_opaque / 2 ? 1 : 0);
    }
    if (std::ranges::count(image.mask, 0) == 0) {
        image.mask.clear();
    }
    return image;
}

InputError cut_off_picture() {
    return InputError("is cut off or damaged. Copy or save it again");
}

InputError undecodable_picture() {
    return InputError("is cut off, damaged, or of a kind that cannot be decoded. Copy it again, or "
                      "save it as PNG");
}

bool names_a_picture(const fs::path& file) {
    return std::ranges::count(std::array{".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff"},
                              extension_of(file)) > 0;
}

Image image_of(Volume slice) {
    if (slice.grid.size.z > 1) {
        throw InputError("a volume of {} slices was given where an image is needed",
                         slice.grid.size.z);
    }
    const IVec2 size = slice.grid.size;
    return {size,
            slice.unit == radiograph_unit ? flip_rows(slice.values, size) : std::move(slice.values),
            DVec2(slice.grid.spacing_mm)};
}

Image read_image(const fs::path& file, Warnings& warnings) {
    if (const auto asset = asset_at(file)) {
        const auto* make = std::get_if<Asset::VolumeMaker>(&asset->content);
        return make != nullptr ? image_of((*make)()) : *asset_as<Image>(file);
    }
    require_file(file);
    Warnings own;
    Image image = naming(file, [&] { return read_any(file, own); });
    replace_non_finite(image, own);
    add_warnings(warnings, file, own);
    return image;
}

void write_image(const Image& image, const fs::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".nrrd") {
        const DVec3 spacing_mm{image.pixel_mm.value_or(DVec2{1}), 1};
        write_volume({{{image.size, 1}, spacing_mm}, image.values}, file);
        return;
    }
    if (std::ranges::count(std::array{".png", ".tif", ".tiff", ".dcm"}, extension) == 0) {
        throw InputError("{}: the name picks the format; end it in .png, .tif, .dcm or .nrrd",
                         file.string());
    }
    write_atomically(file, [&](const fs::path& temporary) {
        const StoredImage stored = in_16_bits(image);
        if (extension == ".dcm") {
            write_dicom_picture(stored, temporary);
        } else if (extension == ".png") {
            write_png({.size = stored.size,
                       .bits = 16,
                       .samples = stored.pixels.data(),
                       .pixel_mm = stored.pixel_mm},
                      temporary);
        } else {
            write_tiff(stored, temporary);
        }
    });
}

Volume on_panel(const Image& radiograph, const Grid& panel) {
    return {panel, flip_rows(radiograph.values, radiograph.size), std::string(radiograph_unit)};
}

void write_radiograph(const Image& image, const Grid& panel, const fs::path& file) {
    if (extension_of(file) == ".nrrd") {
        write_volume(on_panel(image, panel), file);
    } else {
        write_image(image, file);
    }
}

} // namespace kerma
