// DICOM files as plain values; the one place that calls GDCM. Messages leave the file's name to
// the caller.
#pragma once

#include "compute/io/dicom_tags.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kerma {

/// The public attributes of a file, or of an item in a sequence. What is absent reads as empty.
struct DicomData {
    std::map<Tag, std::string> values; ///< as stored: text, here in UTF-8, or little-endian bytes
    std::map<Tag, std::vector<DicomData>> sequences;

    std::string text(Tag tag) const;
    /// Of a decimal or integer string. Throws InputError for other text.
    std::vector<double> numbers(Tag tag) const;
    std::optional<double> number(Tag tag) const;
    /// Of a 16-bit binary attribute.
    std::optional<std::uint16_t> word(Tag tag) const;
    const std::vector<DicomData>& items(Tag tag) const;

    void set_numbers(Tag tag, const std::vector<double>& numbers);
    void set_word(Tag tag, int word);
};

/// As Volume::dicom_identity has it: "0020|0052".
std::string tag_key(Tag tag);

std::string new_dicom_uid();

/// Whether the first bytes are those of DICOM, with or without the preamble.
bool looks_like_dicom(const std::filesystem::path& file);

struct DicomHeader {
    DicomData data; ///< without the pixels
    /// The most bytes that its pixel data can decode to; 0 where they are absent or cut off.
    std::size_t most_pixel_bytes = 0;
};

/// Reads the attributes before `end`. Throws InputError.
DicomHeader read_dicom_header(const std::filesystem::path& file, Tag end = Tag::pixel_data);

/// All frames, decompressed and little-endian. Throws InputError.
std::vector<char> read_dicom_pixels(const std::filesystem::path& file);

/// In the implicit little-endian syntax, not atomically. Throws std::system_error.
void write_dicom(const DicomData& data, const std::filesystem::path& file);

} // namespace kerma
