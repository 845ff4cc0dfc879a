// NIfTI-1. Its coordinates are RAS, and its geometry has single precision.
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/mark.h"
#include "compute/io/volume/volume_formats.h"
#include "compute/io/volume/voxel_stream.h"

#include <nifti1_io.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace kerma {
namespace {

namespace fs = std::filesystem;

constexpr DVec3 ras_to_lps{-1, -1, 1};
constexpr int header_bytes = sizeof(nifti_1_header);
constexpr int first_voxel_byte = header_bytes + 4; // after the flags for extensions

/// The shortest decimal that gives this float, so that a spacing of 3.27 mm comes back as 3.27.
double as_written(float number) {
    return to_number(fmt::format("{}", number)).value_or(number);
}

/// Returns the file's byte order.
std::endian read_header(VoxelStream& stream, nifti_1_header& header) {
    const std::size_t got = stream.read({reinterpret_cast<char*>(&header), sizeof header});
    if (got < sizeof header || std::memcmp(header.magic, "n+1", 4) != 0) {
        throw InputError("does not begin with a whole NIfTI-1 header: it is cut off, NIfTI-2, or "
                         "no image. Export it again as NIfTI-1 or NRRD");
    }
    const auto has_rank = [&header] { return header.dim[0] >= 1 && header.dim[0] <= 7; };
    if (has_rank()) { // the standard's own test of the byte order
        return std::endian::little;
    }
    swap_nifti_header(&header, 1);
    if (!has_rank()) {
        throw InputError("its header is damaged: dim[0] is not from 1 to 7. Export it again");
    }
    return std::endian::big;
}

IVec3 size_of(const nifti_1_header& header) {
    DVec3 size{1};
    for (int axis = 0; axis < header.dim[0]; ++axis) {
        if (axis < 3) {
            size[axis] = header.dim[axis + 1];
        } else if (header.dim[axis + 1] > 1) {
            throw InputError("has {} time points or components; save one of them by itself",
                             header.dim[axis + 1]);
        }
    }
    return checked_size(size);
}

struct NiftiType {
    short code;
    NumberType type;
};

constexpr std::array<NiftiType, 10> nifti_types{{{DT_INT8, {NumberKind::signed_integer, 1}},
                                                 {DT_INT16, {NumberKind::signed_integer, 2}},
                                                 {DT_INT32, {NumberKind::signed_integer, 4}},
                                                 {DT_INT64, {NumberKind::signed_integer, 8}},
                                                 {DT_UINT8, {NumberKind::unsigned_integer, 1}},
                                                 {DT_UINT16, {NumberKind::unsigned_integer, 2}},
                                                 {DT_UINT32, {NumberKind::unsigned_integer, 4}},
                                                 {DT_UINT64, {NumberKind::unsigned_integer, 8}},
                                                 {DT_FLOAT32, {NumberKind::real, 4}},
                                                 {DT_FLOAT64, {NumberKind::real, 8}}}};

NumberType type_of(const nifti_1_header& header, std::endian order) {
    const auto* known = std::ranges::find(nifti_types, header.datatype, &NiftiType::code);
    if (known == nifti_types.end()) {
        throw InputError("its voxels are of type {}; save it with one plain number a voxel",
                         nifti_datatype_string(header.datatype));
    }
    return {known->type.kind, known->type.bytes, order};
}

mat44 qform_of(const nifti_1_header& header) {
    const float* step = header.pixdim;
    return nifti_quatern_to_mat44(header.quatern_b, header.quatern_c, header.quatern_d,
                                  header.qoffset_x, header.qoffset_y, header.qoffset_z, step[1],
                                  step[2], step[3], step[0]);
}

/// Index to RAS: the sform, or else the qform, or else the spacing alone.
mat44 affine_of(const nifti_1_header& header, Warnings& warnings) {
    if (header.sform_code > 0) {
        mat44 affine{};
        std::ranges::copy(header.srow_x, affine.m[0]);
        std::ranges::copy(header.srow_y, affine.m[1]);
        std::ranges::copy(header.srow_z, affine.m[2]);
        return affine;
    }
    const float* step = header.pixdim;
    for (int axis = 1; axis <= std::min<int>(header.dim[0], 3); ++axis) {
        if (header.dim[axis] > 1 && !(step[axis] > 0)) { // the library would put 1 in its place
            throw InputError("its pixdim[{}] is {:g}, where a spacing above 0 is needed; mend its "
                             "header",
                             axis, step[axis]);
        }
    }
    if (header.qform_code > 0) {
        return qform_of(header);
    }
    warnings.emplace_back(
        "has neither sform nor qform; its axes are taken as RAS, so check left and right");
    return nifti_quatern_to_mat44(0, 0, 0, 0, 0, 0, step[1], step[2], step[3], 1);
}

double mm_per_unit(const nifti_1_header& header) {
    switch (XYZT_TO_SPACE(header.xyzt_units)) {
    case NIFTI_UNITS_METER:
        return 1e3;
    case NIFTI_UNITS_MICRON:
        return 1e-3;
    default:
        return 1;
    }
}

/// The two may place a volume in different spaces, and programs differ in which they take.
void warn_if_forms_differ(const nifti_1_header& header, const mat44& sform, const IVec3& size,
                          Warnings& warnings) {
    const auto column = [](const mat44& affine, int i) {
        return DVec3(affine.m[0][i], affine.m[1][i], affine.m[2][i]);
    };
    const mat44 qform = qform_of(header);
    const DVec3 normal = glm::normalize(glm::cross(column(sform, 0), column(sform, 1)));
    // A qform cannot hold a gantry's tilt, so then only the first voxels are compared.
    const bool sheared = glm::length(glm::cross(normal, glm::normalize(column(sform, 2)))) > 1e-3;
    double apart = 0;
    double extent = 0;
    for (int corner = 0; corner < (sheared ? 1 : 8); ++corner) {
        DVec3 shift = column(sform, 3) - column(qform, 3);
        for (int axis = 0; axis < 3; ++axis) {
            const double steps = (corner >> axis & 1) * (size[axis] - 1);
            shift += (column(sform, axis) - column(qform, axis)) * steps;
            extent = std::max(extent, glm::length(column(sform, axis)) * steps);
        }
        apart = std::max(apart, glm::length(shift));
    }
    // A quaternion of single precision is good to about a thousandth of a radian.
    if (apart > 0.1 * glm::length(column(sform, 0)) + 2e-3 * extent) {
        warnings.push_back(
            fmt::format("its sform and qform lie {:.3g} mm apart; the sform is used, "
                        "where some programs take the qform",
                        apart * mm_per_unit(header)));
    }
}

std::string header_of(const VolumeBytes& volume, const fs::path& file) {
    const Grid& grid = volume.grid;
    if (largest(grid.size) > INT16_MAX) {
        throw InputError("{}: NIfTI holds at most {} voxels along an axis; write NRRD",
                         file.string(), INT16_MAX);
    }
    nifti_1_header header{};
    header.sizeof_hdr = header_bytes;
    std::ranges::fill(header.dim, 1);
    header.dim[0] = 3;
    mat44 affine{};
    for (int axis = 0; axis < 3; ++axis) {
        header.dim[axis + 1] = static_cast<short>(grid.size[axis]);
        header.pixdim[axis + 1] = static_cast<float>(grid.spacing_mm[axis]);
        affine.m[axis][3] = static_cast<float>(grid.origin_mm[axis] * ras_to_lps[axis]);
        const Vec3 step(grid.axes[axis] * grid.spacing_mm[axis] * ras_to_lps);
        for (int row = 0; row < 3; ++row) {
            affine.m[row][axis] = step[row];
        }
    }
    std::ranges::copy(affine.m[0], header.srow_x);
    std::ranges::copy(affine.m[1], header.srow_y);
    std::ranges::copy(affine.m[2], header.srow_z);
    nifti_mat44_to_quatern(affine, &header.quatern_b, &header.quatern_c, &header.quatern_d,
                           &header.qoffset_x, &header.qoffset_y, &header.qoffset_z, nullptr,
                           nullptr, nullptr, &header.pixdim[0]);
    header.qform_code = header.sform_code = NIFTI_XFORM_SCANNER_ANAT;
    header.datatype = std::ranges::find(nifti_types, volume.type, &NiftiType::type)->code;
    header.bitpix = static_cast<short>(8 * volume.type.bytes);
    header.vox_offset = first_voxel_byte;
    header.scl_slope = 1;
    header.xyzt_units = NIFTI_UNITS_MM;
    fmt::format_to_n(header.descrip, sizeof header.descrip - 1, "{}{}", unit_prefix, volume.unit);
    static_assert(kerma_mark.size() < sizeof header.aux_file);
    std::ranges::copy(kerma_mark, header.aux_file); // descrip holds the unit, and nothing else
    std::ranges::copy("n+1", header.magic);
    std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
    bytes.resize(first_voxel_byte);
    return bytes;
}

} // namespace

