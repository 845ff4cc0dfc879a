// Through ITK, PNG and JPEG are read, and PNG and TIFF are written.
#include "compute/io/image/formats.h"

#include <itkJPEGImageIO.h>
#include <itkPNGImageIO.h>
#include <itkTIFFImageIO.h>
#include <tiffio.h>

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

Image decode(itk::ImageIOBase& io, PictureFormat format) {
    io.ReadImageInformation();
    const IVec2 size = checked_image_size(static_cast<double>(io.GetDimensions(0)),
                                          static_cast<double>(io.GetDimensions(1)));
    const auto channels = static_cast<int>(io.GetNumberOfComponents());
    require_room_for(size, fs::file_size(io.GetFileName()));
    select_all(io);
    std::vector<char> bytes(io.GetImageSizeInBytes());
    io.Read(bytes.data());
    const NumberType type{NumberKind::unsigned_integer, static_cast<int>(io.GetComponentSize())};
    std::vector<float> samples(bytes.size() / type.bytes);
    convert_numbers(bytes.data(), type, {}, samples);
    Image image = grey_image(size, channels, std::move(samples));
    if (format == PictureFormat::png) {
        image.pixel_mm = unless_customary({io.GetSpacing(0), io.GetSpacing(1)});
    }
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
        throw undecodable_picture();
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
