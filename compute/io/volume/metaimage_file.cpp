// MetaImage: lines of "Key = value", then the voxels, in the same file (.mha) or another (.mhd).
#include "compute/core/text.h"
#include "compute/io/as_saved.h"
#include "compute/io/files.h"
#include "compute/io/mark.h"
#include "compute/io/volume/volume_formats.h"
#include "compute/io/volume/voxel_stream.h"
#include "compute/io/write_together.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace kerma {
namespace {

namespace fs = std::filesystem;

/// Some fields go by several names.
using Synonyms = std::initializer_list<std::string_view>;

class Header {
public:
    explicit Header(const fs::path& file) {
        std::ifstream stream(file, std::ios::binary);
        std::array<char, 4096> line{};
        while (text({"ElementDataFile"}).empty()) { // always the last field
            if (!stream.getline(line.data(), line.size())) {
                throw InputError(
                    "has no line 'ElementDataFile = ...': it is cut off, or no MetaImage");
            }
            bytes_ += stream.gcount();
            const std::string_view field = without_byte_order_mark(line.data());
            if (const std::size_t equals = field.find('='); equals != std::string_view::npos) {
                fields_[to_lower(trim(field.substr(0, equals)))] = trim(field.substr(equals + 1));
            }
        }
    }

    std::int64_t bytes() const { return bytes_; }

    std::string text(Synonyms keys) const {
        for (const std::string_view key : keys) {
            if (const auto field = fields_.find(to_lower(key)); field != fields_.end()) {
                return field->second;
            }
        }
        return {};
    }

    /// MetaIO goes by the first letter alone.
    bool flag(Synonyms keys, bool absent = false) const {
        return text(keys).empty() ? absent : text(keys).find_first_of("Tt1") == 0;
    }

    /// None where the field is absent.
    std::vector<double> numbers(Synonyms keys, std::size_t count) const {
        std::string value = text(keys);
        std::ranges::replace(value, '\t', ' ');
        std::vector<double> numbers;
        bool readable = true;
        for (const std::string_view word : split(value, ' ')) {
            if (!word.empty()) {
                readable &= to_number(word).has_value();
                numbers.push_back(to_number(word).value_or(0));
            }
        }
        if (!readable || (!numbers.empty() && numbers.size() != count)) {
            throw InputError("{} is '{}', where {} numbers with a decimal point are needed",
                             *keys.begin(), value, count);
        }
        return numbers;
    }

