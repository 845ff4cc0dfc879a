#include "compute/geometry/contact.h"

#include "compute/geometry/mesh_volume.h"
#include "compute/model/grid.h"
#include "compute/model/shape.h"

#include <algorithm>
#include <numbers>

namespace kerma {
namespace {

/// Surfaces whose normals differ by less than about 18° count as parallel.
constexpr double parallel_cosine = 0.95;

/// A box that reaches into more cells of a lattice than this is crowded.
constexpr int most_cells_looked_at = 36;

/// A solid is the common part of its faces' insides. Each face is held against the box in turn.
class FaceTests {
public:
    Contact found;

    FaceTests(const Solid& solid, const OrientedBox& box)
        : box_(box.seen_from(solid)),
          edges_(box_.axes[0] * box.half.x, box_.axes[1] * box.half.y, box_.axes[2] * box.half.z),
          slack_(std::min({box.rounding_mm() + box_of(solid).rounding_mm(),
                           1e-2 * smallest(solid.half), 1e-2 * smallest(box.half)})) {}

    const OrientedBox& box() const { return box_; }

    /// The pair of planes at ±`half` along a normal.
    void flats(const DVec3& normal, double half) {
        const double away = std::abs(glm::dot(box_.center, normal));
        const DVec3 reach = glm::abs(normal * edges_);
        const double all = reach.x + reach.y + reach.z;
        judge(away - all - half, away + all - half, reach, normal, INFINITY);
    }

    /// The plane of a cut, which may meet the faces before it at however fine an angle.
    void cut(const SolidCut& plane) {
        const DVec3 normal(plane.normal);
        const double away = glm::dot(box_.center, normal) - plane.offset;
        const DVec3 reach = glm::abs(normal * edges_);
        const double all = reach.x + reach.y + reach.z;
        const bool meets_face = found.cover == Cover::part && away + all > slack_ &&
                                (std::isfinite(found.detail_mm) ||
                                 glm::length(glm::cross(found.normal, normal * box_.axes)) > 1e-6);
        judge(away - all, away + all, reach, normal, INFINITY);
        found.creased = found.creased || meets_face;
    }

    /// A sphere or, with `axial` 0, a tube round z.
    void round(double radius, double axial) {
        const DVec3 keep{1, 1, axial};
        const DVec3 middle = box_.center * keep;
        const DMat3 edges{edges_[0] * keep, edges_[1] * keep, edges_[2] * keep};
        double farthest = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const DVec3 point =
                middle + edges * (2.0 * DVec3(corner & 1, corner >> 1 & 1, corner >> 2) - 1.0);
            farthest = std::max(farthest, glm::dot(point, point));
        }
        const double away = glm::length(middle);
        const DVec3 outwards = away > 0 ? middle / away : DVec3{1, 0, 0};
        judge(away - box_.reach(outwards) - radius, std::sqrt(farthest) - radius,
              {glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2])}, outwards,
              radius);
    }

    /// Bounds the polynomial by its value, slope and curvature at the box's middle.
    void quadric(const std::array<float, 10>& q) {
        const DMat3 form = quadric_matrix(q);
        const DVec3 linear{q[6], q[7], q[8]};
        const DVec3 gradient = 2.0 * (form * box_.center) + linear;
        const double value = glm::dot(form * box_.center + linear, box_.center) + q[9];
        const DMat3 bends = glm::transpose(edges_) * form * edges_;
        const DVec3 change = glm::abs(gradient * edges_) + glm::abs(bends[0]) + glm::abs(bends[1]) +
                             glm::abs(bends[2]);
        const double all = change.x + change.y + change.z;
        const double slope = std::max(glm::length(gradient), 1e-30);
        const double curvature =
            largest(glm::abs(form[0]) + glm::abs(form[1]) + glm::abs(form[2])) + 1e-300;
        judge((value - all) / slope, (value + all) / slope, change / slope, gradient / slope,
              slope / (2 * curvature));
    }

    void mesh(const Solid& solid) {
        if (found.cover == Cover::none) {
            return;
        }
        OrientedBox inner = box_;
        inner.half -= slack_;
        if (may_touch_surface(solid, inner)) {
            found = {.cover = Cover::part, .level = glm::bvec3{false}, .creased = true};
        } else {
            found = {contains_local(solid, box_.center) ? Cover::all : Cover::none};
        }
    }

    /// Whether one of the box's own faces keeps it apart from the solid's box.
    void apart_from(const DVec3& half) {
        for (int axis = 0; axis < 3; ++axis) {
            const DVec3& normal = box_.axes[axis];
            if (std::abs(glm::dot(box_.center, normal)) - glm::dot(glm::abs(normal), half) >=
                box_.half[axis] - slack_) {
                found.cover = Cover::none;
            }
        }
    }

