#include "compute/commands/mesh.h"

#include "compute/core/stages.h"
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/study/mesh/simplification.h"
#include "compute/study/open_scene.h"

#include <algorithm>

namespace kerma::commands {
namespace {

/// A mesh's figures, in the coordinates and the unit of its file.
struct MeshFigures {
    MeshCensus census;
    std::optional<std::size_t> crossings;
    std::vector<MeshPart> parts;
    MeshSpace space;

    const char* unit() const { return space.mm_per_unit == 1 ? "mm" : "m"; }
    double area() const { return census.area / std::pow(space.mm_per_unit, 2); }
    double volume() const { return census.volume / std::pow(space.mm_per_unit, 3); }

    Bounds bounds() const {
        Bounds own;
        own.include(space.to_file(census.bounds.low));
        own.include(space.to_file(census.bounds.high));
        return own;
    }

    Json json() const {
        const auto [low, high] = bounds();
        Json listed = Json::array();
        for (const MeshPart& part : parts) {
            listed.push_back({{"name", part.name},
                              {"colour", or_null(part.colour)},
                              {"triangles", part.triangle_count}});
        }
        return {{"kind", "mesh"},
                {"triangles", census.triangles},
                {"vertices", census.vertices},
                {"unit", unit()},
                {"space", space.axes_name()},
                {"area", area()},
                {"volume", volume()},
                {"bounds", {{low.x, low.y, low.z}, {high.x, high.y, high.z}}},
                {"boundary_edges", census.boundary_edges},
                {"non_manifold_edges", census.non_manifold_edges},
                {"euler", census.euler},
                {"pieces", census.pieces},
                {"holes", census.holes},
                {"misoriented_edges", census.misoriented_edges},
                {"folded_edges", census.folded_edges},
                {"degenerate_triangles", census.degenerate_triangles},
                {"crossing_triangles", or_null(crossings)},
                {"parts", listed}};
    }

    Warnings flaws() const { return flaws_of(census, crossings.value_or(0)); }

