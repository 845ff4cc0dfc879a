#include "app/python/values.h"

#include <fmt/ranges.h>

#include <functional>
#include <numeric>

namespace kerma::python {
namespace {

std::shared_ptr<const float> shared_floats(std::vector<float> values) {
    const auto held = std::make_shared<const std::vector<float>>(std::move(values));
    return {held, held->data()};
}

std::shared_ptr<const float> shared_floats(nb::handle array) {
    const auto held = std::make_shared<const OwnArray<float>>(finite_floats(array));
    return {held, held->data()};
}

std::vector<float> host_copy(Device device, const float* values, std::size_t count) {
    std::vector<float> copy(count);
    copy_memory(device, copy.data(), values, count * sizeof(float));
    return copy;
}

IVec3 size_of(nb::handle array) {
    const std::vector<std::size_t> shape = shape_of(array);
    const double voxels = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
    if (shape.size() != 3 || voxels == 0 || voxels > max_voxels) {
        throw InputError("the array has the shape ({}); a volume has three axes, [z, y, x], and 1 "
                         "to {} voxels",
                         fmt::join(shape, ", "), max_voxels);
    }
    return {shape[2], shape[1], shape[0]};
}

DMat3 axes_of(nb::handle rows) {
    if (shape_of(rows) != std::vector<std::size_t>{3, 3}) {
        throw InputError("axes must have three rows of three numbers");
    }
    const DMat3 axes{vector_of(rows[nb::int_(0)], "axes"), vector_of(rows[nb::int_(1)], "axes"),
                     vector_of(rows[nb::int_(2)], "axes")};
    const DMat3 error = glm::transpose(axes) * axes - DMat3{1};
    if (largest(glm::abs(error[0]) + glm::abs(error[1]) + glm::abs(error[2])) > 1e-4) {
        throw InputError("axes must have the length 1, and be at right angles");
    }
    return axes;
}

Grid grid_of(const IVec3& size, nb::handle spacing_mm, nb::handle origin_mm, nb::handle axes) {
    if (spacing_mm.is_none()) {
        throw InputError("a volume needs spacing_mm, or another volume that it is like");
    }
    const DVec3 spacing = vector_of(spacing_mm, "spacing_mm");
    if (smallest(spacing) <= 1e-6 || largest(spacing) >= 1e6) {
        throw InputError("spacing_mm must be between 1e-6 and 1e6");
    }
    Grid grid = Grid::centered(size, spacing, DVec3{0}, axes.is_none() ? DMat3{1} : axes_of(axes));
    if (!origin_mm.is_none()) {
        grid.origin_mm = vector_of(origin_mm, "origin_mm");
    }
    return grid;
}

void require_size(const IVec3& size, const IVec3& wanted, const char* other) {
    if (size != wanted) {
        throw InputError("the array has the shape ({}, {}, {}), and {} ({}, {}, {})", size.z,
                         size.y, size.x, other, wanted.z, wanted.y, wanted.x);
    }
}

void construct_volume(PyVolume* self, const ArrayLike& array, const ArrayLike& spacing_mm,
                      const ArrayLike& origin_mm, const ArrayLike& axes,
                      const std::optional<std::string>& unit, const ArrayLike& sigma,
                      const PyVolume* like) {
    const IVec3 size = size_of(array);
    if (like != nullptr && !(spacing_mm.is_none() && origin_mm.is_none() && axes.is_none())) {
        throw InputError("like gives the geometry, so leave out spacing_mm, origin_mm and axes");
    }
    Volume header = like != nullptr ? Volume{like->header().grid, {}, like->header().unit}
                                    : Volume{grid_of(size, spacing_mm, origin_mm, axes)};
    require_size(size, header.grid.size, "the volume that it is like");
    header.unit = unit.value_or(header.unit);
    if (std::ranges::any_of(header.unit,
                            [](char letter) { return letter == '\n' || letter == '\r'; })) {
        throw InputError("a unit must be one line of text");
    }
    PyVolume volume("volume", std::move(header), shared_floats(array));
    if (!sigma.is_none()) {
        require_size(size, size_of(sigma), "its sigma");
        volume.add_uncertainty(shared_floats(sigma));
    }
    new (self) PyVolume(std::move(volume));
}

std::string text_of(const PyVolume& volume) {
    const auto& [size, spacing, origin, axes] = volume.header().grid;
    const std::string& unit = volume.header().unit;
    return fmt::format("<Volume of {} x {} x {} voxels of {:g} x {:g} x {:g} mm{}{}>", size.x,
                       size.y, size.z, spacing.x, spacing.y, spacing.z, unit.empty() ? "" : ", in ",
                       unit);
}

using Triple = nb::typed<nb::tuple, float, float, float>;

void bind_geometry(nb::class_<PyVolume, InMemory>& volume) {
    volume
        .def_prop_ro(
            "spacing_mm",
            [](const PyVolume& v) -> Triple { return tuple_of(v.header().grid.spacing_mm); },
            "Along x, y and z.")
        .def_prop_ro(
            "origin_mm",
            [](const PyVolume& v) -> Triple { return tuple_of(v.header().grid.origin_mm); },
            "The centre of the first voxel, in patient coordinates (LPS).")
        .def_prop_ro(
            "axes",
            [](const PyVolume& v) -> nb::typed<nb::tuple, Triple, Triple, Triple> {
                const DMat3& axes = v.header().grid.axes;
                return nb::make_tuple(tuple_of(axes[0]), tuple_of(axes[1]), tuple_of(axes[2]));
            },
            "The directions in which the indices x, y and z grow.")
        .def_prop_ro("unit", [](const PyVolume& v) { return v.header().unit; });
}

} // namespace

OwnArray<float> finite_floats(nb::handle array) {
    auto own = nb::cast<OwnArray<float>>(copy_as(array, "float32"));
    const std::span<const float> values(own.data(), own.size());
    if (const auto count =
            std::ranges::count_if(values, [](float x) { return !std::isfinite(x); })) {
        throw InputError("{} of the array's values are not finite numbers", count);
    }
    return own;
}

PyVolume::PyVolume(const std::string& name, Volume header, std::shared_ptr<const float> values,
                   Device device, const Asset* beside)
    : header_(std::move(header)), device_(device), values_(std::move(values)),
      host_values_(device.is_cuda() ? nullptr : values_) {
    const auto whole = [volume = header_, device, values = values_] {
        Volume filled = volume;
        filled.values = host_copy(device, values.get(), volume.grid.voxel_count());
        return filled;
    };
    asset = make_asset(name + ".nrrd", whole, beside);
}

std::shared_ptr<PyVolume> PyVolume::of(const std::string& name, Volume volume) {
    std::shared_ptr<const float> values = shared_floats(std::exchange(volume.values, {}));
    return std::make_shared<PyVolume>(name, std::move(volume), std::move(values));
}

std::shared_ptr<PyVolume> PyVolume::of(const std::shared_ptr<const Quantity>& quantity,
                                       const std::map<std::string, std::string>& dicom_identity) {
    auto volume = std::make_shared<PyVolume>(
        quantity->key, Volume{quantity->grid, {}, quantity->unit, {}, dicom_identity},
        std::shared_ptr<const float>(quantity, quantity->mean.data()), quantity->mean.device());
    if (quantity->sigma.size() > 0) {
        volume->add_uncertainty({quantity, quantity->sigma.data()});
    }
    return volume;
}

void PyVolume::add_uncertainty(std::shared_ptr<const float> sigma) {
    uncertainty_ = std::make_shared<PyVolume>(asset->path.stem().string() + "-uncertainty", header_,
                                              std::move(sigma), device_, asset.get());
}

nb::ndarray<nb::numpy, const float> PyVolume::on_host() {
    if (!host_values_) {
        host_values_ = shared_floats(host_copy(device_, values_.get(), header_.grid.voxel_count()));
    }
    const glm::vec<3, std::size_t> size = header_.grid.size;
    return view_of(host_values_, {size.z, size.y, size.x});
}

nb::ndarray<nb::array_api, const float> PyVolume::where_it_is() const {
    const glm::vec<3, std::size_t> size = header_.grid.size;
    return view_of<float, nb::array_api>(values_, {size.z, size.y, size.x}, device_);
}

void bind_volumes(nb::module_& module) {
    nb::class_<PyVolume, InMemory> volume(
        module, "Volume",
        "Values on a grid, as 32-bit floats: a CT, labels, a dose. It never changes.");
    volume
        .def("__init__", construct_volume, "array"_a, "spacing_mm"_a = nb::none(),
             "origin_mm"_a = nb::none(), nb::kw_only(), "axes"_a = nb::none(),
             "unit"_a = nb::none(), "sigma"_a = nb::none(), "like"_a = nb::none(),
             "Copies an array, whose axes are [z, y, x]. Without an origin its middle is at 0. "
             "`like` is another volume, whose geometry and unit it takes.")
        .def_prop_ro("array", &PyVolume::on_host, nb::rv_policy::reference,
                     "The values as [z, y, x], to read only.")
        .def_prop_ro(
            "sigma",
            [](const PyVolume& v) {
                return v.uncertainty() ? std::optional{v.uncertainty()->on_host()} : std::nullopt;
            },
            nb::rv_policy::reference, "One standard error of each value, where that is known.")
        .def_prop_ro(
            "uncertainty",
            [](const PyVolume& v) {
                return v.uncertainty() ? std::optional{v.uncertainty()} : std::nullopt;
            },
            "The same as a volume of its own.")
        .def_prop_ro(
            "device", [](const PyVolume& v) { return device_word(v.device()); },
            "Where the values lie, and so what DLPack gives: cpu or cuda.")
        .def(
            "__array__",
            [](PyVolume& v, const Anything& dtype, const Anything& copy) {
                return Anything(nb::module_::import_("numpy").attr("array")(v.on_host(), dtype,
                                                                            "copy"_a = copy));
            },
            "dtype"_a = nb::none(), "copy"_a = nb::none())
        .def(
            "__dlpack__",
            [](const PyVolume& v, const nb::kwargs& wishes) {
                return Anything(nb::cast(v.where_it_is()).attr("__dlpack__")(**wishes));
            },
            nb::sig("def __dlpack__(self, **wishes: typing.Any) -> typing.Any"))
        .def("__dlpack_device__",
             [](const PyVolume& v) {
                 return std::pair{v.where_it_is().device_type(), v.device().ordinal};
             })
        .def("__repr__", text_of);
    bind_geometry(volume);
}

} // namespace kerma::python
