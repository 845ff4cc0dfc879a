#include "compute/model/shape_cuts.h"

#include <algorithm>
#include <numbers>
#include <span>

namespace kerma {
namespace {

/// The planes of a shape's box, flats and cuts. Between them lies a convex polyhedron.
class Polyhedron {
public:
    explicit Polyhedron(const Shape& shape)
        : planes_(unit_cuts(shape)), hair_mm_(1e-7 * smallest(shape.extent_mm())) {
        for (const double sign : {-1.0, 1.0}) {
            for (int axis = 0; axis < 3; ++axis) {
                planes_.push_back({sign * DMat3{1}[axis], shape.extent_mm()[axis] / 2});
            }
            if (shape.kind == ShapeKind::hexagon) {
                planes_.push_back({{sign * std::numbers::sqrt3 / 2, 0.5, 0}, shape.apothem_mm});
                planes_.push_back({{sign * std::numbers::sqrt3 / 2, -0.5, 0}, shape.apothem_mm});
            }
        }
    }

    std::span<const CutPlane> planes() const { return planes_; }

    /// None if it has no volume.
    std::vector<DVec3> corners() const {
        std::vector<DVec3> found;
        for (std::size_t i = 0; i < planes_.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                for (std::size_t k = 0; k < j; ++k) {
                    add_meeting(within(i), within(j), within(k), found);
                }
            }
        }
        return found;
    }

    /// Whether p·`form` p + `linear`·p + `constant` is negative anywhere in it. That is least at a
    /// corner, or where it is level along an edge, along a face or in all directions.
    bool has_negative(const DMat3& form, const DVec3& linear, double constant) const {
        const auto level = [&](const DVec3& along) {
            return CutPlane{2.0 * (form * along), -glm::dot(linear, along)};
        };
        std::vector<DVec3> points = corners();
        add_meeting(level({1, 0, 0}), level({0, 1, 0}), level({0, 0, 1}), points);
        for (std::size_t i = 0; i < planes_.size(); ++i) {
            const DVec3& normal = planes_[i].normal;
            const DVec3 along =
                glm::cross(normal, std::abs(normal.x) < 0.5 ? DVec3{1, 0, 0} : DVec3{0, 1, 0});
            add_meeting(within(i), level(along), level(glm::cross(normal, along)), points);
            for (std::size_t j = 0; j < i; ++j) {
                add_meeting(within(i), within(j), level(glm::cross(normal, planes_[j].normal)),
                            points);
            }
        }
        return std::ranges::any_of(
            points, [&](const DVec3& p) { return glm::dot(form * p + linear, p) + constant < 0; });
    }

private:
    /// A hair inside a face, so that two faces which only touch enclose no point.
    CutPlane within(std::size_t face) const {
        return {planes_[face].normal, planes_[face].offset_mm - hair_mm_};
    }

    /// Adds the point that three planes share, if there is just one and it is inside.
    void add_meeting(const CutPlane& a, const CutPlane& b, const CutPlane& c,
                     std::vector<DVec3>& points) const {
        const DMat3 normals{a.normal, b.normal, c.normal};
        if (glm::determinant(normals) == 0) {
            return;
        }
        const DVec3 point = DVec3{a.offset_mm, b.offset_mm, c.offset_mm} * glm::inverse(normals);
        if (std::ranges::all_of(planes_, [&](const CutPlane& plane) {
                return glm::dot(point, plane.normal) < plane.offset_mm - hair_mm_ / 2;
            })) {
            points.push_back(point);
        }
    }

    std::vector<CutPlane> planes_;
    double hair_mm_;
};

} // namespace

std::vector<CutPlane> unit_cuts(const Shape& shape) {
    std::vector<CutPlane> cuts;
    for (const auto& [normal, offset_mm] : shape.cuts) {
        const double size = largest(glm::abs(normal)); // whose square may underflow
        if (shape.kind != ShapeKind::mesh && size > 0 && std::ssize(cuts) < max_cuts) {
            cuts.push_back({glm::normalize(normal / size), offset_mm});
        }
    }
    return cuts;
}

bool is_cut_to_nothing(const Shape& shape) {
    if (unit_cuts(shape).empty()) {
        return false;
    }
    const Polyhedron left(shape);
    if (shape.kind == ShapeKind::box || shape.kind == ShapeKind::hexagon) {
        return left.corners().empty();
    }
    const std::array<double, 10> q = quadric_of(shape);
    return !left.has_negative(quadric_matrix(q), {q[6], q[7], q[8]}, q[9]);
}

double thickness_mm(const Shape& shape) {
    double least = smallest(shape.extent_mm());
    if (shape.cuts.empty()) {
        return least;
    }
    const Polyhedron left(shape);
    const std::vector<DVec3> corners = left.corners();
    if (corners.empty()) {
        return least;
    }
    for (const CutPlane& plane : left.planes()) {
        const auto height = [&plane](const DVec3& corner) {
            return glm::dot(corner, plane.normal);
        };
        const auto [low, high] = std::ranges::minmax(corners, {}, height);
        least = std::min(least, height(high) - height(low));
    }
    return least;
}

} // namespace kerma
