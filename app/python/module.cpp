#include "app/python/bindings.h"

#include "compute/commands/lists.h"
#include "compute/core/failure.h"
#include "compute/core/platform.h"
#include "compute/core/threads.h"
#include "compute/core/version.h"
#include "compute/study/dose/calibration_store.h"

namespace kerma::python {
namespace {

/// Raises the package's class of that name. A message may hold a file's name, in any bytes.
void raise_as(const char* name, const std::exception& error) {
    const nb::object message = python_of(Failure(error).cause);
    PyErr_SetObject(nb::module_::import_("kerma._report").attr(name).ptr(), message.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) try {
    std::rethrow_exception(thrown);
} catch (const InputError& error) {
    raise_as("InputError", error);
} catch (const GpuError& error) {
    raise_as("GpuError", error);
} catch (const std::bad_alloc& error) {
    PyErr_SetString(PyExc_MemoryError, Failure(error).cause.c_str());
}

void limit_threads(std::optional<int> threads) {
    static auto* const limit = new std::optional<ThreadLimit>; // TBB may be gone before the statics
    if (threads && (*threads < 1 || *threads > 4096)) {
        throw InputError("threads is {}; it must be from 1 to 4096", *threads);
    }
    limit->reset();
    if (threads) {
        limit->emplace(*threads);
    }
}

void bind_process(nb::module_& module) {
    module.attr("version") = std::string(version());
    module.def("_settle_in", [](const FileName& root, const FileName& library) {
        set_installation(file_of(root));
        store_calibrations(file_of(library));
    });
    module.def("limit_threads", limit_threads, "threads"_a.none(),
               "Holds all of Kerma's work on the CPU to so many threads; None lifts the limit.");
    module.def(
        "devices", [] { return publish(commands::devices()); }, "Lists the CPU and the GPUs.");
    module.def(
        "examples", [] { return publish(commands::examples({})); },
        "Lists the names that Scene.example takes.");
}

} // namespace
} // namespace kerma::python

NB_MODULE(_core, module) {
    using namespace kerma::python;
    nb::set_leak_warnings(false); // notebooks hold their objects beyond the interpreter's end
    nb::register_exception_translator(translate_error);
    nb::class_<InMemory>(module, "InMemory", "A value that can stand wherever a file's name can.")
        .def_prop_ro("_path", [](const InMemory& value) { return value.asset->path.string(); });
    bind_process(module);
    bind_volumes(module);
    bind_values(module);
    bind_scenes(module);
    bind_runs(module);
    bind_files(module);
    bind_analysis(module);
    bind_curves(module);
}
