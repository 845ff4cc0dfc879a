#include "compute/core/text.h"
#include "compute/io/as_saved.h"
#include "compute/io/files.h"
#include "compute/io/image/formats.h"
#include "compute/io/nrrd_header.h"
#include "compute/io/slice_stack.h"
#include "compute/io/volume_formats.h"
#include "compute/io/voxel_stream.h"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

namespace fs = std::filesystem;

constexpr int most_axes = 16;

bool is_among(std::string_view name, std::string_view names) {
    return std::ranges::count(split(names, ' '), name) > 0;
}

std::size_t axis_count(const NrrdHeader& header) {
    return header.integer("dimension", 1, most_axes);
}

IVec3 size_of(const NrrdHeader& header) {
    const std::vector<double> sizes = header.numbers("sizes", axis_count(header));
    const std::vector<std::string> kinds = header.words("kinds", sizes.size());
    DVec3 size{1};
    for (int axis = 0; axis < std::ssize(sizes); ++axis) {
        if (sizes[axis] != std::floor(sizes[axis]) || sizes[axis] < 1) {
            throw header.fault("sizes", "whole numbers from 1 up");
        }
        if (axis < 3 && (kinds.empty() || is_among(kinds[axis], "domain space time none ???"))) {
            size[axis] = sizes[axis];
        } else if (sizes[axis] > 1 || axis < 3) {
            throw InputError(
                "has several layers, components or time points; save one of them by itself");
        }
    }
    return checked_size(size);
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
    } else if (header.name("endian") != "little" && type.bytes > 1) {
        throw header.fault("endian", "little or big");
    }
    return type;
}

/// The coordinates that a header's vectors are in.
struct Space {
    std::size_t dimensions = 0; ///< 0 if it has none
    DVec3 to_lps{1};
    double mm_per_unit = 1;

    DVec3 in_lps_mm(const std::vector<double>& vector) const {
        DVec3 own{0};
        std::copy_n(vector.begin(), std::min<std::size_t>(dimensions, 3), &own.x);
        return own * to_lps * mm_per_unit;
    }
};

double mm_per_unit(const NrrdHeader& header) {
    static const std::map<std::string, double> units{{"", 1},    {"mm", 1},    {"cm", 10},
                                                     {"m", 1e3}, {"um", 1e-3}, {"microns", 1e-3}};
    std::string unit = to_lower(header.text("space units"));
    unit.erase(0, unit.starts_with('"') ? 1 : 0);
    unit = unit.substr(0, unit.find_first_of("\" \t"));
    if (!units.contains(unit)) {
        throw header.fault("space units", "mm, cm, m or um");
    }
    return units.at(unit);
}

Space space_of(const NrrdHeader& header) {
    Space space{.mm_per_unit = mm_per_unit(header)};
    std::string name = header.name("space");
    if (name.empty()) {
        space.dimensions = header.integer("space dimension", 1, most_axes);
        return space;
    }
    space.dimensions = 3;
    if (name.ends_with("time") || is_among(name, "rast last lpst scannerxyzt")) {
        space.dimensions = 4;
        name.resize(name.rfind('t'));
    }
    if (is_among(name, "ras rightanteriorsuperior")) {
        space.to_lps = {-1, -1, 1};
    } else if (is_among(name, "las leftanteriorsuperior")) {
        space.to_lps = {1, -1, 1};
    } else if (!is_among(name, "lps leftposteriorsuperior scannerxyz 3drighthanded 3dlefthanded")) {
        throw header.fault("space", "one that NRRD names, such as LPS or RAS");
    }
    return space;
}

/// Nothing if the field is absent.
std::vector<DVec3> vectors_mm(const NrrdHeader& header, std::string_view field, std::size_t count) {
    const Space space = space_of(header);
    if (space.dimensions == 0 && !header.text(field).empty()) {
        throw InputError("has '{}' but no 'space', which tells LPS from RAS; add one", field);
    }
    std::vector<DVec3> vectors;
    for (const std::vector<double>& vector : header.vectors(field, count, space.dimensions)) {
        vectors.push_back(space.in_lps_mm(vector));
    }
    return vectors;
}

bool has_pixel_size(const NrrdHeader& header) {
    const std::vector<double> spacings = header.numbers("spacings", axis_count(header));
    return !header.text("space directions").empty() ||
           (!spacings.empty() && !std::isnan(spacings[0]));
}

