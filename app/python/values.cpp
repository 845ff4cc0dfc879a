#include "app/python/values.h"

#include "app/python/long_call.h"
#include "compute/analysis/rasterise.h"
#include "compute/io/structures/structure_file.h"
#include "compute/io/table/spectrum_file.h"

#include <fmt/ranges.h>

namespace kerma::python {
namespace {

struct PyText : InMemory {};

template <class T>
std::span<const T> rows_of_three(const OwnArray<T>& array, const char* name) {
    if (array.ndim() != 2 || array.shape(1) != 3 || array.shape(0) == 0) {
        throw InputError("{} must have one or more rows of three numbers", name);
    }
    return {array.data(), array.size()};
}

Mesh mesh_of(nb::handle vertices, nb::handle triangles) {
    if (nb::len(triangles) > max_triangles) {
        throw InputError("there are {} triangles; the limit is {}", nb::len(triangles),
                         max_triangles);
    }
    const auto own_vertices = nb::cast<OwnArray<double>>(copy_as(vertices, "float64"));
    const auto own_corners = nb::cast<OwnArray<double>>(copy_as(triangles, "float64"));
    const std::span<const double> mm = rows_of_three(own_vertices, "vertices");
    const std::span<const double> corners = rows_of_three(own_corners, "triangles");
    if (!std::ranges::all_of(mm, [](double x) { return std::abs(x) < 1e30; })) {
        throw InputError("a vertex has a coordinate that is not a finite number");
    }
    const auto count = static_cast<double>(own_vertices.shape(0));
    for (const double corner : corners) {
        if (corner < 0 || corner >= count || corner != std::floor(corner)) {
            throw InputError("a triangle names vertex {}; they are numbered from 0 to {}", corner,
                             count - 1);
        }
    }
    Mesh mesh;
    for (std::size_t i = 0; i < mm.size(); i += 3) {
        mesh.vertices.emplace_back(mm[i], mm[i + 1], mm[i + 2]);
    }
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        mesh.triangles.emplace_back(corners[i], corners[i + 1], corners[i + 2]);
    }
    return mesh;
}

/// Of a list of vectors that an asset holds.
template <class Vector>
auto view_of_rows(const InMemory& owner, const std::vector<Vector>& rows) {
    using Number = Vector::value_type;
    static_assert(sizeof(Vector) == 3 * sizeof(Number));
    return view_of<Number>({owner.asset, &rows.front().x}, {rows.size(), 3});
}

void bind_meshes(nb::module_& module) {
    nb::class_<PyMesh, InMemory>(module, "Mesh", "Triangles in patient coordinates (LPS), in mm.")
        .def(
            "__init__",
            [](PyMesh* self, const ArrayLike& vertices, const ArrayLike& triangles) {
                new (self) PyMesh(mesh_of(vertices, triangles));
            },
            "vertices"_a, "triangles"_a,
            "Copies rows of x, y and z, and rows of three vertices' numbers, anticlockwise as seen "
            "from outside.")
        .def_prop_ro(
            "vertices", [](const PyMesh& m) { return view_of_rows(m, m.mesh().vertices); },
            nb::rv_policy::reference)
        .def_prop_ro(
            "triangles", [](const PyMesh& m) { return view_of_rows(m, m.mesh().triangles); },
            nb::rv_policy::reference)
        .def_ro("report", &PyMesh::report, "Of one that `simplify` made: its errors and its flaws.")
        .def("__repr__", [](const PyMesh& m) {
            return fmt::format("<Mesh of {} triangles>", m.mesh().triangles.size());
        });
}

void construct_image(PyImage* self, const ArrayLike& array, const ArrayLike& pixel_mm,
                     const ArrayLike& mask) {
    Image image = image_of_array(array);
    if (!pixel_mm.is_none()) {
        const OwnArray<double> sides = nb::cast<OwnArray<double>>(copy_as(pixel_mm, "float64"));
        const std::span<const double> mm(sides.data(), sides.size());
        if (mm.empty() || mm.size() > 2 || !std::isnormal(mm.front() * mm.back()) ||
            std::ranges::min(mm) < 0) {
            throw InputError("pixel_mm must be a length above 0, or one for x and one for y");
        }
        image.pixel_mm = {mm.front(), mm.back()};
    }
    if (!mask.is_none()) {
        apply_mask(image, image_of_array(mask));
    }
    new (self) PyImage(std::move(image));
}

void bind_images(nb::module_& module) {
    nb::class_<PyImage, InMemory>(module, "Image", "Grey values, in rows from the top.")
        .def("__init__", construct_image, "array"_a, "pixel_mm"_a = nb::none(), nb::kw_only(),
             "mask"_a = nb::none(),
             "Copies an array of [y, x]. A template's mask is true where it counts.")
        .def_prop_ro(
            "array",
            [](const PyImage& held) {
                const Image& image = held.image();
                const glm::vec<2, std::size_t> size = image.size;
                return view_of<float>({held.asset, image.values.data()}, {size.y, size.x});
            },
            nb::rv_policy::reference)
        .def_prop_ro("_mask", [](const PyImage& held) { return held.image().mask; })
        .def_prop_ro(
            "pixel_mm",
            [](const PyImage& held) {
                const std::optional<DVec2>& mm = held.image().pixel_mm;
                return mm ? std::optional{std::pair{mm->x, mm->y}} : std::nullopt;
            },
            "Along x and y, where it is known.")
        .def("__repr__", [](const PyImage& held) {
            return fmt::format("<Image of {} x {} pixels>", held.image().size.x,
                               held.image().size.y);
        });
}

/// Each volume of labels adds its own, under the names of its table. Where it is all 0, the text
/// names an empty structure.
PyStructures
structures_of_labels(const std::vector<std::tuple<const PyVolume*, Input, std::string>>& layers) {
    VoxelStructures all{.grid = std::get<0>(layers.at(0))->header().grid};
    Warnings warnings;
    for (const auto& [labels, table, empty] : layers) {
        if (labels->header().grid != all.grid) {
            throw InputError("the masks of structures must all have the same voxels");
        }
        const std::filesystem::path names = path_of(table);
        StructureSet own = long_call([&](const Progress& progress) {
            return !empty.empty() ? StructureSet{{make_structure(empty, {}, all.grid.axes, {})}}
                                  : read_structures(labels->asset->path, names, warnings, progress);
        });
        for (Structure& structure : own.structures) {
            structure.colour = structure_colour(all.set.structures.size());
            all.set.add(std::move(structure));
        }
    }
    warn(warnings);
    return PyStructures(std::move(all));
}

std::vector<std::string> names_of(const PyStructures& held) {
    std::vector<std::string> names(held.structures().set.structures.size());
    std::ranges::transform(held.structures().set.structures, names.begin(), &Structure::name);
    return names;
}

std::shared_ptr<PyVolume> mask_of(const PyStructures& held, const std::string& name,
                                  const PyVolume* like) {
    const StructureSet& set = held.structures().set;
    const std::optional<std::size_t> index = set.find(name);
    if (!index) {
        throw InputError("there is no structure '{}'; there are {}", name,
                         fmt::join(names_of(held), ", "));
    }
    const Grid& grid = like != nullptr ? like->header().grid : held.structures().grid;
    if (grid.voxel_count() == 0) {
        throw InputError("these structures have no voxels of their own; give a volume as like");
    }
    return PyVolume::of("mask", long_call([&](const Progress& progress) {
                            return volume_of(rasterise(set.structures[*index], grid, progress),
                                             grid);
                        }));
}

void bind_structures(nb::module_& module) {
    nb::class_<PyStructures, InMemory>(module, "StructureSet", "Named organs and targets.")
        .def_static("_of_labels", structures_of_labels)
        .def_prop_ro(
            "_file",
            [](const PyStructures& held) { return Anything(python_of(held.file.string())); })
        .def_prop_ro("names", names_of)
        .def("mask", mask_of, "name"_a, "like"_a = nb::none(),
             "The share of each of a volume's voxels that lies in a structure.")
        .def("__repr__", [](const PyStructures& held) {
            return fmt::format("<StructureSet of {}>", fmt::join(names_of(held), ", "));
        });
}

void bind_texts(nb::module_& module) {
    nb::class_<PyText, InMemory>(module, "Text", "What a table's or a scene's file would hold.")
        .def(
            "__init__",
            [](PyText* self, const std::string& name, const std::string& text) {
                new (self) PyText{{make_asset(name, text)}};
            },
            "name"_a, "text"_a)
        .def("__reduce__",
             [](nb::handle self) {
                 const Asset& asset = *nb::cast<const PyText&>(self).asset;
                 return Anything(nb::make_tuple(
                     self.type(), nb::make_tuple(asset.path.filename().string(),
                                                 std::get<std::string>(asset.content))));
             })
        .def("_check_spectrum", [](const PyText& table) {
            read_spectrum(table.asset->path, {0, INFINITY, "particles"});
        });
}

} // namespace

Image image_of_array(nb::handle array) {
    const std::vector<std::size_t> shape = shape_of(array);
    if (shape.size() != 2 || std::ranges::min(shape) == 0 ||
        std::ranges::max(shape) > max_image_side || shape[0] * shape[1] > max_pixels) {
        throw InputError(
            "the array has the shape ({}); an image has two axes, [y, x], with 1 to {} "
            "pixels along each and at most {} in all",
            fmt::join(shape, ", "), max_image_side, max_pixels);
    }
    const OwnArray<float> own = finite_floats(array);
    return {{shape[1], shape[0]}, {own.data(), own.data() + own.size()}};
}

void bind_values(nb::module_& module) {
    bind_meshes(module);
    bind_images(module);
    bind_structures(module);
    bind_texts(module);
}

} // namespace kerma::python
