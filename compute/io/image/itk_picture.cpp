// PNG, JPEG and TIFF, through ITK.
#include "compute/io/image/formats.h"

#include <itkJPEGImageIO.h>
#include <itkPNGImageIO.h>
#include <itkTIFFImageIO.h>
#include <tiffio.h>

#include <algorithm>
#include <fstream>

namespace kerma {
namespace {

namespace fs = std::filesystem;

itk::ImageIOBase::Pointer io_for(PictureFormat format, const fs::path& file) {
    itk::Object::GlobalWarningDisplayOff();
    itk::ImageIOBase::Pointer io;
    if (format == PictureFormat::png) {
        io = itk::PNGImageIO::New();
    } else if (format == PictureFormat::jpeg) {
        io = itk::JPEGImageIO::New();
    } else {
        io = itk::TIFFImageIO::New();
        TIFFSetWarningHandler(nullptr);
        TIFFSetErrorHandler(nullptr);
    }
    io->SetFileName(file.string());
    return io;
}

void select_all(itk::ImageIOBase& io) {
    itk::ImageIORegion region(io.GetNumberOfDimensions());
    for (unsigned axis = 0; axis < io.GetNumberOfDimensions(); ++axis) {
        region.SetSize(axis, io.GetDimensions(axis));
    }
    io.SetIORegion(region);
}

/// A JPEG decoder fills in what is missing with grey, so the end marker is looked for here.
bool jpeg_is_whole(const fs::path& file) {
    constexpr int start_of_scan = 0xDA;
    constexpr int end_of_image = 0xD9;
    std::ifstream stream(file, std::ios::binary);
    stream.ignore(2);
    for (bool scanning = false; stream.ignore(std::numeric_limits<int>::max(), 0xFF).good();) {
        const int marker = stream.peek();
        if (marker == end_of_image) {
            return true;
        }
        scanning = scanning || marker == start_of_scan;
        if (!scanning && marker != 0xFF) { // a segment, which may hold a whole thumbnail
            const int high = stream.ignore(1).get();
            stream.ignore(256 * high + stream.get() - 2);
        }
    }
    return false;
}

NumberType number_type_of(const itk::ImageIOBase& io) {
    using enum itk::IOComponentEnum;
    const itk::IOComponentEnum type = io.GetComponentType();
    const NumberKind kind = type == FLOAT || type == DOUBLE ? NumberKind::real
                            : type == CHAR || type == SHORT || type == INT
                                ? NumberKind::signed_integer
                                : NumberKind::unsigned_integer;
    return {kind, static_cast<int>(io.GetComponentSize()), std::endian::native};
}

/// What cameras and screens write says nothing about the object, and nor does ITK's default, 1 mm.
std::optional<DVec2> pixel_size_of(const itk::ImageIOBase& io, PictureFormat format) {
    const DVec2 spacing{io.GetSpacing(0), io.GetSpacing(1)};
    const bool customary = std::ranges::any_of(
        std::to_array<double>({1, 25.4, 72, 96, 144, 150, 180, 240, 300, 350}),
        [&spacing](double per_inch) { return std::abs(spacing.x * per_inch / 25.4 - 1) < 1e-3; });
    const bool known = format != PictureFormat::jpeg && !customary &&
                       std::min(spacing.x, spacing.y) > 0 && std::isfinite(spacing.x * spacing.y);
    return known ? std::optional{spacing} : std::nullopt;
}

/// ITK does not tell.
bool tiff_has_zero_for_white(const char* file) {
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(file, "r"), TIFFClose);
    std::uint16_t interpretation = 0;
    return tiff && TIFFGetField(tiff.get(), TIFFTAG_PHOTOMETRIC, &interpretation) == 1 &&
           interpretation == PHOTOMETRIC_MINISWHITE;
}

Image decode(itk::ImageIOBase& io, PictureFormat format) {
    io.ReadImageInformation();
    const IVec2 size = checked_image_size(static_cast<double>(io.GetDimensions(0)),
                                          static_cast<double>(io.GetDimensions(1)));
    const auto channels = static_cast<int>(io.GetNumberOfComponents());
    if (channels > 4 || (io.GetNumberOfDimensions() > 2 && io.GetDimensions(2) > 1)) {
        throw InputError("has several pages, or more than four channels; save one by itself");
    }
    constexpr std::size_t most_pixels_a_byte = 8 * best_deflate_ratio; // of one bit each
    if (std::size_t{1} * size.x * size.y > most_pixels_a_byte * fs::file_size(io.GetFileName())) {
        throw cut_off_picture();
    }
    select_all(io);
    std::vector<char> bytes(io.GetImageSizeInBytes());
    io.Read(bytes.data());
    const NumberType type = number_type_of(io);
    const Rescale rescale =
        channels == 1 && format == PictureFormat::tiff && tiff_has_zero_for_white(io.GetFileName())
            ? Rescale{-1, type.kind == NumberKind::real ? 0 : std::exp2(8 * type.bytes) - 1}
            : Rescale{};
    std::vector<float> samples(bytes.size() / type.bytes);
    convert_numbers(bytes.data(), type, rescale, samples);
    Image image = grey_image(size, channels, std::move(samples));
    image.pixel_mm = pixel_size_of(io, format);
    return image;
}

} // namespace

Image read_picture(const fs::path& file, PictureFormat format) {
    if (format == PictureFormat::jpeg && !jpeg_is_whole(file)) {
        throw cut_off_picture();
    }
    try {
        return decode(*io_for(format, file), format);
    } catch (const itk::ExceptionObject&) {
        throw InputError("is cut off, damaged, or of a kind that cannot be decoded. Copy it again, "
                         "or save it as PNG");
    }
}

void write_picture(const StoredImage& image, const fs::path& file, PictureFormat format) {
    const itk::ImageIOBase::Pointer io = io_for(format, file);
    io->SetNumberOfDimensions(2);
    for (int axis = 0; axis < 2; ++axis) {
        io->SetDimensions(axis, image.size[axis]);
        io->SetSpacing(axis, image.pixel_mm.value_or(DVec2{1})[axis]);
    }
    io->SetPixelTypeInfo(image.pixels.data());
    select_all(*io);
    errno = 0;
    try {
        io->Write(image.pixels.data());
    } catch (const itk::ExceptionObject&) {
        throw std::system_error(errno, std::generic_category());
    }
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO) {
        // ITK does not look at how the closing of the file went, which writes its last bytes.
        throw std::system_error(errno, std::generic_category());
    }
}

} // namespace kerma
