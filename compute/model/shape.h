#pragma once

#include "compute/model/grid.h"
#include "compute/model/shape_kind.h"

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

namespace kerma {

class SolidMesh;

/// How a mesh file's axes are read: as its format defines them, or as the patient's whatever it
/// says.
enum class FileAxes { standard, lps };

/// In a shape's own frame. What lies on the side to which the normal points is removed.
struct CutPlane {
    DVec3 normal{1, 0, 0};
    double offset_mm = 0; ///< from the shape's centre, along the normal

    bool operator==(const CutPlane&) const = default;
};

/// An exact solid. Each kind uses only its own sizes.
struct Shape {
    ShapeKind kind = ShapeKind::box;
    DVec3 center_mm{0};
    DVec3 rotate_deg{0};    ///< about the fixed axes x, y and z, in that order
    DVec3 size_mm{100};     ///< box, and the box that clips a quadric
    double radius_mm = 20;  ///< sphere, cylinder
    double apothem_mm = 20; ///< hexagon, with flats at ±y
    double length_mm = 100; ///< cylinder and hexagon, along z
    /// Of x², y², z², xy, xz, yz, x, y, z and 1 in the shape's own frame; inside is negative.
    std::vector<double> coefficients{1, 1, 0, 0, 0, 0, 0, 0, -16, -800};
    std::vector<CutPlane> cuts; ///< of any kind but a mesh

    // A mesh is scaled and turned about its file's origin, and then moved.
    std::filesystem::path file;
    FileAxes file_axes = FileAxes::standard;
    double scale = 1;
    DVec3 translate_mm{0};
    /// Only a loaded scene has it. There `center_mm` and `size_mm` are those of the mesh's box.
    std::shared_ptr<const SolidMesh> surface;

    /// Columns: the shape's own x, y and z in patient coordinates.
    DMat3 axes() const;
    /// The size of the box round the uncut shape, along its own axes.
    DVec3 extent_mm() const;
    Bounds bounds() const { return bounds_of_box(center_mm, axes(), extent_mm()); }

    bool operator==(const Shape&) const = default;
};

/// The quadric that bounds a shape within its box, in the order of Shape::coefficients. It is 0 for
/// a shape that has only flat faces.
std::array<double, 10> quadric_of(const Shape& shape);

/// A quadric's terms of second order, as a symmetric matrix.
template <class Number>
DMat3 quadric_matrix(const std::array<Number, 10>& q) {
    return {q[0], q[3] / 2, q[4] / 2, q[3] / 2, q[1], q[5] / 2, q[4] / 2, q[5] / 2, q[2]};
}

/// The angles that turn the patient's axes into the columns of `axes`.
DVec3 rotation_degrees(const DMat3& axes);

} // namespace kerma
