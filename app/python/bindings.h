// What the files of the module `kerma._core` share.
#pragma once

#include "compute/commands/report.h"
#include "compute/core/progress.h"
#include "compute/io/asset.h"
#include "compute/io/output_guard.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace kerma::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_volumes(nb::module_& module);
void bind_values(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_runs(nb::module_& module);
void bind_files(nb::module_& module);
void bind_analysis(nb::module_& module);
void bind_curves(nb::module_& module);

/// Any object, which the stubs give this type. The code that takes it checks it.
template <auto Type>
class Hinted : public nb::object {
public:
    static constexpr auto Name = Type;
    using object::object;
    explicit Hinted(nb::object value) : object(std::move(value)) {}
    static bool check_(nb::handle /*any*/) { return true; }
};

using Anything = Hinted<nb::detail::const_name("typing.Any")>;
using ArrayLike = Hinted<nb::detail::const_name("numpy.typing.ArrayLike")>;
using FileName = Hinted<nb::detail::const_name("str | os.PathLike[str]")>;
/// A file's name, or a value in memory.
using Input = Hinted<nb::detail::const_name("str | os.PathLike[str] | InMemory")>;
using PyReport = Hinted<nb::detail::const_name("kerma._report.Report")>;

/// A volume, mesh, image, table or set of structures, which can stand wherever a file can.
struct InMemory {
    std::shared_ptr<const Asset> asset;
};

/// Of a file or of an InMemory; empty for None.
std::filesystem::path path_of(nb::handle input);
/// The same where only a file will do. Throws InputError, which says what was `wanted`.
std::filesystem::path file_of(nb::handle name, const char* wanted = "a file's name");

nb::object python_of(const Json& json);
nb::tuple tuple_of(const DVec3& v);
/// From three numbers, or from one that stands for all. Throws InputError, naming `key`.
DVec3 vector_of(nb::handle numbers, const char* key);

/// A copy in C's order, whatever the array's own order and type, that nothing else can change.
template <class T>
using OwnArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;
nb::object copy_as(nb::handle array, const char* type);
std::vector<std::size_t> shape_of(nb::handle array);

/// NumPy reads the values where they are, and keeps them alive.
template <class T, class Framework = nb::numpy>
nb::ndarray<Framework, const T> view_of(std::shared_ptr<const T> values,
                                        std::initializer_list<std::size_t> shape,
                                        Device device = {}) {
    const T* const data = values.get();
    const nb::capsule owner(
        new std::shared_ptr<const T>(std::move(values)),
        [](void* held) noexcept { delete static_cast<std::shared_ptr<const T>*>(held); });
    return {data,           shape,
            owner,          {},
            nb::dtype<T>(), device.is_cuda() ? nb::device::cuda::value : nb::device::cpu::value,
            device.ordinal};
}

/// As Python's warnings.
void warn(const Warnings& warnings);

/// Warns, and makes a `kerma.Report`. `more` are its further attributes.
PyReport publish(const commands::Report& report, const nb::dict& more = {});

/// By the words of `--device`.
std::vector<Device> devices_of(const std::string& words);
Device device_of(const std::string& words);

inline ForeignFiles foreign_files(bool overwrite) {
    return overwrite ? ForeignFiles::overwrite : ForeignFiles::keep;
}

} // namespace kerma::python
