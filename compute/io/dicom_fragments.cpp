#include "compute/io/dicom_fragments.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <istream>
#include <limits>

namespace kerma {
namespace {

/// Big-endian; 0 past the end.
std::size_t read_number(std::istream& stream, int bytes) {
    std::size_t number = 0;
    for (int i = 0; i < bytes; ++i) {
        number = number << 8 | static_cast<std::uint8_t>(stream.get());
    }
    return stream ? number : 0;
}

/// From the frame header of JPEG (T.81 B.2.2) or JPEG-LS, after the mark that starts the image.
std::size_t jpeg_pixels(std::istream& stream) {
    while (stream.ignore(std::numeric_limits<std::streamsize>::max(), 0xFF).good()) {
        const int marker = stream.peek();
        if (marker == 0xFF) { // a filler
            continue;
        }
        const std::size_t length = read_number(stream.ignore(1), 2);
        const bool is_table = marker == 0xC4 || marker == 0xCC;
        if ((marker >> 4 == 0xC && !is_table) || marker == 0xF7) {
            const std::size_t rows = read_number(stream.ignore(1), 2);
            return rows * read_number(stream, 2);
        }
        stream.ignore(static_cast<std::streamsize>(std::max<std::size_t>(length, 2) - 2));
    }
    return 0;
}

/// From the SIZ segment of JPEG 2000 (T.800 A.5.1), before which a JP2 file has some boxes.
std::size_t jpeg_2000_pixels(std::istream& stream) {
    for (std::uint32_t last = 0; stream && last != 0xFF4FFF51;) {
        last = last << 8 | read_number(stream, 1);
    }
    constexpr std::size_t longest_side = UINT16_MAX; // in DICOM
    const std::size_t columns = std::min(read_number(stream.ignore(4), 4), longest_side);
    return columns * std::min(read_number(stream, 4), longest_side);
}

/// By the header of the frame that a fragment starts. One with no header may be run-length coded.
std::size_t most_frame_bytes(std::istream& stream, std::size_t length, std::size_t bytes_a_pixel) {
    const std::size_t start = length < 8 ? 0 : read_number(stream, 4);
    stream.seekg(length < 8 ? 0 : -4, std::ios::cur);
    if (start >> 8 == 0xFFD8FF) {
        return bytes_a_pixel * jpeg_pixels(stream.ignore(2));
    }
    constexpr std::size_t jp2_signature_length = 12;
    if (start == 0xFF4FFF51 || start == jp2_signature_length) {
        return bytes_a_pixel * jpeg_2000_pixels(stream);
    }
    constexpr std::size_t best_run_length_ratio = 64; // PS3.5 G.3.1
    return best_run_length_ratio * length;
}

} // namespace

std::size_t most_decoded_bytes(std::istream& fragments, std::size_t bytes_a_pixel) {
    constexpr std::uint32_t fragment = 0xE000FFFE;
    constexpr std::uint32_t closing_mark = 0xE0DDFFFE;
    std::size_t bytes = 0;
    std::array<std::uint32_t, 2> tag_and_length{};
    for (bool is_offset_table = true;
         fragments.read(reinterpret_cast<char*>(tag_and_length.data()), sizeof tag_and_length) &&
         tag_and_length[0] == fragment;
         is_offset_table = false) {
        const std::streampos end = fragments.tellg() + std::streamoff{tag_and_length[1]};
        bytes +=
            is_offset_table ? 0 : most_frame_bytes(fragments, tag_and_length[1], bytes_a_pixel);
        fragments.seekg(end);
    }
    return tag_and_length[0] == closing_mark ? bytes : 0;
}

} // namespace kerma
