#include "compute/io/mesh_file.h"

#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/mesh/formats.h"

#include <algorithm>

namespace kerma {
namespace {

namespace fs = std::filesystem;
using namespace mesh_io;

struct Format {
    std::string_view extension;
    decltype(&read_stl) read;
    decltype(&write_stl) write;
    double mm_per_unit;
};

constexpr std::array<Format, 6> formats{{
    {".stl", read_stl, write_stl, 1},
    {".obj", read_obj, write_obj, 1},
    {".ply", read_ply, write_ply, 1},
    {".off", read_off, write_off, 1},
    {".gltf", read_gltf, write_gltf, mm_per_metre},
    {".glb", read_gltf, write_glb, mm_per_metre},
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

} // namespace

bool is_mesh_file(const fs::path& file) {
    return format_of(file) != nullptr;
}

void require_mesh_format(const fs::path& file) {
    if (!is_mesh_file(file)) {
        throw InputError(
            "{}: the extension names no mesh format; use .stl, .obj, .ply, .off, .gltf "
            "or .glb",
            file.string());
    }
}

MeshFile read_mesh(const fs::path& file, Warnings& warnings, const Progress& progress) {
    require_mesh_format(file);
    const Format& format = *format_of(file);
    const std::string bytes = read_text(file, max_file_bytes);
    Warnings own;
    MeshFile read{naming(file,
                         [&] {
                             if (bytes.empty()) {
                                 throw InputError("is empty; save the mesh again");
                             }
                             return format.read({file, bytes, own, progress});
                         }),
                  {format.mm_per_unit, says_ras(bytes)}};
    add_warnings(warnings, file, own);
    for (DVec3& vertex : read.mesh.vertices) {
        vertex *= read.space.to_patient();
    }
    return read;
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