private:
    /// `least` and `most` bound how far the box's points are outside the face, and `change` is how
    /// much that varies along each of the box's axes.
    void judge(double least, double most, const DVec3& change, const DVec3& normal, double radius) {
        if (least >= -slack_) {
            found.cover = Cover::none;
        } else if (most > slack_ && found.cover != Cover::none) {
            found.include({.cover = Cover::part,
                           .level = glm::lessThanEqual(change, DVec3{slack_ / 2}),
                           .normal = normal * box_.axes,
                           .detail_mm = radius});
        }
    }

    OrientedBox box_; ///< in the solid's frame
    DMat3 edges_;     ///< half of each
    double slack_;
};

/// Of the parts in a cell, from the top down to one that fills the box. The box is in the frame of
/// the cell's middle.
// NOLINTNEXTLINE(misc-no-recursion)
Contact parts_contact(const Navigator& matter, BodyRange parts, const OrientedBox& box) {
    Contact found{Cover::none};
    for (int part = parts.first + parts.count - 1; part >= parts.first; --part) {
        const Contact one = contact(matter, part, box);
        if (one.cover == Cover::all) {
            return found.cover == Cover::none ? one : found;
        }
        found.include(one);
    }
    return found;
}

/// The box is in the lattice's frame. Along a lattice of upright rods nothing changes.
// NOLINTNEXTLINE(misc-no-recursion)
Contact crowded_contact(const Navigator& matter, const LatticeCells& lattice,
                        const OrientedBox& box, const IVec3& low, const IVec3& high) {
    const double half_height = box.reach({0, 0, 1});
    const OrientedBox column{
        .center = {0, 0, box.center.z - lattice.first.z - low.z * double{lattice.height}},
        .half = {lattice.pitch, lattice.pitch, half_height}};
    bool upright = low.z == high.z;
    for (int part = lattice.first_part; upright && part < lattice.first_part + lattice.part_count;
         ++part) {
        const Contact one = contact(matter, part, column);
        upright = one.cover != Cover::part || one.level.z;
    }
    Contact found{.cover = Cover::part,
                  .most_mm3 = box.volume_mm3(),
                  .crowd = product(DVec3(high - low + 1))};
    for (int axis = 0; axis < 3; ++axis) {
        found.level[axis] = upright && std::abs(box.axes[axis].z) > 1 - 1e-12;
    }
    return found;
}

// NOLINTNEXTLINE(misc-no-recursion)
Contact cells_contact(const Navigator& matter, const LatticeCells& lattice,
                      const OrientedBox& box) {
    // A hexagon reaches two thirds of a step along the slanting rows' coordinates.
    const DVec3 own_reach = lattice.hexagonal ? DVec3{0.67, 0.67, 0.5} : DVec3{0.5};
    const DMat3 to_steps = glm::inverse(
        DMat3{lattice.middle({1, 0, 0}), lattice.middle({0, 1, 0}), lattice.middle({0, 0, 1})});
    const DVec3 middle = to_steps * (box.center - DVec3(lattice.first));
    const DMat3 rows = glm::transpose(to_steps);
    const DVec3 reach =
        DVec3{box.reach(rows[0]), box.reach(rows[1]), box.reach(rows[2])} + own_reach - 1e-6;
    const IVec3 low(glm::clamp(glm::ceil(middle - reach), DVec3{0}, DVec3(lattice.size)));
    const IVec3 high(glm::clamp(glm::floor(middle + reach), DVec3{-1}, DVec3(lattice.size - 1)));
    const Grid cells{glm::max(high - low + 1, 0)};
    if (cells.voxel_count() > most_cells_looked_at) {
        return crowded_contact(matter, lattice, box, low, high);
    }
    Contact found{Cover::none};
    for (std::size_t i = 0; i < cells.voxel_count(); ++i) {
        const IVec3 cell = low + cells.voxel(i);
        const Solid prism = cell_solid(lattice, cell);
        Contact walls = contact(prism, box);
        if (walls.cover == Cover::none) {
            continue;
        }
        const Contact parts = parts_contact(matter, matter.cells[lattice.index_of(cell)],
                                            {box.center - DVec3(prism.center), box.axes, box.half});
        if (walls.cover == Cover::all) {
            return parts;
        }
        if (parts.cover != Cover::none) {
            found.include(parts);
            found.include(walls);
        }
    }
    return found;
}

} // namespace

