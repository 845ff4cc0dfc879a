#include "compute/core/platform.h"
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/image/formats.h"
#include "compute/io/slice_stack.h"
#include "compute/io/volume_formats.h"
#include "compute/io/voxel_stream.h"

#include <NrrdIO.h>

#include <cmath>
#include <mutex>

namespace kerma {
namespace {

namespace fs = std::filesystem;

using Text = std::unique_ptr<char, decltype(&std::free)>;

struct Header {
    std::unique_ptr<Nrrd, decltype(&nrrdNuke)> nrrd{nrrdNew(), nrrdNuke};
    std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> io{nrrdIoStateNew(), nrrdIoStateNix};
    OpenFile data; ///< at the first voxel
};

/// NrrdIO's last message is the innermost: "[nrrd] function: cause".
std::string cause_of_failure() {
    const Text messages(biffGetDone(NRRD), std::free);
    const std::string_view last = split(trim(messages.get()), '\n').back();
    return std::string(trim(last.substr(last.find(':') + 1)));
}

Header read_header(const fs::path& file) {
    static std::mutex shared_messages;
    const std::scoped_lock lock(shared_messages);
    Header header;
    header.io->skipData = AIR_TRUE;
    header.io->keepNrrdDataFileOpen = AIR_TRUE;
    // NrrdIO reads numbers in the thread's locale, where a German one expects decimal commas.
    bool failed = false;
    in_plain_locale(
        [&] { failed = nrrdLoad(header.nrrd.get(), file.c_str(), header.io.get()) != 0; });
    if (failed) {
        throw InputError("is not a whole NRRD file: {}", cause_of_failure());
    }
    header.data.reset(header.io->dataFile);
    if (!header.data ||
        (header.io->encoding != nrrdEncodingRaw && header.io->encoding != nrrdEncodingGzip)) {
        throw InputError("has {} encoding or several data files; save it as one raw or gzip file",
                         header.io->encoding->name);
    }
    return header;
}

IVec3 size_of(const Nrrd& nrrd) {
    DVec3 size{1};
    for (int axis = 0; axis < static_cast<int>(nrrd.dim); ++axis) {
        const NrrdAxisInfo& info = nrrd.axis[axis];
        const bool spatial = info.kind == nrrdKindUnknown || nrrdKindIsDomain(info.kind) != 0;
        if (axis < 3 && spatial) {
            size[axis] = static_cast<double>(info.size);
        } else if (info.size > 1 || axis < 3) {
            throw InputError(
                "has several layers, components or time points; save one of them by itself");
        }
    }
    return checked_size(size);
}

NumberType type_of(const Header& header) {
    const int type = header.nrrd->type;
    NumberKind kind = NumberKind::real;
    if (nrrdTypeIsIntegral[type] != 0) {
        kind = nrrdTypeIsUnsigned[type] != 0 ? NumberKind::unsigned_integer
                                             : NumberKind::signed_integer;
    }
    return {kind, static_cast<int>(nrrdTypeSize[type]),
            header.io->endian == airEndianBig ? std::endian::big : std::endian::little};
}

/// A vector of the header's space, in LPS.
DVec3 to_lps(const Nrrd& nrrd, const double* vector) {
    DVec3 lps{vector[0], vector[1], nrrd.spaceDim > 2 ? vector[2] : 0};
    if (nrrd.space == nrrdSpaceRightAnteriorSuperior ||
        nrrd.space == nrrdSpaceRightAnteriorSuperiorTime) {
        lps *= DVec3(-1, -1, 1);
    } else if (nrrd.space == nrrdSpaceLeftAnteriorSuperior ||
               nrrd.space == nrrdSpaceLeftAnteriorSuperiorTime) {
        lps.y *= -1;
    }
    return lps;
}

DMat3 steps_of(const Nrrd& nrrd, Warnings& warnings) {
    DMat3 steps{1};
    for (int axis = 0; axis < std::min(static_cast<int>(nrrd.dim), 3); ++axis) {
        if (nrrd.spaceDim > 0) {
            steps[axis] = to_lps(nrrd, nrrd.axis[axis].spaceDirection);
        } else if (!std::isnan(nrrd.axis[axis].spacing)) {
            steps[axis] *= nrrd.axis[axis].spacing;
        }
    }
    if (nrrd.spaceDim == 0) {
        warnings.push_back(fmt::format("has no space directions; its axes are taken as LPS, in "
                                       "steps of {:g}, {:g} and {:g} mm",
                                       steps[0].x, steps[1].y, steps[2].z));
    }
    return steps;
}

double mm_per_unit(const Nrrd& nrrd) {
    static const std::map<std::string, double> units{{"", 1},    {"mm", 1},    {"cm", 10},
                                                     {"m", 1e3}, {"um", 1e-3}, {"microns", 1e-3}};
    const std::string unit = nrrd.spaceUnits[0] != nullptr ? nrrd.spaceUnits[0] : "";
    if (!units.contains(unit)) {
        throw InputError("its space units are '{}'; use mm, cm, m or um", unit);
    }
    return units.at(unit);
}

std::string unit_of(const Nrrd& nrrd) {
    const Text unit(nrrdKeyValueGet(&nrrd, "unit"), std::free);
    return unit ? unit.get() : "";
}

std::vector<float> read_values(Header& header, const IVec3& size, const Progress& progress) {
    const bool zipped = header.io->encoding == nrrdEncodingGzip;
    VoxelStream stream(std::move(header.data), zipped ? Compression::deflate : Compression::none);
    if (zipped) { // NrrdIO has done the skipping in raw data
        stream.skip(header.io->byteSkip);
    }
    return stream.read_voxels(size, type_of(header), {}, progress);
}

std::string vector_text(const DVec3& vector) {
    return fmt::format("({},{},{})", vector.x, vector.y, vector.z);
}

} // namespace

Volume read_nrrd(const fs::path& file, Warnings& warnings, const Progress& progress) {
    Header header = read_header(file);
    const Nrrd& nrrd = *header.nrrd;
    const IVec3 size = size_of(nrrd);
    const double scale = mm_per_unit(nrrd);
    const DMat3 steps = steps_of(nrrd, warnings) * scale;
    const DVec3 origin =
        std::isnan(nrrd.spaceOrigin[0]) ? DVec3{0} : to_lps(nrrd, nrrd.spaceOrigin) * scale;
    return volume_from_steps(size, steps, origin, read_values(header, size, progress),
                             unit_of(nrrd), warnings, progress);
}

Image read_nrrd_image(const fs::path& file, Warnings& warnings) {
    Header header = read_header(file);
    const Nrrd& nrrd = *header.nrrd;
    const IVec3 size = size_of(nrrd);
    if (size.z > 1) {
        throw InputError("is a volume of {} slices, where an image is needed", size.z);
    }
    Image image{checked_image_size(size.x, size.y), read_values(header, size, {})};
    if (nrrd.spaceDim > 0 || !std::isnan(nrrd.axis[0].spacing)) {
        const DMat3 steps = steps_of(nrrd, warnings) * mm_per_unit(nrrd);
        if (const DVec2 mm{glm::length(steps[0]), glm::length(steps[1])}; mm.x * mm.y > 0) {
            image.pixel_mm = mm;
        }
    }
    if (unit_of(nrrd) == radiograph_unit) {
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
