// Through libtiff itself: ITK's reader overruns a damaged tag, and gives tiles only in 8 bits.
#include "compute/io/image/formats.h"

#include <tiffio.h>

#include <algorithm>

namespace kerma {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

template <class Value>
Value field(const Tiff& tiff, std::uint32_t tag, Value absent) {
    TIFFGetField(tiff.get(), tag, &absent);
    return absent;
}

/// Thumbnails and masks do not count.
void go_to_only_page(const Tiff& tiff) {
    std::vector<tdir_t> pages;
    do {
        const auto kind = field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE, 0);
        if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
            pages.push_back(TIFFCurrentDirectory(tiff.get()));
        }
    } while (pages.size() < 2 && TIFFReadDirectory(tiff.get()) == 1);
    if (pages.size() > 1) {
        throw InputError("has several pages; save one by itself");
    }
    if (TIFFSetDirectory(tiff.get(), pages.empty() ? 0 : pages[0]) != 1) {
        throw undecodable_picture();
    }
}

/// Palettes, bitmaps, printers' inks and the like, which libtiff turns into 8 bits of RGBA.
Image read_colours(const Tiff& tiff, const IVec2& size) {
    std::vector<std::uint32_t> pixels(std::size_t{1} * size.x * size.y);
    if (TIFFReadRGBAImageOriented(tiff.get(), size.x, size.y, pixels.data(), ORIENTATION_TOPLEFT,
                                  1) != 1) {
        throw undecodable_picture();
    }
    std::vector<float> samples(4 * pixels.size());
    convert_numbers(reinterpret_cast<const char*>(pixels.data()), {NumberKind::unsigned_integer, 1},
                    {}, samples);
    return grey_image(size, 4, std::move(samples));
}

/// How the pixels are cut into tiles or strips, and whether each channel has its own.
struct Blocks {
    bool tiled = false;
    IVec2 size{0};
    int channels = 1;
    int planes = 1;
};

Blocks blocks_of(const Tiff& tiff, const IVec2& size, std::uintmax_t file_bytes) {
    Blocks blocks{.tiled = TIFFIsTiled(tiff.get()) != 0,
                  .channels = field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1)};
    if (blocks.channels > 4) {
        throw InputError("has more than four channels; save one by itself");
    }
    const auto rows = field<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP, size.y);
    blocks.size = blocks.tiled
                      ? checked_image_size(field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH, 0),
                                           field<std::uint32_t>(tiff, TIFFTAG_TILELENGTH, 0))
                      : IVec2(size.x, std::clamp<std::uint32_t>(rows, 1, size.y));
    require_room_for(glm::max(size, blocks.size), file_bytes);
    if (field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE) {
        blocks.planes = blocks.channels;
    }
    return blocks;
}

std::vector<float> read_samples(const Tiff& tiff, const IVec2& size, const Blocks& blocks,
                                const NumberType& type, const Rescale& rescale) {
    const std::size_t interleaved = blocks.channels / blocks.planes;
    const std::size_t row_bytes = interleaved * blocks.size.x * type.bytes;
    std::vector<float> samples(std::size_t{1} * size.x * size.y * blocks.channels);
    std::vector<char> bytes(row_bytes * blocks.size.y);
    std::vector<float> row;
    const IVec2 count = (size + blocks.size - 1) / blocks.size;
    for (int block = 0; block < count.x * count.y * blocks.planes; ++block) {
        const IVec2 first = IVec2(block % count.x, block / count.x % count.y) * blocks.size;
        const IVec2 used = glm::min(blocks.size, size - first);
        const auto read = blocks.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        if (std::cmp_less(read(tiff.get(), block, bytes.data(), std::ssize(bytes)),
                          row_bytes * used.y)) {
            throw undecodable_picture();
        }
        row.resize(interleaved * used.x);
        for (std::size_t y = 0; std::cmp_less(y, used.y); ++y) {
            convert_numbers(&bytes[y * row_bytes], type, rescale, row);
            const std::size_t start =
                ((first.y + y) * size.x + first.x) * blocks.channels + block / (count.x * count.y);
            for (std::size_t i = 0; i < row.size(); ++i) {
                samples[start + i * blocks.planes] = row[i];
            }
        }
    }
    return samples;
}

Image read_pixels(const Tiff& tiff, const IVec2& size, const Blocks& blocks) {
    const auto bits = field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    const auto meaning = field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const auto first_pixel = field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (bits % 8 != 0 || bits > 64 || meaning > PHOTOMETRIC_RGB ||
        (first_pixel != ORIENTATION_TOPLEFT && first_pixel != ORIENTATION_BOTLEFT)) {
        return read_colours(tiff, size);
    }
    const auto format = field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const NumberType type{format == SAMPLEFORMAT_IEEEFP ? NumberKind::real
                          : format == SAMPLEFORMAT_INT  ? NumberKind::signed_integer
                                                        : NumberKind::unsigned_integer,
                          bits / 8};
    const Rescale rescale =
        blocks.channels == 1 && meaning == PHOTOMETRIC_MINISWHITE
            ? Rescale{-1, type.kind == NumberKind::real ? 0 : std::exp2(bits) - 1}
            : Rescale{};
    std::vector<float> samples = read_samples(tiff, size, blocks, type, rescale);
    if (first_pixel == ORIENTATION_BOTLEFT) {
        samples = flip_rows(samples, {size.x * blocks.channels, size.y});
    }
    return grey_image(size, blocks.channels, std::move(samples));
}

std::optional<DVec2> pixel_size_of(const Tiff& tiff) {
    const auto unit = field<std::uint16_t>(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    const DVec2 per_unit{field<float>(tiff, TIFFTAG_XRESOLUTION, 0),
                         field<float>(tiff, TIFFTAG_YRESOLUTION, 0)};
    return unit == RESUNIT_NONE ? std::nullopt
                                : unless_customary((unit == RESUNIT_INCH ? 25.4 : 10.0) / per_unit);
}

} // namespace

Image read_tiff(const std::filesystem::path& file) {
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandler(nullptr);
    const Tiff tiff(TIFFOpen(file.string().c_str(), "r"), TIFFClose);
    if (!tiff) {
        throw undecodable_picture();
    }
    go_to_only_page(tiff);
    const IVec2 size = checked_image_size(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH, 0),
                                          field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH, 0));
    Image image = read_pixels(tiff, size, blocks_of(tiff, size, std::filesystem::file_size(file)));
    image.pixel_mm = pixel_size_of(tiff);
    return image;
}

} // namespace kerma
