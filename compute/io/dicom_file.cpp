#include "compute/io/dicom_file.h"

#include "compute/core/error.h"
#include "compute/io/dicom_lengths.h"
#include "compute/io/voxel_stream.h"

#include <gdcmDicts.h>
#include <gdcmGlobal.h>
#include <gdcmPixmapReader.h>
#include <gdcmSequenceOfItems.h>
#include <gdcmTrace.h>
#include <gdcmUIDGenerator.h>
#include <gdcmWriter.h>

#include <fstream>
#include <mutex>

namespace kerma {
namespace {

namespace fs = std::filesystem;

void silence_gdcm() {
    static std::once_flag once;
    std::call_once(once, [] {
        gdcm::Trace::WarningOff();
        gdcm::Trace::ErrorOff();
    });
}

/// GDCM reports failure by returning false, and by throwing anything from a string on.
template <class Work>
bool succeeds(const Work& work) {
    silence_gdcm();
    try {
        return work();
    } catch (...) {
        return false;
    }
}

gdcm::Tag gdcm_tag(Tag tag) {
    return {static_cast<std::uint32_t>(tag)};
}

gdcm::VR representation(const gdcm::Tag& tag) {
    return gdcm::Global::GetInstance().GetDicts().GetPublicDict().GetDictEntry(tag).GetVR();
}

std::string latin1_to_utf8(std::string_view text) {
    std::string utf8;
    for (const unsigned char code : text) {
        if (code >= 0x80) {
            utf8 += static_cast<char>(0xC0 | code >> 6);
        }
        utf8 += static_cast<char>(code >= 0x80 ? code & 0xBF : code);
    }
    return utf8;
}

DicomData from_gdcm(const gdcm::DataSet& set, bool utf8) {
    DicomData data;
    for (const gdcm::DataElement& element : set.GetDES()) {
        const auto tag = static_cast<Tag>(element.GetTag().GetElementTag());
        if (element.GetTag().IsPrivate() || element.IsEmpty()) {
            continue;
        }
        const gdcm::VR kind = representation(element.GetTag());
        if (kind == gdcm::VR::SQ) {
            const gdcm::SmartPointer<gdcm::SequenceOfItems> items = element.GetValueAsSQ();
            for (std::size_t i = 1; items != nullptr && i <= items->GetNumberOfItems(); ++i) {
                data.sequences[tag].push_back(
                    from_gdcm(items->GetItem(i).GetNestedDataSet(), utf8));
            }
        } else if (const gdcm::ByteValue* value = element.GetByteValue()) {
            const std::string_view bytes(value->GetPointer(), value->GetLength());
            const bool prose = kind == gdcm::VR::LO || kind == gdcm::VR::SH || kind == gdcm::VR::PN;
            data.values[tag] = prose && !utf8 ? latin1_to_utf8(bytes) : bytes;
            utf8 |= tag == Tag::specific_character_set && data.text(tag) == "ISO_IR 192";
        }
    }
    return data;
}

void to_gdcm(const DicomData& data, gdcm::DataSet& set) {
    for (const auto& [tag, value] : data.values) {
        gdcm::DataElement element(gdcm_tag(tag));
        // Values have an even length. GDCM pads with a zero byte, which is right for UIDs alone.
        if (value.size() % 2 == 1 && representation(element.GetTag()) != gdcm::VR::UI) {
            element.SetByteValue((value + ' ').data(), value.size() + 1);
        } else if (!value.empty()) {
            element.SetByteValue(value.data(), value.size());
        }
        set.Insert(element);
    }
    for (const auto& [tag, items] : data.sequences) {
        const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = new gdcm::SequenceOfItems;
        for (const DicomData& item : items) {
            to_gdcm(item, sequence->AddNewUndefinedLengthItem().GetNestedDataSet());
        }
        gdcm::DataElement element(gdcm_tag(tag), 0, gdcm::VR::SQ);
        element.SetValue(*sequence);
        element.SetVLToUndefined();
        set.Insert(element);
    }
}

/// `stream` is at the pixel data.
std::size_t most_pixel_bytes(std::istream& stream, const gdcm::TransferSyntax& syntax,
                             std::size_t file_size, const DicomData& data) {
    if (syntax.IsEncoded()) { // deflated as a whole
        return best_deflate_ratio * file_size;
    }
    if (!stream.good()) {
        return 0;
    }
    if (syntax.IsEncapsulated()) {
        return most_decoded_bytes(stream, data.word(Tag::bits_allocated).value_or(0) / 8,
                                  syntax == gdcm::TransferSyntax::RLELossless ? Coding::run_lengths
                                                                              : Coding::other);
    }
    return file_size - std::min<std::size_t>(stream.tellg(), file_size);
}

} // namespace

std::string new_dicom_uid() {
    static std::mutex shared_generator;
    const std::scoped_lock lock(shared_generator);
    gdcm::UIDGenerator::SetRoot("2.25"); // for UIDs made from a UUID
    return gdcm::UIDGenerator().Generate();
}

bool looks_like_dicom(const fs::path& file) {
    std::string start(132, ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    const bool bare = (start[0] == 2 || start[0] == 8) && start[1] == 0 && start[3] == 0;
    return start.ends_with("DICM") || bare;
}

DicomHeader read_dicom_header(const fs::path& file, Tag end) {
    std::ifstream stream(file, std::ios::binary);
    gdcm::Reader reader;
    reader.SetStream(stream);
    DicomHeader header;
    const auto read = [&] {
        if (!reader.ReadUpToTag(gdcm_tag(end), {gdcm_tag(end)})) {
            return false;
        }
        header.data = from_gdcm(reader.GetFile().GetDataSet(), false);
        header.most_pixel_bytes =
            most_pixel_bytes(stream, reader.GetFile().GetHeader().GetDataSetTransferSyntax(),
                             fs::file_size(file), header.data);
        return true;
    };
    if (std::ifstream first_pass(file, std::ios::binary);
        !attributes_fit(first_pass, end) || !succeeds(read)) {
        throw InputError("is a cut-off or damaged DICOM file. Copy or export it again");
    }
    return header;
}

std::vector<char> read_dicom_pixels(const fs::path& file) {
    gdcm::PixmapReader reader;
    reader.SetFileName(file.c_str());
    std::vector<char> pixels;
    const auto decode = [&] {
        if (!reader.Read()) {
            return false;
        }
        pixels.resize(reader.GetPixmap().GetBufferLength());
        return reader.GetPixmap().GetBuffer(pixels.data());
    };
    const bool decoded = succeeds(decode);
    const gdcm::TransferSyntax syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
    if (!decoded) {
        throw InputError(
            "its pixels cannot be decoded (transfer syntax {}). Export it again, uncompressed",
            syntax.IsValid() ? syntax.GetString() : "unknown");
    }
    if (syntax == gdcm::TransferSyntax::ExplicitVRBigEndian &&
        reader.GetPixmap().GetPixelFormat().GetBitsAllocated() == 32) {
        // GDCM has turned each 16-bit word round, but left the high word first.
        for (auto pixel = pixels.begin(); pixel < pixels.end(); pixel += 4) {
            std::swap_ranges(pixel, pixel + 2, pixel + 2);
        }
    }
    return pixels;
}

void write_dicom(const DicomData& data, const fs::path& file) {
    std::ofstream stream(file, std::ios::binary);
    gdcm::Writer writer;
    writer.SetStream(stream);
    writer.GetFile().GetHeader().SetDataSetTransferSyntax(
        gdcm::TransferSyntax::ImplicitVRLittleEndian);
    to_gdcm(data, writer.GetFile().GetDataSet());
    const bool written = succeeds([&writer] { return writer.Write(); });
    stream.close();
    if (!written || !stream) {
        throw std::system_error(errno, std::generic_category());
    }
}

} // namespace kerma
