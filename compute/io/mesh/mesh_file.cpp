#include "compute/io/mesh/mesh_file.h"

#include "compute/core/stages.h"
#include "compute/core/text.h"
#include "compute/io/asset.h"
#include "compute/io/files.h"
#include "compute/io/mesh/formats.h"
#include "compute/io/mesh/seams.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace kerma {
namespace {

namespace fs = std::filesystem;
using namespace mesh_io;

struct Format {
    std::string_view extension;
    decltype(&read_stl) read;
    decltype(&write_stl) write; ///< null if it is only read
    MeshSpace space;
};

constexpr std::array<Format, 9> formats{{
    {".stl", read_stl, write_stl},
    {".obj", read_obj, write_obj},
    {".ply", read_ply, write_ply},
    {".off", read_off, write_off},
    {".gltf", read_gltf, write_gltf, gltf_space},
    {".glb", read_gltf, write_glb, gltf_space},
    {".3mf", read_3mf},
    {".vtk", read_vtk},
    {".vtp", read_vtk},
}};

const Format* format_of(const fs::path& file) {
    const auto* format =
        std::ranges::find(formats, to_lower(file.extension().string()), &Format::extension);
    return format == formats.end() ? nullptr : format;
}

/// As 3D Slicer writes it, in the header or a comment.
bool says_ras(std::string_view bytes) {
    const std::string head = to_lower(bytes.substr(0, 1024));
    const std::size_t place = head.find("space=");
    return place != std::string::npos &&
           std::string_view(head).substr(place).starts_with("space=ras");
}

std::string in_words(const std::vector<std::string_view>& names) {
    return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

} // namespace

// Subtracting from 0, unlike negating, never gives -0.
DVec3 MeshSpace::to_patient(const DVec3& in_file) const {
    const DVec3 mm = mm_per_unit * in_file;
    return axes == MeshAxes::ras   ? DVec3{0 - mm.x, 0 - mm.y, mm.z}
           : axes == MeshAxes::lsa ? DVec3{mm.x, 0 - mm.z, mm.y}
                                   : mm;
}

DVec3 MeshSpace::to_file(const DVec3& patient_mm) const {
    const DVec3 own = patient_mm / mm_per_unit;
    return axes == MeshAxes::ras   ? DVec3{0 - own.x, 0 - own.y, own.z}
           : axes == MeshAxes::lsa ? DVec3{own.x, own.z, 0 - own.y}
                                   : own;
}

const char* MeshSpace::axes_name() const {
    return axes == MeshAxes::ras ? "RAS" : axes == MeshAxes::lsa ? "LSA" : "LPS";
}

std::vector<std::string_view> mesh_extensions() {
    std::vector<std::string_view> extensions(formats.size());
    std::ranges::transform(formats, extensions.begin(), &Format::extension);
    return extensions;
}

std::string mesh_extensions_in_words() {
    return in_words(mesh_extensions());
}

bool is_mesh_file(const fs::path& file) {
    return format_of(file) != nullptr;
}

void require_mesh_format(const fs::path& file) {
    if (!is_mesh_file(file) || format_of(file)->write == nullptr) {
        std::vector<std::string_view> written = mesh_extensions();
        std::erase_if(written, [](std::string_view name) {
            return std::ranges::find(formats, name, &Format::extension)->write == nullptr;
        });
        throw InputError("{}: the extension names no mesh format that Kerma writes; use {}",
                         file.string(), in_words(written));
    }
}

MeshFile read_mesh(const fs::path& file, Warnings& warnings, const Progress& progress,
                   FileAxes file_axes) {
    if (const auto held = asset_as<Mesh>(file)) {
        MeshFile read{*held};
        close_seams(read.mesh, progress);
        return read;
    }
    const Format* format = format_of(file);
    if (format == nullptr) {
        throw InputError("{}: the extension names no mesh format; use {}", file.string(),
                         mesh_extensions_in_words());
    }
    const std::string bytes = read_text(file, max_file_bytes, part_of(progress, 0, 0.1));
    MeshSpace space = format->space;
    space.axes = says_ras(bytes) ? MeshAxes::ras : space.axes;
    Warnings own;
    Mesh mesh = naming(file, [&] {
        if (bytes.empty()) {
            throw InputError("is empty; save the mesh again");
        }
        return format->read({file, bytes, own, part_of(progress, 0.1, 0.8), space, file_axes});
    });
    add_warnings(warnings, file, own);
    close_seams(mesh, part_of(progress, 0.8, 1));
    for (DVec3& vertex : mesh.vertices) {
        vertex = space.to_patient(vertex);
    }
    return {std::move(mesh), space};
}

void write_mesh(const Mesh& mesh, const fs::path& file, Warnings& warnings) {
    require_mesh_format(file);
    if (mesh.triangles.empty()) {
        throw InputError("{}: is not written, since the mesh has no triangles", file.string());
    }
    Warnings own;
    format_of(file)->write(mesh, file, own);
    add_warnings(warnings, file, own);
}

} // namespace kerma
