#include "compute/mesh/simplify.h"

#include "compute/core/stages.h"
#include "compute/mesh/census.h"
#include "compute/mesh/collapser.h"
#include "compute/mesh/distance.h"
#include "compute/mesh/weld.h"

#include <fmt/ranges.h>

#include <cmath>

namespace kerma {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// 0 where only the error is limited.
std::size_t triangles_wanted(const SimplifyTarget& target, std::size_t present) {
    const double share = target.ratio.value_or(0) * static_cast<double>(present);
    return std::max(target.triangles.value_or(target.ratio ? 1 : 0),
                    static_cast<std::size_t>(share + 1e-6)); // 0.29 of 100 is 29
}

std::string counted(std::size_t count, std::string_view thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string why_no_fewer(const DeviceMesh& mesh, std::size_t wanted) {
    const MeshCensus census = take_census(mesh);
    const std::size_t faulty = census.non_manifold_edges + census.misoriented_edges;
    const auto handles =
        (static_cast<std::int64_t>(2 * census.pieces - census.holes) - census.euler) / 2;
    std::vector<std::string> kept{counted(census.pieces, "piece")};
    if (faulty == 0 && handles > 0) {
        kept.push_back(counted(handles, "tunnel"));
    }
    if (census.holes > 0) {
        kept.push_back(counted(census.holes, "hole"));
    }
    if (mesh.parts.size() > 1) {
        kept.push_back("the borders of " + counted(mesh.parts.size(), "part"));
    }
    if (faulty > 0) {
        kept.push_back(counted(faulty, "non-manifold or misoriented edge"));
    }
    return fmt::format("Stopped at {}, not {}: any further collapse would turn a triangle over or "
                       "change the topology ({}).",
                       counted(census.triangles, "triangle"), wanted, fmt::join(kept, ", "));
}

/// Collapses are judged by an estimate of the error. Its limit is sought for which the measured
/// error comes just under `max_error`.
Simplified simplify_within(const DeviceMesh& input, DeviceMesh welded, std::size_t triangles,
                           double max_error, const Progress& progress) {
    constexpr int usual_tries = 3;
    constexpr int most_tries = 8;
    std::optional<Simplified> best;
    double limit = max_error;
    for (int tries = 0; tries < (best ? usual_tries : most_tries); ++tries) {
        const Progress stage =
            part_of(progress, 1 - std::pow(0.5, tries), 1 - std::pow(0.5, tries + 1));
        Simplified tried = mesh::collapse_edges(welded, triangles, limit, part_of(stage, 0, 0.7));
        const double used =
            measure_distance(tried.mesh, input, part_of(stage, 0.7, 1)).hausdorff / max_error;
        const std::size_t left = tried.mesh.triangles.size();
        if (used <= 1) {
            const bool improves = !best || left < best->mesh.triangles.size();
            if (improves) {
                best = std::move(tried);
            }
            if (!improves || used > 0.85 || left <= triangles) {
                break;
            }
        }
        limit *= std::clamp(0.92 / used, 0.1, tries < usual_tries ? 2 : 0.7);
    }
    return best ? std::move(*best) : Simplified{std::move(welded)};
}

} // namespace

void check(const SimplifyTarget& target) {
    if (!target.triangles && !target.ratio && !target.max_error) {
        throw InputError("give a ratio, a number of triangles or an error to simplify to");
    }
    if (target.ratio && (std::isnan(*target.ratio) || *target.ratio <= 0 || *target.ratio > 1)) {
        throw InputError("the ratio is {:g}; it is the share of the triangles to keep, above 0 and "
                         "at most 1, such as 0.1",
                         *target.ratio);
    }
    if (target.triangles == 0) {
        throw InputError("the number of triangles must be 1 or more");
    }
    if (target.max_error && (!std::isfinite(*target.max_error) || *target.max_error <= 0)) {
        throw InputError("the error limit is {:g}; it must be a length above 0", *target.max_error);
    }
}

Simplified simplify(const DeviceMesh& mesh, const SimplifyTarget& target,
                    const Progress& progress) {
    check(target);
    const std::size_t wanted = triangles_wanted(target, mesh.triangles.size());
    DeviceMesh welded = weld(mesh);
    if (welded.triangles.size() == 0) {
        throw InputError("the mesh has no triangle with three different corners");
    }
    if (welded.triangles.size() <= wanted) {
        return {std::move(welded)};
    }
    if (target.max_error) {
        return simplify_within(mesh, std::move(welded), wanted, *target.max_error, progress);
    }
    Simplified result = mesh::collapse_edges(welded, wanted, unlimited, progress);
    if (result.mesh.triangles.size() > wanted) {
        result.shortfall = why_no_fewer(result.mesh, wanted);
    }
    return result;
}

} // namespace kerma
