// Reading, describing and writing volumes, meshes, images, structures and plans.
#include "app/python/long_call.h"
#include "app/python/values.h"

#include "compute/commands/convert.h"
#include "compute/commands/info.h"
#include "compute/commands/radiotherapy.h"
#include "compute/io/image/image_file.h"
#include "compute/io/mesh/mesh_file.h"
#include "compute/io/structures/structure_file.h"
#include "compute/io/structures/structure_writer.h"
#include "compute/io/volume/volume_file.h"
#include "compute/study/open_scene.h"

namespace kerma::python {
namespace {

/// Calls `read(warnings, progress)`, and gives its warnings.
template <class Read>
auto read_and_warn(const Read& read) {
    Warnings warnings;
    auto value = long_call([&](const Progress& progress) { return read(warnings, progress); });
    warn(warnings);
    return value;
}

nb::object read_value(const std::filesystem::path& file, const std::string& series) {
    if (is_mesh_file(file)) {
        return nb::cast(PyMesh(read_and_warn([&](Warnings& warnings, const Progress& progress) {
            return read_mesh(file, warnings, progress).mesh;
        })));
    }
    if (names_a_picture(file)) {
        return nb::cast(PyImage(read_and_warn(
            [&](Warnings& warnings, const Progress&) { return read_image(file, warnings); })));
    }
    if (names_structures(file)) {
        StructureSet set = read_and_warn([&](Warnings& warnings, const Progress& progress) {
            return read_structures(file, {}, warnings, progress);
        });
        return nb::cast(PyStructures({std::move(set)}, std::filesystem::absolute(file)));
    }
    return nb::cast(
        PyVolume::of("volume", read_and_warn([&](Warnings& warnings, const Progress& progress) {
                         return read_volume(file, warnings, series, progress);
                     })));
}

void write_structure_set(const VoxelStructures& structures, const commands::ConvertArguments& to) {
    if (to.ct.empty() && structures.grid.voxel_count() == 0) {
        throw InputError("these structures have no voxels of their own; name their ct");
    }
    read_and_warn([&](Warnings& warnings, const Progress& progress) {
        const OutputGuard guard({to.ct}, to.foreign);
        guard.check({to.output});
        const Volume ct = to.ct.empty() ? Volume{structures.grid}
                                        : read_volume(to.ct, warnings, to.series, progress);
        guard.write([&] { write_structures(structures.set, ct, to.output); });
        return true;
    });
}

void write_value(const Input& value, const FileName& file, const Input& ct,
                 const std::string& series, bool overwrite) {
    const commands::ConvertArguments arguments{.input = path_of(value),
                                               .output = file_of(file),
                                               .ct = path_of(ct),
                                               .series = series,
                                               .foreign = foreign_files(overwrite)};
    if (nb::isinstance<PyStructures>(value)) {
        write_structure_set(nb::cast<const PyStructures&>(value).structures(), arguments);
        return;
    }
    warn(long_call([&](const Progress& progress) {
             return commands::convert(arguments, progress);
         }).warnings);
}

PyReport describe_value(const Input& value, const std::string& series, bool flaws) {
    using enum commands::Crossings;
    const commands::InfoArguments arguments{
        .file = path_of(value), .series = series, .crossings = flaws ? counted : uncounted};
    return publish(
        long_call([&](const Progress& progress) { return commands::info(arguments, progress); }));
}

using Texts = std::vector<std::string>;

Scene scene_of_plan(const FileName& plan, const Input& ct, const Input& structures,
                    const std::string& series, const Texts& machines, const Texts& wedges,
                    const Texts& applicators, const std::vector<int>& beams) {
    const commands::ImportPlanArguments arguments{.plan = file_of(plan),
                                                  .ct = path_of(ct),
                                                  .structures = path_of(structures),
                                                  .series = series,
                                                  .machines = machines,
                                                  .wedges = wedges,
                                                  .applicators = applicators,
                                                  .beams = beams};
    auto [scene, report] = long_call(
        [&](const Progress& progress) { return commands::scene_of_plan(arguments, progress); });
    warn(report.warnings);
    return std::move(scene);
}

} // namespace

void bind_files(nb::module_& module) {
    module.def(
        "read",
        [](const FileName& file, const std::string& series) {
            return Anything(read_value(file_of(file), series));
        },
        "file"_a, nb::kw_only(), "series"_a = "",
        "Gives a Volume, a Mesh, an Image or a StructureSet, as the file or DICOM folder holds.");
    module.def(
        "write", write_value, "value"_a, "file"_a, nb::kw_only(), "ct"_a = nb::none(),
        "series"_a = "", "overwrite"_a = false,
        "As `kerma-cli convert`: the name's ending picks the format. `ct` is the one that an "
        "RTDOSE or structures belong to.");
    module.def("info", describe_value, "value"_a, nb::kw_only(), "series"_a = "", "flaws"_a = false,
               "Describes a volume, a mesh or structures, as `kerma-cli info`.");
    module.def("_scene_of_plan", scene_of_plan, "plan"_a, "ct"_a.none(), "structures"_a.none(),
               "series"_a, "machines"_a, "wedges"_a, "applicators"_a, "beams"_a);
}

} // namespace kerma::python