SliceStack read_nifti(const fs::path& file, Integers integers, Warnings& warnings,
                      const Progress& progress) {
    const bool zipped = std::fgetc(open_file(file).get()) == 0x1F; // browsers unpack, and keep .gz
    VoxelStream stream(open_file(file), zipped ? Compression::deflate : Compression::none);
    nifti_1_header header{};
    const std::endian order = read_header(stream, header);
    const IVec3 size = size_of(header);
    const NumberType type = type_of(header, order);

    const mat44 affine = affine_of(header, warnings);
    if (header.sform_code > 0 && header.qform_code > 0) {
        warn_if_forms_differ(header, affine, size, warnings);
    }
    const auto column = [&](int i) {
        return DVec3(as_written(affine.m[0][i]), as_written(affine.m[1][i]),
                     as_written(affine.m[2][i])) *
               ras_to_lps * mm_per_unit(header);
    };
    Rescale rescale;
    if (std::isnormal(header.scl_slope)) { // 0 and NaN both mean "not scaled"
        rescale = {header.scl_slope, std::isfinite(header.scl_inter) ? header.scl_inter : 0};
    }
    const std::string description(std::begin(header.descrip),
                                  std::ranges::find(header.descrip, '\0'));
    const double offset = std::fmin(std::fmax(header.vox_offset, first_voxel_byte), 1e12);
    stream.skip(static_cast<std::size_t>(offset) - header_bytes);
    return slices_from_steps(
        size, {column(0), column(1), column(2)}, column(3),
        stream.read_voxels(size, type, rescale, integers, progress),
        description.starts_with(unit_prefix) ? description.substr(unit_prefix.size()) : "");
}

void write_nifti(const VolumeBytes& volume, const fs::path& file) {
    write_atomically(file, [&](const fs::path& temporary) {
        write_bytes(temporary, {header_of(volume, file), volume.bytes});
    });
}

void write_nifti_gz(const VolumeBytes& volume, const fs::path& file) {
    const std::string header = header_of(volume, file);
    write_atomically(file, [&](const fs::path& temporary) {
        gzFile zipped = gzopen(temporary.c_str(), "wb1"); // noisy floats gain nothing from more
        bool written = true;
        for (const std::string_view part : {std::string_view(header), volume.bytes}) {
            written = written && gzfwrite(part.data(), 1, part.size(), zipped) == part.size();
        }
        if (gzclose(zipped) != Z_OK || !written) {
            throw std::system_error(errno, std::generic_category());
        }
    });
}

} // namespace kerma
