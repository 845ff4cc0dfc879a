#include "app/python/bindings.h"

#include "compute/core/device_list.h"
#include "compute/core/text.h"

namespace kerma::python {

std::filesystem::path path_of(nb::handle input) {
    if (nb::isinstance<InMemory>(input)) {
        return nb::cast<const InMemory&>(input).asset->path;
    }
    if (nb::hasattr(input, "__array__")) {
        throw InputError("an array needs its geometry: give kerma.Volume(array, spacing_mm)");
    }
    return file_of(input, "a file's name, or a Volume, Mesh, Image or StructureSet");
}

std::filesystem::path file_of(nb::handle name, const char* wanted) {
    if (name.is_none()) {
        return {};
    }
    if (!nb::isinstance<nb::str>(name) && !nb::hasattr(name, "__fspath__")) {
        throw InputError("a {} was given where {} is needed",
                         nb::cast<std::string>(name.type().attr("__name__")), wanted);
    }
    const auto bytes = nb::cast<nb::bytes>(nb::module_::import_("os").attr("fsencode")(name));
    return std::string(bytes.c_str(), bytes.size());
}

nb::object python_of(const Json& json) {
    return nb::module_::import_("json").attr("loads")(json_text(json));
}

nb::tuple tuple_of(const DVec3& v) {
    return nb::make_tuple(v.x, v.y, v.z);
}

DVec3 vector_of(nb::handle numbers, const char* key) {
    const auto own = nb::cast<OwnArray<double>>(copy_as(numbers, "float64"));
    const std::span<const double> all(own.data(), own.size());
    if ((all.size() != 1 && all.size() != 3) ||
        !std::ranges::all_of(all, [](double number) { return std::isfinite(number); })) {
        throw InputError("{} must be three finite numbers, for x, y and z, or one for all", key);
    }
    return all.size() == 1 ? DVec3{all[0]} : DVec3{all[0], all[1], all[2]};
}

nb::object copy_as(nb::handle array, const char* type) {
    return nb::module_::import_("numpy").attr("array")(array, type, "order"_a = "C");
}

std::vector<std::size_t> shape_of(nb::handle array) {
    return nb::cast<std::vector<std::size_t>>(nb::module_::import_("numpy").attr("shape")(array));
}

void warn(const Warnings& warnings) {
    if (!warnings.empty()) {
        nb::module_::import_("kerma._report").attr("warn")(python_of(warnings));
    }
}

PyReport publish(const commands::Report& report, const nb::dict& more) {
    warn(report.warnings);
    Json fields = report.fields;
    fields["warnings"] = report.warnings;
    return PyReport(nb::module_::import_("kerma._report")
                        .attr("Report")(python_of(fields), python_of(report.tables), **more));
}

std::vector<Device> devices_of(const std::string& words) {
    if (const std::string fault = fault_in_device_list(words); !fault.empty()) {
        throw InputError("device: {}", fault);
    }
    const nb::gil_scoped_release unlocked; // a GPU's driver can take seconds to start
    return same_word(words, "cpu") ? std::vector{Device{}}
                                   : devices_named(survey_gpus(), words, Gpus::first);
}

Device device_of(const std::string& words) {
    const std::vector<Device> devices = devices_of(words);
    if (devices.size() > 1) {
        throw InputError("device is '{}', but only run uses several GPUs; name one, as in cuda:0",
                         words);
    }
    return devices.front();
}

} // namespace kerma::python