    DVec3 vector(Synonyms keys, int dimensions, DVec3 absent) const {
        std::ranges::copy(numbers(keys, dimensions), &absent.x);
        return absent;
    }

private:
    std::map<std::string, std::string> fields_;
    std::int64_t bytes_ = 0;
};

using ElementType = std::pair<std::string_view, NumberType>;

/// The first name of each type is the one that is written.
constexpr std::array<ElementType, 12> element_types{{
    {"MET_CHAR", {NumberKind::signed_integer, 1}},
    {"MET_UCHAR", {NumberKind::unsigned_integer, 1}},
    {"MET_SHORT", {NumberKind::signed_integer, 2}},
    {"MET_USHORT", {NumberKind::unsigned_integer, 2}},
    {"MET_INT", {NumberKind::signed_integer, 4}},
    {"MET_UINT", {NumberKind::unsigned_integer, 4}},
    {"MET_LONG", {NumberKind::signed_integer, 4}},
    {"MET_ULONG", {NumberKind::unsigned_integer, 4}},
    {"MET_LONG_LONG", {NumberKind::signed_integer, 8}},
    {"MET_ULONG_LONG", {NumberKind::unsigned_integer, 8}},
    {"MET_FLOAT", {NumberKind::real, 4}},
    {"MET_DOUBLE", {NumberKind::real, 8}},
}};

NumberType type_of(const Header& header) {
    const std::string name = header.text({"ElementType"});
    const std::string channels = header.text({"ElementNumberOfChannels"});
    const auto* known = std::ranges::find(element_types, name, &ElementType::first);
    if (known == element_types.end() || !(channels.empty() || channels == "1") ||
        !header.flag({"BinaryData"}, true)) {
        throw InputError(
            "its voxels, of ElementType '{}', are not one binary number each; save it so", name);
    }
    NumberType type = known->second;
    if (header.flag({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"})) {
        type.order = std::endian::big;
    }
    return type;
}

DMat3 steps_of(const Header& header, int dimensions) {
    const DVec3 spacing = header.vector({"ElementSpacing", "ElementSize"}, dimensions, DVec3{1});
    const auto n = static_cast<std::size_t>(dimensions);
    const std::vector<double> axes =
        header.numbers({"TransformMatrix", "Orientation", "Rotation"}, n * n);
    DMat3 steps{1};
    for (int i = 0; i < std::ssize(axes); ++i) {
        steps[i / dimensions][i % dimensions] = axes[i];
    }
    return {steps[0] * spacing.x, steps[1] * spacing.y, steps[2] * spacing.z};
}

OpenFile open_data(const Header& header, const fs::path& file, std::size_t data_bytes) {
    const std::string name = header.text({"ElementDataFile"});
    if (same_word(name, "LOCAL")) {
        return open_file(file, header.bytes());
    }
    const fs::path data = named_file(file.parent_path(), name);
    require_file(data);
    const auto size = static_cast<double>(fs::file_size(data));
    double skipped = header.vector({"HeaderSize"}, 1, DVec3{0}).x;
    if (skipped < 0) { // the voxels end the file
        skipped = size - static_cast<double>(data_bytes);
    }
    return open_file(data, static_cast<std::int64_t>(std::clamp(skipped, 0.0, size)));
}

std::string header_of(const VolumeBytes& volume, const std::string& data_file) {
    const Grid& grid = volume.grid;
    const auto text = [](const auto& vector) {
        return fmt::format("{} {} {}", vector.x, vector.y, vector.z);
    };
    return fmt::format("ObjectType = Image\n"
                       "Comment = {}\n"
                       "NDims = 3\n"
                       "BinaryData = True\n"
                       "BinaryDataByteOrderMSB = False\n"
                       "CompressedData = False\n"
                       "TransformMatrix = {} {} {}\n"
                       "Offset = {}\n"
                       "ElementSpacing = {}\n"
                       "DimSize = {}\n"
                       "{}"
                       "ElementType = {}\n"
                       "ElementDataFile = {}\n",
                       kerma_mark, text(grid.axes[0]), text(grid.axes[1]), text(grid.axes[2]),
                       text(grid.origin_mm), text(grid.spacing_mm), text(grid.size),
                       volume.unit.empty() ? "" : fmt::format("Unit = {}\n", volume.unit),
                       std::ranges::find(element_types, volume.type, &ElementType::second)->first,
                       data_file);
}

} // namespace

SliceStack read_metaimage(const fs::path& file, Integers integers, Warnings& /*warnings*/,
                          const Progress& progress) {
    const Header header(file);
    const std::string rank = header.text({"NDims"});
    if (rank != "2" && rank != "3") {
        throw InputError("NDims is '{}'; a volume has 2 or 3 dimensions", rank);
    }
    const int dimensions = rank == "2" ? 2 : 3;
    const IVec3 size = checked_size(header.vector({"DimSize"}, dimensions, {0, 0, 1}));
    const NumberType type = type_of(header);
    const DMat3 steps = steps_of(header, dimensions);
    const DVec3 origin = header.vector({"Offset", "Position", "Origin"}, dimensions, DVec3{0});
    VoxelStream stream(open_data(header, file, Grid{size}.voxel_count() * type.bytes),
                       header.flag({"CompressedData"}) ? Compression::deflate : Compression::none);
    return slices_from_steps(size, steps, origin,
                             stream.read_voxels(size, type, {}, integers, progress),
                             header.text({"Unit"}));
}

void write_mha(const VolumeBytes& volume, const fs::path& file) {
    write_atomically(file, [&](const fs::path& temporary) {
        write_bytes(temporary, {header_of(volume, "LOCAL"), volume.bytes});
    });
}

void write_mhd(const VolumeBytes& volume, const fs::path& file) {
    const fs::path data = fs::path(file).replace_extension(".raw");
    write_together([&] {
        write_text(file, header_of(volume, data.filename().string()));
        write_text(data, volume.bytes);
    });
}

} // namespace kerma
