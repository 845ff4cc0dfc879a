#pragma once

#include "compute/core/buffer.h"
#include "compute/core/progress.h"
#include "compute/geometry/clearance_builder.h"
#include "compute/model/shape.h"

#include <map>
#include <mutex>

namespace kerma {

/// A closed mesh as the surface of a solid. It never changes.
class SolidMesh {
public:
    /// `triangles` index `vertices`, which are welded. They may face either way.
    SolidMesh(std::span<const DVec3> vertices, std::span<const glm::uvec3> triangles,
              const Progress& progress = {});

    /// Of its vertices, as they were given. The tree lies about the middle.
    const Bounds& bounds() const { return bounds_; }
    std::span<const Corners> triangles() const { return triangles_; }
    /// In the file's order and facing, about the middle.
    std::vector<Corners> triangles_as_given() const;

    /// Whether `triangles()` have matter behind them; if not, only parity tells the inside.
    bool faces_outwards() const { return oriented_; }
    /// False only if no part of the surface is buried in the solid.
    bool crosses_itself() const { return crosses_itself_; }

    /// It has many triangles, and is no foil: what lies in it is best asked point by point.
    bool is_bulky() const { return clearances_.is_bulky; }

    /// The first call for a GPU copies the tree there.
    TriangleTree tree(Device device = {}) const;

private:
    void sort_into_hierarchy(const Progress& progress);
    bool a_triangle_is_pierced(const Progress& progress) const;

    Bounds bounds_;
    std::vector<Corners> triangles_;
    std::vector<HierarchyNode> nodes_;
    Clearances clearances_;
    bool oriented_ = false;
    bool crosses_itself_ = true;
    std::vector<Vec3> vertices_;
    std::vector<glm::uvec3> given_;

    struct Copy {
        Buffer<HierarchyNode> nodes;
        Buffer<Corners> triangles;
        Buffer<ClearanceGrid::Cell> cells;
        Buffer<ClearanceGrid::Sheet> sheets;
        Buffer<ClearanceGrid> grid;
    };
    mutable std::mutex copying_;
    mutable std::map<int, Copy> copies_; ///< by GPU
};

/// Gives a mesh shape its surface, and so its `center_mm` and `size_mm`.
void attach(Shape& shape, std::shared_ptr<const SolidMesh> surface);

} // namespace kerma
