// Where rays cross a closed mesh, through a bounding-volume hierarchy.
#pragma once

#include "compute/geometry/clearance.h"
#include "compute/geometry/hierarchy.h"

#include <array>
#include <cmath>
#include <cstdint>

namespace kerma {

class SolidMesh;

using Corners = std::array<Vec3, 3>;

/// A mesh as kernels see it, about the middle of its box and in its file's scale.
struct TriangleTree {
    Hierarchy hierarchy;
    const Corners* triangles = nullptr;
    const SolidMesh* owner = nullptr;          ///< in host memory
    const ClearanceGrid* clearances = nullptr; ///< a mesh of few triangles has none
    /// All ones where inside is a winding number above 0 (see shells.h); 1 where only the parity
    /// of the crossings tells.
    int winding_mask = -1;

    KERMA_HD bool is_inside(int winding) const { return (winding & winding_mask) > 0; }
};

namespace tree_detail {

/// Shears space so that a line becomes the z axis (Woop, Benthin and Wald, JCGT 2 (2013) 65).
/// A vertex lands on the same point in all its triangles, so no line slips between two of them.
class LineFrame {
public:
    KERMA_HD LineFrame(const Vec3& point, const Vec3& direction) : point_(point) {
        const Vec3 size = glm::abs(direction);
        turns_ = size.x == largest(size) ? 1 : size.y == largest(size) ? 2 : 0;
        const Vec3 along = turned(direction);
        shear_ = {-along.x / along.z, -along.y / along.z, 1 / along.z};
    }

    /// +1 where the line leaves through the triangle, -1 where it enters and 0 where it misses.
    KERMA_HD int crossing(const Corners& corners, float& distance) const {
        const Vec3 a = place(corners[0]);
        const Vec3 b = place(corners[1]);
        const Vec3 c = place(corners[2]);
        const double u = area(b, c);
        const double v = area(c, a);
        const double w = area(a, b);
        const bool left = is_left(u, b, c);
        if (left != is_left(v, c, a) || left != is_left(w, a, b) || u + v + w == 0) {
            return 0;
        }
        distance = static_cast<float>((u * a.z + v * b.z + w * c.z) / (u + v + w)) * shear_.z;
        return left == (shear_.z > 0) ? 1 : -1;
    }

private:
    KERMA_HD Vec3 turned(const Vec3& p) const {
        return turns_ == 0 ? p : turns_ == 1 ? Vec3{p.y, p.z, p.x} : Vec3{p.z, p.x, p.y};
    }

    /// The products are exact in double precision, so fusing them with the sums changes nothing.
    KERMA_HD Vec3 place(const Vec3& vertex) const {
        const Vec3 p = turned(vertex - point_);
        return {p.x + double{shear_.x} * p.z, p.y + double{shear_.y} * p.z, p.z};
    }

    /// Likewise, so its sign is exact.
    KERMA_HD static double area(const Vec3& from, const Vec3& to) {
        return double{from.x} * to.y - double{from.y} * to.x;
    }

    /// A line right on an edge counts as a hair to one side: it meets just one of the two faces.
    KERMA_HD static bool is_left(double area, const Vec3& from, const Vec3& to) {
        return area != 0 ? area > 0 : from.y != to.y ? from.y > to.y : to.x > from.x;
    }

