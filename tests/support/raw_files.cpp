#include "tests/support/raw_files.h"

#include <algorithm>

namespace kerma::test {
namespace {

std::string little_endian(std::size_t number, int bytes) {
    return {reinterpret_cast<const char*>(&number), static_cast<std::size_t>(bytes)};
}

std::string big_endian(std::size_t number) {
    std::string bytes = little_endian(number, 4);
    std::ranges::reverse(bytes);
    return bytes;
}

std::string tag_bytes(std::uint32_t tag) {
    return little_endian(tag >> 16, 2) + little_endian(tag, 2);
}

/// PS3.5 7.1.2.
std::string element(std::uint32_t tag, const std::string& kind, std::string value) {
    value.append(value.size() % 2, kind == "UI" ? '\0' : ' ');
    return tag_bytes(tag) + kind + little_endian(value.size(), 2) + value;
}

} // namespace

DicomData ct_slice() {
    return {{{Tag::sop_class_uid, "1.2.840.10008.5.1.4.1.1.2"},
             {Tag::sop_instance_uid, "1.2.3"},
             {Tag::modality, "CT"},
             {Tag::photometric_interpretation, "MONOCHROME2"},
             {Tag::pixel_spacing, "1\\1"},
             {Tag::image_position, "0\\0\\0"},
             {Tag::image_orientation, "1\\0\\0\\0\\1\\0"},
             {Tag::rows, little_endian(1, 2)},
             {Tag::columns, little_endian(2, 2)},
             {Tag::samples_per_pixel, little_endian(1, 2)},
             {Tag::bits_allocated, little_endian(16, 2)},
             {Tag::bits_stored, little_endian(16, 2)},
             {Tag::high_bit, little_endian(15, 2)},
             {Tag::pixel_representation, little_endian(1, 2)},
             {Tag::pixel_data, little_endian(0x00020001, 4)}}};
}

DicomData square_rtstruct() {
    DicomData contours{{{Tag::referenced_roi_number, "1"}, {Tag::roi_display_color, R"(255\0\0)"}}};
    for (const char* points : {R"(0\0\0\9\0\0\9\9\0\0\9\0)", R"(0\0\2\9\0\2\9\9\2\0\9\2)"}) {
        contours.sequences[Tag::contour_sequence].push_back(
            {{{Tag::contour_geometric_type, "CLOSED_PLANAR"}, {Tag::contour_data, points}}});
    }
    const DicomData definition{{{Tag::roi_number, "1"},
                                {Tag::roi_name, "square"},
                                {Tag::referenced_frame_of_reference_uid, "1.2.4"}}};
    return {
        {{Tag::sop_class_uid, "1.2.840.10008.5.1.4.1.1.481.3"},
         {Tag::sop_instance_uid, "1.2.3"},
         {Tag::modality, "RTSTRUCT"}},
        {{Tag::structure_set_roi_sequence, {definition}}, {Tag::roi_contour_sequence, {contours}}}};
}

std::string compressed_dicom(const std::string& transfer_syntax, int side,
                             const std::string& fragment) {
    DicomData slice = ct_slice();
    slice.values[Tag::rows] = slice.values[Tag::columns] = little_endian(side, 2);
    slice.values.erase(Tag::pixel_data);
    const std::string meta = element(0x00020010, "UI", transfer_syntax);
    std::string bytes = std::string(128, '\0') + "DICM" +
                        element(0x00020000, "UL", little_endian(meta.size(), 4)) + meta;
    for (const auto& [tag, value] : slice.values) {
        const char* kind = tag < Tag::modality                       ? "UI"
                           : value.find('\\') != std::string::npos   ? "DS"
                           : value == "CT" || value == "MONOCHROME2" ? "CS"
                                                                     : "US";
        bytes += element(static_cast<std::uint32_t>(tag), kind, value);
    }
    const auto item = [](std::uint32_t tag, const std::string& value) {
        return tag_bytes(tag) + little_endian(value.size(), 4) + value;
    };
    return bytes + element(0x7FE00010, "OB", "") + little_endian(0xFFFFFFFF, 4) +
           item(0xFFFEE000, "") + item(0xFFFEE000, fragment) + item(0xFFFEE0DD, "");
}

std::vector<std::string> compressed_slices() {
    using namespace std::literals;
    std::string runs = "\2\0\0\0\x40\0\0\0\x80\0\0\0"s;
    runs.resize(64);
    for (int row = 0; row < 64; ++row) { // the high bytes, then the low
        runs += "\xE1\1";
    }
    const std::string frame = "\0\x0B\x10\0\x20\0\x20\1\1\x11\0"s;
    const std::string lossless = "\xFF\xD8\xFF\xC3" + frame + "\xFF\xC4\0\x14\0\1"s +
                                 std::string(16, '\0') + "\xFF\xDA\0\x08\1\1\0\1\0\0"s +
                                 std::string(128, '\0') + "\xFF\xD9\0"s;
    const std::string ls = "\xFF\xD8\xFF\xF7" + frame +
                           "\xFF\xDA\0\x08\1\1\0\0\0\0\xFF\x7F\xFF\x7F\xFF\x7F\xE0\xFF\xD9"s;
    const std::string area = big_endian(32) + big_endian(32) + std::string(8, '\0');
    const std::string wavelets = "\xFF\x4F\xFF\x51\0\x29\0\0"s + area + area + "\0\1\x0F\1\1"s +
                                 "\xFF\x52\0\x0C\0\0\0\1\0\0\4\4\0\1\xFF\x5C\0\4\x40\x80"s +
                                 "\xFF\x90\0\x0A\0\0\0\0\0\x0F\0\1\xFF\x93\x80\xFF\xD9"s;
    return {compressed_dicom("1.2.840.10008.1.2.5", 32, runs),
            compressed_dicom("1.2.840.10008.1.2.4.70", 32, lossless),
            compressed_dicom("1.2.840.10008.1.2.4.80", 32, ls),
            compressed_dicom("1.2.840.10008.1.2.4.90", 32, wavelets)};
}

std::string bmp_header(int width, int height) {
    return "BM" + little_endian(0, 8) + little_endian(54, 4) + little_endian(40, 4) +
           little_endian(width, 4) + little_endian(height, 4) + little_endian(1, 2) +
           little_endian(24, 2) + std::string(24, '\0');
}

std::string png_claiming(std::string png, int width, int height) {
    png.replace(16, 8, big_endian(width) + big_endian(height));
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : png.substr(12, 17)) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) {
            crc = crc >> 1 ^ (crc % 2 * 0xEDB88320);
        }
    }
    return png.replace(29, 4, big_endian(~crc));
}

} // namespace kerma::test
