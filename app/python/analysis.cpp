// The commands that measure doses, make and simplify meshes, and find markers.
#include "app/python/long_call.h"
#include "app/python/values.h"

#include "compute/commands/comparison.h"
#include "compute/commands/detection.h"
#include "compute/commands/dvh.h"
#include "compute/commands/mesh.h"
#include "compute/core/stages.h"
#include "compute/core/text.h"

#include <fmt/ranges.h>

namespace kerma::python {
namespace {

PyReport measure_dvhs(const Input& dose, const Input& structures, const Input& names) {
    const commands::DvhArguments arguments{
        .dose = path_of(dose), .structures = path_of(structures), .names = path_of(names)};
    commands::DvhReport report =
        long_call([&](const Progress& progress) { return commands::dvh(arguments, progress); });
    Json curves = Json::object();
    for (const Dvh& dvh : report.histograms) {
        for (const glm::dvec2& point : dvh.curve()) {
            curves[dvh.name].push_back({{"dose", point.x}, {"volume_percent", point.y}});
        }
    }
    nb::dict more;
    more["curves"] = python_of(curves);
    return publish(report, more);
}

PyReport compare_doses(const Input& reference, const Input& dose, double percent, double mm,
                       double threshold, bool fit_scale) {
    const commands::CompareArguments arguments{
        path_of(reference), path_of(dose), {percent, mm, threshold}, fit_scale};
    commands::Comparison compared =
        long_call([&](const Progress& progress) { return commands::compare(arguments, progress); });
    nb::dict more;
    more["gamma"] = PyVolume::of("gamma", std::move(compared.gamma));
    return publish(compared, more);
}

PyReport profile_of(const Input& dose, const ArrayLike& from_mm, const ArrayLike& to_mm) {
    const commands::ProfileArguments arguments{path_of(dose), vector_of(from_mm, "from_mm"),
                                               vector_of(to_mm, "to_mm")};
    return publish(long_call(
        [&](const Progress& progress) { return commands::profile(arguments, progress); }));
}

void bind_doses(nb::module_& module) {
    const GammaCriteria usual;
    module.def("dvh", measure_dvhs, "dose"_a, "structures"_a, nb::kw_only(), "names"_a = nb::none(),
               "As `kerma-cli dvh`. Its table `curves` has the histograms.");
    module.def("compare", compare_doses, "reference"_a, "dose"_a, nb::kw_only(),
               "percent"_a = usual.dose_percent, "mm"_a = usual.distance_mm,
               "threshold"_a = usual.threshold_percent, "fit_scale"_a = false,
               "As `kerma-cli compare`. Its `gamma` is a Volume.");
    module.def("profile", profile_of, "dose"_a, "from_mm"_a, "to_mm"_a,
               "The dose along a line, as `kerma-cli profile`.");
}

using Corners = std::optional<std::pair<ArrayLike, ArrayLike>>;

PyMesh make_surface(const Input& of, std::optional<double> level,
                    const std::optional<std::string>& structure, double smooth_mm,
                    const Corners& crop_mm, bool fill_cavities, bool largest_piece,
                    const std::string& series, const std::string& device) {
    if (level.has_value() == structure.has_value()) {
        throw InputError("give either a level or a structure");
    }
    SurfaceRequest request{.file = path_of(of),
                           .series = series,
                           .level = level,
                           .structure = structure.value_or(""),
                           .options = {smooth_mm, {}, fill_cavities, largest_piece}};
    if (crop_mm) {
        request.options.crop = {vector_of(crop_mm->first, "crop_mm"),
                                vector_of(crop_mm->second, "crop_mm")};
    }
    Warnings warnings;
    Mesh mesh = long_call([&, on = device_of(device)](const Progress& progress) {
        return to_host(surface_from_file(on, request, warnings, progress));
    });
    warn(warnings);
    return PyMesh(std::move(mesh));
}

PyMesh simplify_mesh(const Input& mesh, std::optional<double> ratio,
                     std::optional<double> triangles, std::optional<double> max_error_mm,
                     const std::string& device) {
    SimplifyTarget target{.ratio = ratio, .max_error = max_error_mm};
    if (triangles) {
        target.triangles =
            *triangles >= 1 ? static_cast<std::size_t>(std::min(*triangles, 1e15)) : 0;
    }
    check(target);
    auto [simpler, report] =
        long_call([&, file = path_of(mesh), on = device_of(device)](const Progress& progress) {
            Warnings warnings;
            const DeviceMesh original =
                to_device(on, read_mesh(file, warnings, part_of(progress, 0, 0)).mesh);
            commands::ReportedMesh made =
                commands::simplify_and_compare(original, target, {}, progress);
            made.report.warn_first(warnings);
            return std::pair{to_host(made.mesh), made.report};
        });
    PyMesh held(std::move(simpler));
    held.report = publish(report);
    return held;
}

void bind_surfaces(nb::module_& module) {
    module.def(
        "surface", make_surface, "of"_a, nb::kw_only(), "level"_a = nb::none(),
        "structure"_a = nb::none(), "smooth_mm"_a = 0.0, "crop_mm"_a = nb::none(),
        "fill_cavities"_a = false, "largest_piece"_a = false, "series"_a = "", "device"_a = "auto",
        "A closed surface round a volume's high values or a structure, as `kerma-cli surface`.");
    module.def("simplify", simplify_mesh, "mesh"_a, nb::kw_only(), "ratio"_a = nb::none(),
               "triangles"_a = nb::none(), "max_error_mm"_a = nb::none(), "device"_a = "auto",
               "A mesh of fewer triangles, as `kerma-cli simplify`.");
}

using Picture =
    Hinted<nb::detail::const_name("str | os.PathLike[str] | InMemory | numpy.typing.ArrayLike")>;
using Ends = std::pair<double, double>;

/// A bare array has no need of a geometry here.
nb::object as_input(const Picture& picture) {
    const bool is_array = !nb::isinstance<InMemory>(picture) && nb::hasattr(picture, "__array__");
    return is_array ? nb::cast(PyImage(image_of_array(picture))) : nb::object(picture);
}

template <class Enum>
Enum chosen(const char* key, const std::string& word, const std::vector<std::string>& words) {
    const auto found = std::ranges::find(words, to_lower(word));
    if (found == words.end()) {
        throw InputError("{} is '{}'; it must be one of {}", key, word, fmt::join(words, ", "));
    }
    return static_cast<Enum>(found - words.begin());
}

PyReport find_template(const Picture& image, const Picture& pattern, const std::string& method,
                       double threshold, std::optional<int> count, double overlap,
                       const std::optional<Ends>& angles, const Ends& scales,
                       const std::string& contrast, bool on_marker, std::optional<double> pixel_mm,
                       const std::string& device) {
    const std::array held{as_input(image), as_input(pattern)};
    const commands::DetectArguments arguments{
        .image = path_of(held[0]),
        .pattern = path_of(held[1]),
        .pixel_mm = pixel_mm,
        .settings = {.method = chosen<detect::Method>("method", method, {"ncc", "rings"}),
                     .threshold = threshold,
                     .max_count = count,
                     .max_overlap = overlap,
                     .angles_deg = angles
                                       ? std::optional{detect::Range{angles->first, angles->second}}
                                       : std::nullopt,
                     .scales = {scales.first, scales.second},
                     .contrast = chosen<detect::Contrast>("contrast", contrast,
                                                          {"same", "reversed", "either"}),
                     .on_marker = on_marker}};
    return publish(long_call([&, on = device_of(device)](const Progress& progress) {
        return commands::find_template(arguments, on, progress);
    }));
}

PyReport locate_markers(const Input& scene, const std::vector<Input>& matches,
                        double tolerance_mm) {
    commands::TriangulateArguments arguments{.scene = path_of(scene).string(),
                                             .tolerance_mm = tolerance_mm};
    std::ranges::transform(matches, std::back_inserter(arguments.matches), path_of);
    return publish(long_call([&](const Progress&) { return commands::triangulate(arguments); }));
}

void bind_detection(nb::module_& module) {
    const detect::Settings usual;
    module.def("detect", find_template, "image"_a, "template"_a, nb::kw_only(), "method"_a = "ncc",
               "threshold"_a = usual.threshold, "count"_a = nb::none(),
               "overlap"_a = usual.max_overlap, "angles"_a = nb::none(),
               "scales"_a = Ends{usual.scales.from, usual.scales.to}, "contrast"_a = "same",
               "on_marker"_a = false, "pixel_mm"_a = nb::none(), "device"_a = "auto",
               "Finds every instance of a template in an image, as `kerma-cli detect`.");
    module.def("_triangulate", locate_markers);
    module.attr("_usual_tolerance_mm") = detect::default_tolerance_mm;
}

} // namespace

void bind_analysis(nb::module_& module) {
    bind_doses(module);
    bind_surfaces(module);
    bind_detection(module);
}

} // namespace kerma::python