    TextRows rows() const {
        return {{"Triangles", std::to_string(census.triangles)},
                {"Vertices", std::to_string(census.vertices)},
                {"Area", fmt::format("{:.7g} {}²", area(), unit())},
                {"Volume", census.closed() ? fmt::format("{:.7g} {}³", volume(), unit()) : "open"},
                {"Pieces", std::to_string(census.pieces)},
                {"Holes", std::to_string(census.holes)},
                {"Euler number", std::to_string(census.euler)}};
    }
};

MeshFigures figures_of(const DeviceMesh& mesh, const MeshSpace& space, Crossings crossings) {
    return {take_census(mesh),
            crossings == Crossings::counted ? std::optional{count_crossings(mesh)} : std::nullopt,
            mesh.parts, space};
}

/// The .mtl that an OBJ file gets where the mesh's parts have colours; empty otherwise.
std::filesystem::path materials_file(const Mesh& mesh, std::filesystem::path file) {
    const bool coloured = std::ranges::any_of(
        mesh.parts, [](const MeshPart& part) { return part.colour.has_value(); });
    return coloured && same_word(file.extension().string(), ".obj") ? file.replace_extension(".mtl")
                                                                    : std::filesystem::path();
}

} // namespace

Report describe_mesh(const DeviceMesh& mesh, const MeshSpace& space, Crossings crossings) {
    const MeshFigures figures = figures_of(mesh, space, crossings);
    const auto [low, high] = figures.bounds();
    TextRows rows = figures.rows();
    rows.push_back({"Crossings", figures.crossings ? std::to_string(*figures.crossings)
                                                   : "not counted; add --flaws"});
    rows.push_back(
        {"Bounds",
         fmt::format("{:.7g}, {:.7g}, {:.7g} to {:.7g}, {:.7g}, {:.7g} {} ({})", low.x, low.y,
                     low.z, high.x, high.y, high.z, figures.unit(), space.axes_name())});
    for (const MeshPart& part : mesh.parts) {
        if (mesh.parts.size() > 1) {
            rows.push_back(
                {"Part", fmt::format("{} ({} triangles)", part.name, part.triangle_count)});
        }
    }
    return {.fields = figures.json(), .tables = {rows}, .warnings = figures.flaws()};
}

void require_mesh_for(Crossings crossings, const std::filesystem::path& file) {
    if (crossings == Crossings::counted && !is_mesh_file(file)) {
        throw InputError("{} is no mesh; --flaws counts the flaws of a mesh", file.string());
    }
}

void save_mesh(const Mesh& mesh, const std::filesystem::path& file, const OutputGuard& guard,
               Report& report) {
    guard.write([&] { write_mesh(mesh, file, report.warnings); });
    report.add_written(file);
}

Report surface(const SurfaceArguments& arguments, Device device, const Progress& progress) {
    const auto& [of, output, foreign, crossings] = arguments;
    require_mesh_format(output);
    const OutputGuard guard({of.file, of.names, structures_in(of.file).names}, foreign);
    guard.check({output});
    Warnings warnings;
    const DeviceMesh mesh = surface_from_file(device, of, warnings, progress);
    Report report = describe_mesh(mesh, {}, crossings);
    report.warn_first(warnings);
    save_mesh(to_host(mesh), output, guard, report);
    return report;
}

ReportedMesh simplify_and_compare(const DeviceMesh& original, const SimplifyTarget& target,
                                  const MeshSpace& space, const Progress& progress) {
    const Device device = original.triangles.device();
    const MeshFigures before = figures_of(original, space, Crossings::counted);
    Simplification result = simplify_timed(original, target, part_of(progress, 0.2, 0.7));
    const SimplificationError error =
        measure_simplification(result.mesh, original, part_of(progress, 0.7, 1));
    const MeshFigures after{error.census, error.crossings, result.mesh.parts, space};
    const double mean = error.distance.mean / space.mm_per_unit;
    const double most = error.distance.hausdorff / space.mm_per_unit;

    Report report{.fields = {{"before", before.json()},
                             {"after", after.json()},
                             {"mean_error", mean},
                             {"max_error", most},
                             {"target_met", result.shortfall.empty()},
                             {"seconds", result.seconds},
                             {"device", device_word(device)}}};
    for (const std::string& flaw : before.flaws()) {
        report.warnings.push_back("In the input, " + flaw);
    }
    if (!result.shortfall.empty()) {
        report.warnings.push_back(result.shortfall);
    }
    report.warnings.insert(report.warnings.end(), error.flaws.begin(), error.flaws.end());

    TextRows& rows = report.tables.emplace_back(before.rows());
    for (std::size_t row = 0; const auto& cells : after.rows()) {
        rows[row++].push_back(cells.back());
    }
    rows.insert(rows.begin(), {"", "Before", "After"});
    rows.push_back({"Error", fmt::format("mean {:.3g} {}, at most {:.3g} {}", mean, before.unit(),
                                         most, before.unit())});
    rows.push_back({"Time", fmt::format("{:.3g} s on {}", result.seconds, describe(device))});
    return {std::move(result.mesh), std::move(report)};
}

Report simplify(const SimplifyArguments& arguments, Device device, const Progress& progress) {
    check(arguments.target);
    require_mesh_format(arguments.output);
    const OutputGuard guard({arguments.input}, arguments.foreign);
    guard.check({arguments.output});
    Warnings warnings;
    MeshFile read = read_mesh(arguments.input, warnings, part_of(progress, 0, 0.15));
    guard.check({arguments.output, materials_file(read.mesh, arguments.output)});
    const DeviceMesh original = to_device(device, std::exchange(read.mesh, {}));
    ReportedMesh result = naming(arguments.input, [&] {
        return simplify_and_compare(original, arguments.target, read.space,
                                    part_of(progress, 0.15, 1));
    });
    result.report.warn_first(warnings);
    save_mesh(to_host(result.mesh), arguments.output, guard, result.report);
    return std::move(result.report);
}

} // namespace kerma::commands
