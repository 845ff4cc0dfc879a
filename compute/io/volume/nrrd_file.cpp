#include "compute/io/as_saved.h"
#include "compute/io/files.h"
#include "compute/io/image/formats.h"
#include "compute/io/mark.h"
#include "compute/io/volume/nrrd_geometry.h"
#include "compute/io/volume/volume_formats.h"
#include "compute/io/volume/voxel_stream.h"

#include <algorithm>

namespace kerma {
namespace {

namespace fs = std::filesystem;

bool is_text(const NrrdHeader& header) {
    return is_among(header.name("encoding"), "ascii text txt");
}

NumberType type_of(const NrrdHeader& header) {
    using enum NumberKind;
    static const std::map<std::string_view, NumberType> types{
        {"signedchar int8 int8_t", {signed_integer, 1}},
        {"uchar unsignedchar uint8 uint8_t", {unsigned_integer, 1}},
        {"short shortint signedshort signedshortint int16 int16_t", {signed_integer, 2}},
        {"ushort unsignedshort unsignedshortint uint16 uint16_t", {unsigned_integer, 2}},
        {"int signedint int32 int32_t", {signed_integer, 4}},
        {"uint unsignedint uint32 uint32_t", {unsigned_integer, 4}},
        {"longlong longlongint signedlonglong signedlonglongint int64 int64_t",
         {signed_integer, 8}},
        {"ulonglong unsignedlonglong unsignedlonglongint uint64 uint64_t", {unsigned_integer, 8}},
        {"float", {real, 4}},
        {"double", {real, 8}}};
    const std::string name = header.name("type");
    const auto found = std::ranges::find_if(
        types, [&name](const auto& entry) { return is_among(name, entry.first); });
    if (found == types.end()) {
        throw header.fault("type", "a type of number, such as short or float");
    }
    NumberType type = found->second;
    if (header.name("endian") == "big") {
        type.order = std::endian::big;
    } else if (header.name("endian") != "little" && type.bytes > 1 && !is_text(header)) {
        throw header.fault("endian", "little or big");
    }
    return type;
}

/// Of all layers. `data` is `file`, read as far as the end of its header.
StoredValues read_values(const NrrdHeader& header, const NrrdAxes& axes, fs::path file,
                         OpenFile data, Integers integers, const Progress& progress) {
    const IVec3 size = axes.size * IVec3(1, 1, axes.layers);
    const bool zipped = is_among(header.name("encoding"), "gz gzip");
    if (!zipped && header.name("encoding") != "raw" && !is_text(header)) {
        throw header.fault("encoding", "raw, gzip or text");
    }
    const NumberType type = type_of(header);
    if (const std::string name = header.text("data file"); !name.empty()) {
        file = named_file(file.parent_path(), name);
        require_file(file);
        data = open_file(file);
    }
    constexpr std::int64_t most_skipped = 1'000'000'000'000;
    for (std::int64_t lines = header.integer("line skip", 0, most_skipped);
         lines > 0 && std::feof(data.get()) == 0 && std::ferror(data.get()) == 0;) {
        lines -= std::fgetc(data.get()) == '\n' ? 1 : 0;
    }
    std::int64_t skipped =
        header.integer("byte skip", zipped || is_text(header) ? 0 : -1, most_skipped);
    if (is_text(header)) {
        std::fseek(data.get(), skipped, SEEK_CUR);
        std::vector<float> values = read_text_voxels(data.get(), size, progress);
        const bool keeps = integers == Integers::keep && type.kind != NumberKind::real;
        return keeps ? narrowed(std::move(values)) : StoredValues(std::move(values));
    }
    if (skipped < 0) { // the voxels end the file
        const auto left = static_cast<std::int64_t>(fs::file_size(file)) - std::ftell(data.get());
        skipped = std::max<std::int64_t>(0, left - std::int64_t{type.bytes} * product(size));
    }
    VoxelStream stream(std::move(data), zipped ? Compression::deflate : Compression::none);
    stream.skip(skipped);
    return stream.read_voxels(size, type, {}, integers, progress);
}

std::string name_of(const NumberType& type) {
    return type.kind == NumberKind::real
               ? "float"
               : fmt::format("{}int{}", type.kind == NumberKind::unsigned_integer ? "u" : "",
                             8 * type.bytes);
}

std::string vector_text(const DVec3& vector) {
    return fmt::format("({},{},{})", vector.x, vector.y, vector.z);
}

std::vector<SliceStack> read_layers(const fs::path& file, bool allow_several, Integers integers,
                                    Warnings& warnings, const Progress& progress) {
    OpenFile opened = open_file(file);
    const NrrdHeader header(opened.get());
    const NrrdAxes axes = axes_of(header, allow_several);
    if (has_space(header) && header.text("space directions").empty()) {
        throw InputError("has a 'space' but no 'space directions' in it; add them");
    }
    const NrrdPlacement placement = placement_of(header, axes, warnings);
    StoredValues numbers = read_values(header, axes, file, std::move(opened), integers, progress);
    std::vector<SliceStack> layers;
    const auto add = [&](StoredValues own) {
        layers.push_back(slices_from_steps(axes.size, placement.steps_mm, placement.origin_mm,
                                           std::move(own), header.value("unit")));
    };
    if (axes.layers == 1) {
        add(std::move(numbers));
        return layers;
    }
    const std::vector<float> values = to_floats(std::move(numbers));
    for (int layer = 0; layer < axes.layers; ++layer) {
        std::vector<float> own;
        own.reserve(values.size() / axes.layers);
        for (std::size_t run = layer * axes.layer_stride; run < values.size();
             run += axes.layers * axes.layer_stride) {
            std::copy_n(&values[run], axes.layer_stride, std::back_inserter(own));
        }
        add(std::move(own));
    }
    return layers;
}

} // namespace

SliceStack read_nrrd(const fs::path& file, Integers integers, Warnings& warnings,
                     const Progress& progress) {
    return std::move(read_layers(file, false, integers, warnings, progress).front());
}

std::vector<SliceStack> read_nrrd_layers(const fs::path& file, Warnings& warnings,
                                         const Progress& progress) {
    return read_layers(file, true, Integers::to_floats, warnings, progress);
}

Image read_nrrd_image(const fs::path& file, Warnings& warnings) {
    OpenFile opened = open_file(file);
    const NrrdHeader header(opened.get());
    const NrrdAxes axes = axes_of(header, false);
    if (axes.size.z > 1) {
        throw InputError("is a volume of {} slices, where an image is needed", axes.size.z);
    }
    Image image{
        checked_image_size(axes.size.x, axes.size.y),
        to_floats(read_values(header, axes, file, std::move(opened), Integers::to_floats, {}))};
    Warnings of_axes;
    if (const NrrdPlacement placement = placement_of(header, axes, of_axes);
        placement.has_spacing) {
        const DMat3& steps = placement.steps_mm;
        if (const DVec2 mm{glm::length(steps[0]), glm::length(steps[1])}; mm.x * mm.y > 0) {
            image.pixel_mm = mm;
        }
        warnings.insert(warnings.end(), of_axes.begin(), of_axes.end());
    }
    if (header.value("unit") == radiograph_unit) {
        image.values = flip_rows(image.values, image.size);
    }
    return image;
}

void write_nrrd(const VolumeBytes& volume, const fs::path& file) {
    const Grid& grid = volume.grid;
    const auto step = [&grid](int axis) {
        return vector_text(grid.axes[axis] * grid.spacing_mm[axis]);
    };
    const std::string header = fmt::format(
        "NRRD0004\n"
        "# {}\n"
        "type: {}\n"
        "dimension: 3\n"
        "space: left-posterior-superior\n"
        "sizes: {} {} {}\n"
        "space directions: {} {} {}\n"
        "kinds: domain domain domain\n"
        "endian: little\n"
        "encoding: raw\n"
        "space origin: {}\n"
        "{}"
        "unit:={}\n\n",
        kerma_mark, name_of(volume.type), grid.size.x, grid.size.y, grid.size.z, step(0), step(1),
        step(2), vector_text(grid.origin_mm),
        volume.quantity.empty() ? "" : fmt::format("quantity:={}\n", volume.quantity), volume.unit);
    write_atomically(
        file, [&](const fs::path& temporary) { write_bytes(temporary, {header, volume.bytes}); });
}

} // namespace kerma