OrientedBox OrientedBox::seen_from(const Solid& solid) const {
    const DMat3 turn(solid.axes);
    return {(center - DVec3(solid.center)) * turn, glm::transpose(turn) * axes, half};
}

bool OrientedBox::may_touch(const HierarchyNode& node) const {
    const DVec3 apart = (DVec3(node.low) + DVec3(node.high)) / 2.0 - center;
    const DVec3 node_half = (DVec3(node.high) - DVec3(node.low)) / 2.0;
    const DMat3 sizes{glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])};
    return largest(glm::abs(apart) - node_half - sizes * half) <= 0 &&
           largest(glm::abs(apart * axes) - node_half * sizes - half) <= 0;
}

OrientedBox box_of(const Solid& solid) {
    return {solid.center, solid.axes, solid.half};
}

void Contact::include(const Contact& other) {
    if (other.cover != Cover::part) {
        return;
    }
    cover = Cover::part;
    level = level && other.level;
    normal = normal == DVec3{0} ? other.normal : normal;
    creased =
        creased || other.creased || std::abs(glm::dot(normal, other.normal)) < parallel_cosine;
    detail_mm = std::min(detail_mm, other.detail_mm);
    most_mm3 += other.most_mm3;
    crowd += other.crowd;
}

Contact contact(const Solid& solid, const OrientedBox& box) {
    const DVec3 half(solid.half);
    FaceTests faces(solid, box);
    faces.apart_from(half);
    if (faces.found.cover == Cover::none) {
        return faces.found;
    }
    if (solid.kind == ShapeKind::sphere || solid.kind == ShapeKind::cylinder) {
        faces.round(half.x, solid.kind == ShapeKind::sphere ? 1 : 0);
    } else if (solid.kind == ShapeKind::hexagon) {
        faces.flats({0, 1, 0}, half.y);
        faces.flats({solid_detail::sin60, 0.5, 0}, half.y);
        faces.flats({solid_detail::sin60, -0.5, 0}, half.y);
    } else {
        faces.flats({1, 0, 0}, half.x);
        faces.flats({0, 1, 0}, half.y);
    }
    if (solid.kind != ShapeKind::sphere) {
        faces.flats({0, 0, 1}, half.z);
    }
    if (solid.kind == ShapeKind::quadric) {
        faces.quadric(solid.coefficients);
    } else if (solid.kind == ShapeKind::mesh) {
        faces.mesh(solid);
    }
    solid.for_each_cut([&faces](const SolidCut& plane, int) { faces.cut(plane); });
    Contact& found = faces.found;
    if (found.cover == Cover::part) {
        // A foil is thin, but rays cannot miss it: the middle one of the three sizes counts.
        const double width = half.x + half.y + half.z - smallest(half) - largest(half);
        if (found.creased) {
            found.detail_mm =
                std::min(found.detail_mm, solid.kind == ShapeKind::mesh ? width / 4 : width);
        }
        const OrientedBox& seen = faces.box();
        const DVec3 reach{seen.reach({1, 0, 0}), seen.reach({0, 1, 0}), seen.reach({0, 0, 1})};
        found.most_mm3 = std::min(box.volume_mm3(), product(glm::min(seen.center + reach, half) -
                                                            glm::max(seen.center - reach, -half)));
    }
    return found;
}

// NOLINTNEXTLINE(misc-no-recursion)
Contact contact(const Navigator& matter, int body, const OrientedBox& box) {
    const Body& own = matter.bodies[body];
    Contact outline = contact(own.solid, box);
    outline.body = body;
    if (own.lattice < 0 || outline.cover == Cover::none) {
        return outline;
    }
    Contact cells = cells_contact(matter, matter.lattices[own.lattice], box.seen_from(own.solid));
    if (cells.cover != Cover::none) {
        cells.include(outline);
    }
    return cells;
}

Solid cell_solid(const LatticeCells& lattice, const IVec3& cell) {
    Solid prism{.center = lattice.first + lattice.middle(cell),
                .half = Vec3{lattice.pitch, lattice.pitch, lattice.height} / 2.0F};
    if (lattice.hexagonal) { // a quarter turn brings its flats to ±x
        prism.kind = ShapeKind::hexagon;
        prism.axes = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}};
        prism.half.x = lattice.pitch / std::numbers::sqrt3_v<float>;
    }
    return prism;
}

} // namespace kerma