    Vec3 point_;
    Vec3 shear_;
    int turns_;
};

struct Crossings {
    int winding = 0; ///< the sum of their ways
    int nearest_way = 0;
    Span nearest; ///< the first two; the end of the range stands for one that is missing
};

/// Those within a range of the line's distances: see `cross_tree`.
KERMA_HD inline Crossings crossings(const TriangleTree& tree, const Vec3& point,
                                    const Vec3& direction, float scale, Distance shift,
                                    const Span& range) {
    const LineFrame line(point, direction);
    const SlabTest slabs(point, direction);
    const float from = static_cast<float>(range.begin - shift) / scale;
    const float to = static_cast<float>(range.end - shift) / scale;
    Crossings found{.nearest = {range.end, range.end}};
    tree.hierarchy.walk([&](const HierarchyNode& node) { return slabs.meets(node, from, to); },
                        [&](int triangle) {
                            float along = 0;
                            const int way = line.crossing(tree.triangles[triangle], along);
                            if (const Distance at = shift + Distance{along} * scale;
                                way != 0 && at > range.begin && at < range.end) {
                                Span& nearest = found.nearest;
                                found.winding += way;
                                found.nearest_way = at < nearest.begin ? way : found.nearest_way;
                                nearest = {glm::min(at, nearest.begin),
                                           glm::min(glm::max(at, nearest.begin), nearest.end)};
                            }
                        });
    return found;
}

/// By the crossings on the way to a clear cell, or out of the mesh.
[[gnu::noinline]] KERMA_HD inline bool is_found_inside(TriangleTree tree, Vec3 point, Vec3 way) {
    Span range{0, far_away_mm};
    int winding = 0;
    if (tree.clearances != nullptr) {
        ClearanceWalk walk(*tree.clearances, point, way, 0);
        winding = walk.pass_crowded();
        range.end = walk.at();
    }
    return tree.is_inside(winding + crossings(tree, point, way, 1, 0, range).winding);
}

} // namespace tree_detail

/// For a point in the box round the mesh.
KERMA_HD inline bool tree_contains(const TriangleTree& tree, const Vec3& point) {
    Vec3 way{0, 0, 1};
    if (const ClearanceGrid* const grid = tree.clearances) {
        const Vec3 at = (point - grid->corner) / grid->cell_size;
        const IVec3 place = glm::clamp(IVec3(at), IVec3{0}, grid->size - 1);
        if (const ClearanceGrid::Cell cell = grid->cells[grid->offset(place)]; cell.clearance > 0) {
            return tree.is_inside(cell.winding);
        }
        const ClearanceGrid::Sheet sheet = grid->sheets[grid->offset(place)];
        const float height = sheet.height(at - Vec3(place) - 0.5F);
        const bool is_below = height < static_cast<float>(sheet.low);
        if (is_below || height > static_cast<float>(sheet.high)) {
            return (sheet.inside & (is_below ? 1 : 2)) != 0;
        }
        way = sheet.low == INT16_MIN ? way : glm::normalize(Vec3(sheet.normal));
    }
    return tree_detail::is_found_inside(tree, point, way);
}

/// Whether a stretch must reach the surface, or may end sooner, which is far quicker.
enum class Reach : bool { to_surface, any };

/// The first stretch inside a mesh from `after` on, of the line that passes `point` at the distance
/// `shift`. `scale` takes the tree's lengths to the line's. It is not inlined, so that scenes with
/// no mesh do not pay for its registers.
[[gnu::noinline]] KERMA_HD inline Span cross_tree(TriangleTree tree, Vec3 point, Vec3 direction,
                                                  float scale, Distance shift, Distance after,
                                                  Reach reach) {
    for (;;) {
        // The crossings up to a place whose winding number is known tell whether `after` is inside.
        Span range{after, far_away_mm};
        int winding = 0;
        if (reach == Reach::any && tree.clearances != nullptr) {
            ClearanceWalk walk(*tree.clearances, point, direction,
                               static_cast<float>(after - shift) / scale);
            if (tree.is_inside(walk.pass_clear())) {
                return {after, shift + walk.at() * scale};
            }
            if (walk.has_left()) {
                return {far_away_mm, far_away_mm};
            }
            // No triangle is within the margin of where the clear cells end.
            const float back = 0.2F * ClearanceGrid::margin * tree.clearances->cell_size;
            range.begin = glm::max<Distance>(after, shift + (walk.at() - back) * scale);
            winding = walk.pass_crowded();
            range.end = shift + walk.at() * scale;
        }
        const auto [ways, nearest_way, nearest] =
            tree_detail::crossings(tree, point, direction, scale, shift, range);
        if (tree.is_inside(winding + ways)) {
            return {range.begin, nearest.begin};
        }
        if ((tree.is_inside(winding + ways - nearest_way) && !nearest.empty()) ||
            nearest.begin == far_away_mm) {
            return nearest;
        }
        after = nearest.begin; // it passed the mesh, touched it, or went from cavity to cavity
    }
}

} // namespace kerma
