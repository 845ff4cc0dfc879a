#include "compute/geometry/clearance_builder.h"

#include "compute/core/stages.h"
#include "compute/geometry/shell_surface.h"

#include <utility>

namespace kerma {
namespace {

constexpr std::size_t least_triangles_for_grid = 128;

/// Cells about as large as the triangles of an evenly cut surface, with a clear rim.
ClearanceGrid lay_out_clearances(const HierarchyNode& all, std::size_t triangles) {
    const double cells = std::min(8 * static_cast<double>(triangles), 0x1p21);
    const DVec3 extent = all.high - all.low;
    const double side = std::max(std::cbrt(product(extent) / cells),
                                 largest(extent) / std::min(256.0, std::sqrt(cells)));
    return {.corner = DVec3(all.low) - 1.5 * side,
            .cell_size = static_cast<float>(side),
            .size = IVec3(extent / side) + 4};
}

/// It may say so of a cube that only a triangle's box and plane both meet.
bool is_crowded(const TriangleTree& tree, const Vec3& middle, float reach) {
    const BoxedItem cube{middle - reach, middle + reach};
    bool found = false;
    tree.hierarchy.walk([&](const HierarchyNode& node) { return !found && boxes_meet(node, cube); },
                        [&](int item) {
                            const auto& [a, b, c] = tree.triangles[item];
                            const DVec3 normal =
                                glm::cross(DVec3(b) - DVec3(a), DVec3(c) - DVec3(a));
                            found |= boxes_meet(box_round_triangle({a, b, c}), cube) &&
                                     std::abs(glm::dot(normal, DVec3(middle - a))) <=
                                         reach * glm::dot(glm::abs(normal), DVec3{1});
                        });
    return found;
}

IVec3 cell_of(const ClearanceGrid& grid, int offset) {
    return {offset % grid.size.x, offset / grid.size.x % grid.size.y,
            offset / grid.size.x / grid.size.y};
}

Vec3 middle_of(const ClearanceGrid& grid, const IVec3& cell) {
    return grid.corner + (Vec3(cell) + 0.5F) * grid.cell_size;
}

/// Clear cells that touch have the same, so few need a ray of their own.
void find_windings(const TriangleTree& tree, Clearances& found) {
    const ClearanceGrid& grid = found.grid;
    for (int i = 0; i < std::ssize(found.cells); ++i) {
        const IVec3 at = cell_of(grid, i);
        ClearanceGrid::Cell& cell = found.cells[i];
        if (cell.clearance == 0 || smallest(at) == 0) {
            continue;
        }
        std::optional<int> winding;
        for (const int stride : {1, grid.size.x, grid.size.x * grid.size.y}) {
            const ClearanceGrid::Cell& before = found.cells[i - stride];
            winding = before.clearance > 0 ? before.winding : winding;
        }
        if (!winding) {
            winding = tree_detail::crossings(tree, middle_of(grid, at), ShellSurface::askew, 1, 0,
                                             {0, far_away_mm})
                          .winding;
        }
        cell.winding = static_cast<std::int8_t>(*winding);
        cell.clearance = std::in_range<std::int8_t>(*winding) ? cell.clearance : 0;
    }
}

/// The distance along the farthest axis, by a sweep forwards and one backwards.
void measure_clearances(Clearances& found) {
    const ClearanceGrid& grid = found.grid;
    const int count = static_cast<int>(found.cells.size());
    for (const int way : {1, -1}) {
        for (int i = way > 0 ? 0 : count - 1; i >= 0 && i < count; i += way) {
            const IVec3 at = cell_of(grid, i);
            int least = found.cells[i].clearance;
            for (int n = 0; n < 13; ++n) { // the neighbours that this sweep has passed
                const IVec3 other = at + way * (IVec3{n % 3, n / 3 % 3, n / 9} - 1);
                if (smallest(other) >= 0 && smallest(grid.size - other) > 0) {
                    least = std::min(least, found.cells[grid.offset(other)].clearance + 1);
                }
            }
            found.cells[i].clearance = static_cast<std::uint8_t>(least);
        }
    }
}

} // namespace

Clearances find_clearances(const TriangleTree& tree, std::size_t triangles,
                           const Progress& progress) {
    if (triangles < least_triangles_for_grid) {
        return {};
    }
    Clearances found{lay_out_clearances(tree.hierarchy.nodes[0], triangles)};
    const ClearanceGrid& grid = found.grid;
    found.cells.resize(product(grid.size));
    parallel_with_progress(found.cells.size(), progress, [&](std::size_t i) {
        const bool crowded = is_crowded(tree, middle_of(grid, cell_of(grid, static_cast<int>(i))),
                                        (0.5F + ClearanceGrid::margin) * grid.cell_size);
        found.cells[i].clearance = crowded ? 0 : UINT8_MAX;
    });
    find_windings(tree, found);
    measure_clearances(found);
    return found;
}

} // namespace kerma