DMat3 steps_of(const NrrdHeader& header, Warnings& warnings) {
    const std::size_t axes = axis_count(header);
    const std::vector<DVec3> directions = vectors_mm(header, "space directions", axes);
    const std::vector<double> spacings = header.numbers("spacings", axes);
    DMat3 steps{mm_per_unit(header)};
    for (int axis = 0; axis < std::min(static_cast<int>(axes), 3); ++axis) {
        if (!directions.empty()) {
            steps[axis] = directions[axis];
        } else if (!spacings.empty() && !std::isnan(spacings[axis])) {
            steps[axis] *= spacings[axis];
        }
    }
    if (directions.empty()) {
        warnings.push_back(fmt::format("has no space directions; its axes are taken as LPS, in "
                                       "steps of {:g}, {:g} and {:g} mm",
                                       steps[0].x, steps[1].y, steps[2].z));
    }
    return steps;
}

DVec3 origin_of(const NrrdHeader& header) {
    const std::vector<DVec3> origin = vectors_mm(header, "space origin", 1);
    return origin.empty() || std::isnan(origin[0].x) ? DVec3{0} : origin[0];
}

/// `data` is `file`, read as far as the end of its header.
std::vector<float> read_values(const NrrdHeader& header, fs::path file, OpenFile data,
                               const Progress& progress) {
    const IVec3 size = size_of(header);
    const NumberType type = type_of(header);
    const bool zipped = is_among(header.name("encoding"), "gz gzip");
    if (!zipped && header.name("encoding") != "raw") {
        throw header.fault("encoding", "raw or gzip");
    }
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
    std::int64_t skipped = header.integer("byte skip", zipped ? 0 : -1, most_skipped);
    if (skipped < 0) { // the voxels end the file
        const auto left = static_cast<std::int64_t>(fs::file_size(file)) - std::ftell(data.get());
        skipped = std::max<std::int64_t>(0, left - std::int64_t{type.bytes} * product(size));
    }
    VoxelStream stream(std::move(data), zipped ? Compression::deflate : Compression::none);
    stream.skip(skipped);
    return stream.read_voxels(size, type, {}, progress);
}

std::string vector_text(const DVec3& vector) {
    return fmt::format("({},{},{})", vector.x, vector.y, vector.z);
}

} // namespace

Volume read_nrrd(const fs::path& file, Warnings& warnings, const Progress& progress) {
    OpenFile opened = open_file(file);
    const NrrdHeader header(opened.get());
    const IVec3 size = size_of(header);
    if (space_of(header).dimensions > 0 && header.text("space directions").empty()) {
        throw InputError("has a 'space' but no 'space directions' in it; add them");
    }
    const DMat3 steps = steps_of(header, warnings);
    const DVec3 origin = origin_of(header);
    return volume_from_steps(size, steps, origin,
                             read_values(header, file, std::move(opened), progress),
                             header.value("unit"), warnings, progress);
}

Image read_nrrd_image(const fs::path& file, Warnings& warnings) {
    OpenFile opened = open_file(file);
    const NrrdHeader header(opened.get());
    const IVec3 size = size_of(header);
    if (size.z > 1) {
        throw InputError("is a volume of {} slices, where an image is needed", size.z);
    }
    Image image{checked_image_size(size.x, size.y),
                read_values(header, file, std::move(opened), {})};
    if (has_pixel_size(header)) {
        const DMat3 steps = steps_of(header, warnings);
        if (const DVec2 mm{glm::length(steps[0]), glm::length(steps[1])}; mm.x * mm.y > 0) {
            image.pixel_mm = mm;
        }
    }
    if (header.value("unit") == radiograph_unit) {
        image.values = flip_rows(image.values, image.size);
    }
    return image;
}

void write_nrrd(const Volume& volume, const fs::path& file) {
    const Grid& grid = volume.grid;
    const auto step = [&grid](int axis) {
        return vector_text(grid.axes[axis] * grid.spacing_mm[axis]);
    };
    const std::string header = fmt::format("NRRD0004\n"
                                           "type: float\n"
                                           "dimension: 3\n"
                                           "space: left-posterior-superior\n"
                                           "sizes: {} {} {}\n"
                                           "space directions: {} {} {}\n"
                                           "kinds: domain domain domain\n"
                                           "endian: little\n"
                                           "encoding: raw\n"
                                           "space origin: {}\n"
                                           "unit:={}\n\n",
                                           grid.size.x, grid.size.y, grid.size.z, step(0), step(1),
                                           step(2), vector_text(grid.origin_mm), volume.unit);
    write_atomically(file, [&](const fs::path& temporary) {
        write_bytes(temporary, {header, bytes_of(volume)});
    });
}

} // namespace kerma
