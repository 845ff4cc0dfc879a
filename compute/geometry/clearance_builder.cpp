#include "compute/geometry/clearance_builder.h"

#include "compute/core/stages.h"
#include "compute/geometry/shell_surface.h"

#include <utility>

namespace kerma {
namespace {

constexpr std::size_t least_triangles_for_grid = 128, most_triangles_in_sheet = 500;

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

IVec3 cell_of(const ClearanceGrid& grid, int offset) {
    return {offset % grid.size.x, offset / grid.size.x % grid.size.y,
            offset / grid.size.x / grid.size.y};
}

Vec3 middle_of(const ClearanceGrid& grid, const IVec3& cell) {
    return grid.corner + (Vec3(cell) + 0.5F) * grid.cell_size;
}

DVec3 normal_of(const Corners& t) {
    return glm::cross(DVec3(t[1]) - DVec3(t[0]), DVec3(t[2]) - DVec3(t[0]));
}

/// The triangles whose box and plane both meet a cell, with its margin; at most so many.
std::vector<Corners> triangles_near(const TriangleTree& tree, const ClearanceGrid& grid, int cell,
                                    std::size_t most) {
    const Vec3 middle = middle_of(grid, cell_of(grid, cell));
    const float reach = (0.5F + ClearanceGrid::margin) * grid.cell_size;
    const BoxedItem cube{middle - reach, middle + reach};
    std::vector<Corners> near;
    tree.hierarchy.walk(
        [&](const HierarchyNode& node) { return near.size() < most && boxes_meet(node, cube); },
        [&](int item) {
            const Corners& triangle = tree.triangles[item];
            const DVec3 normal = normal_of(triangle);
            if (boxes_meet(box_round_triangle(triangle), cube) &&
                std::abs(glm::dot(normal, DVec3(middle - triangle[0]))) <=
                    reach * glm::dot(glm::abs(normal), DVec3{1})) {
                near.push_back(triangle);
            }
        });
    return near;
}

/// Without what is inside. It fills a cell that has no triangles, or too many to look through.
ClearanceGrid::Sheet sheet_round(std::span<const Corners> triangles, const ClearanceGrid& grid,
                                 int cell) {
    DVec3 sum{0};
    for (const Corners& triangle : triangles) {
        const DVec3 normal = normal_of(triangle);
        sum += glm::dot(normal, sum) < 0 ? -normal : normal;
    }
    if (triangles.size() >= most_triangles_in_sheet || sum == DVec3{0}) {
        return {};
    }
    ClearanceGrid::Sheet sheet{.normal = glm::round(127.0 * glm::normalize(sum))};
    const Vec3 middle = middle_of(grid, cell_of(grid, cell));
    constexpr float far = INT16_MAX - 1, rounding = 64; // the second is 0.002 cells
    float low = far;
    float high = -far;
    for (const Corners& triangle : triangles) {
        for (const Vec3& corner : triangle) {
            const float height = sheet.height((corner - middle) / grid.cell_size);
            low = lesser(low, height - rounding);
            high = greater(high, height + rounding);
        }
    }
    sheet.low = static_cast<std::int16_t>(greater(low, -far));
    sheet.high = static_cast<std::int16_t>(lesser(high, far));
    return sheet;
}

/// Each side of a sheet is free of triangles, so the corner that is deepest in it speaks for all.
void find_sides(const TriangleTree& tree, int cell, ClearanceGrid::Sheet& sheet) {
    const ClearanceGrid& grid = *tree.clearances;
    for (const int side : {1, 2}) {
        const Vec3 way = Vec3(sheet.normal) * (side == 1 ? -1.0F : 1.0F);
        const Vec3 corner =
            middle_of(grid, cell_of(grid, cell)) + 0.5F * grid.cell_size * glm::sign(way);
        if (way != Vec3{0} && tree_detail::is_found_inside(tree, corner, glm::normalize(way))) {
            sheet.inside |= side;
        }
    }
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

Clearances find_clearances(TriangleTree tree, std::size_t triangles, const Progress& progress) {
    if (triangles < least_triangles_for_grid) {
        return {};
    }
    Clearances found{lay_out_clearances(tree.hierarchy.nodes[0], triangles)};
    ClearanceGrid& grid = found.grid;
    const std::size_t count = product(grid.size);
    found.cells.resize(count);
    found.sheets.resize(count);
    grid.cells = found.cells.data();
    grid.sheets = found.sheets.data();
    parallel_with_progress(count, part_of(progress, 0, 0.6), [&](std::size_t i) {
        const auto near = triangles_near(tree, grid, static_cast<int>(i), most_triangles_in_sheet);
        found.cells[i].clearance = near.empty() ? UINT8_MAX : 0;
        found.sheets[i] = sheet_round(near, grid, static_cast<int>(i));
    });
    find_windings(tree, found);
    measure_clearances(found);
    tree.clearances = &grid;
    parallel_with_progress(count, part_of(progress, 0.6, 1), [&](std::size_t i) {
        if (found.cells[i].clearance == 0) {
            find_sides(tree, static_cast<int>(i), found.sheets[i]);
        }
    });
    const auto crowded = std::ranges::count(found.cells, 0, &ClearanceGrid::Cell::clearance);
    const auto filled =
        std::ranges::count_if(found.cells, [&tree](const ClearanceGrid::Cell& cell) {
            return cell.clearance > 0 && tree.is_inside(cell.winding);
        });
    found.is_bulky = 10 * filled > crowded;
    return found;
}

} // namespace kerma
