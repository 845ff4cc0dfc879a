#include "compute/commands/info.h"

#include "compute/analysis/summary.h"
#include "compute/commands/mesh.h"
#include "compute/io/mesh/mesh_file.h"
#include "compute/io/structures/structure_file.h"
#include "compute/io/volume/volume_file.h"

namespace kerma::commands {
namespace {

template <class Vector>
Json triple(const Vector& v) {
    return {v.x, v.y, v.z};
}

std::string triple_text(const DVec3& v) {
    return fmt::format("{:g}, {:g}, {:g}", v.x, v.y, v.z);
}

/// `value_of` takes a voxel's offset.
Report describe_values(const Grid& grid, const std::string& unit, const Summary& summary,
                       const std::function<double(std::size_t)>& value_of,
                       std::span<const ProbePoint> probes) {
    Report report;
    const auto [min, max, mean] = summary;
    report.fields = {{"kind", "volume"},
                     {"size", triple(grid.size)},
                     {"spacing_mm", triple(grid.spacing_mm)},
                     {"origin_mm", triple(grid.origin_mm)},
                     {"axes", {triple(grid.axes[0]), triple(grid.axes[1]), triple(grid.axes[2])}},
                     {"unit", unit},
                     {"min", min},
                     {"max", max},
                     {"mean", mean},
                     {"probes", Json::array()}};
    TextRows rows{{"Voxels", triple_text(grid.size)},
                  {"Spacing", triple_text(grid.spacing_mm) + " mm"},
                  {"Origin", triple_text(grid.origin_mm) + " mm (LPS, the first voxel's centre)"},
                  {"Values", fmt::format("{:g} to {:g}, mean {:g} {}", min, max, mean, unit)}};
    for (int axis = 0; axis < 3 && grid.axes != DMat3{1}; ++axis) {
        rows.push_back({fmt::format("Axis {}", axis + 1), triple_text(grid.axes[axis])});
    }
    for (const ProbePoint& probe : probes) {
        const std::optional<IVec3> voxel = grid.voxel_at(probe.at_mm);
        const std::optional<double> value =
            voxel ? std::optional{value_of(grid.offset(*voxel))} : std::nullopt;
        report.fields["probes"].push_back(or_null(value));
        rows.push_back(
            {"At " + probe.name, value ? fmt::format("{:g}", *value) : "outside the volume"});
    }
    report.tables = {rows};
    return report;
}

} // namespace

Report describe_volume(const Volume& volume, std::span<const ProbePoint> probes) {
    const auto value_of = [&volume](std::size_t i) { return volume.values[i]; };
    return describe_values(volume.grid, volume.unit, summary_of(volume.values), value_of, probes);
}

Report describe_stored_volume(const StoredVolume& volume, std::span<const ProbePoint> probes) {
    const auto value_of = [&volume](std::size_t i) {
        return std::visit([i](const auto& values) { return static_cast<double>(values[i]); },
                          volume.values);
    };
    return describe_values(volume.grid, volume.unit, summary_of(volume), value_of, probes);
}

Report describe_structures(const StructureSet& set) {
    Report report{.fields = {{"kind", "structures"}, {"structures", Json::object()}}};
    TextRows& rows = report.tables.emplace_back(TextRows{{"Structure", "Volume, cm³"}});
    for (const Structure& structure : set.structures) {
        report.fields["structures"][structure.name] = {{"volume_cm3", structure.volume_cm3}};
        rows.push_back({structure.name, fmt::format("{:.5g}", structure.volume_cm3)});
    }
    return report;
}

Report info(const InfoArguments& arguments, const Progress& progress) {
    const auto& [file, series, probes, crossings] = arguments;
    require_mesh_for(crossings, file);
    if (!probes.empty() && is_mesh_file(file)) {
        throw InputError("{} is a mesh; --probe gives the values of a volume", file.string());
    }
    if (!probes.empty() && is_rtstruct(file)) {
        throw InputError("--probe reads a volume, and {} holds structures", file.string());
    }
    Report report;
    Warnings warnings;
    if (is_mesh_file(file)) {
        const MeshFile read = read_mesh(file, warnings, progress);
        report = describe_mesh(to_device({}, read.mesh), read.space, crossings);
    } else if (probes.empty() && names_structures(file)) {
        report = describe_structures(read_structures(file, {}, warnings, progress));
    } else {
        report =
            describe_stored_volume(read_stored_volume(file, warnings, series, progress), probes);
    }
    report.warn_first(warnings);
    return report;
}

} // namespace kerma::commands
