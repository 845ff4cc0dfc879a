#pragma once

#include "compute/core/buffer.h"
#include "compute/geometry/triangle_tree.h"
#include "compute/model/shape.h"

#include <map>
#include <mutex>

namespace kerma {

/// A closed mesh as the surface of a solid. It never changes.
class SolidMesh {
public:
    /// `triangles` index `vertices`, which are welded.
    SolidMesh(std::span<const DVec3> vertices, std::span<const glm::uvec3> triangles);

    /// Of its vertices, as they were given. The tree lies about the middle.
    const Bounds& bounds() const { return bounds_; }
    std::span<const Corners> triangles() const { return triangles_; }

    /// The first call for a GPU copies the tree there.
    TriangleTree tree(Device device = {}) const;

    /// Whether the plane of a triangle that is near a point passes within `reach` of it.
    bool may_be_near(const Vec3& point, float reach) const;

private:
    void add_nodes(std::size_t begin, std::size_t end, float margin);

    Bounds bounds_;
    std::vector<Corners> triangles_;
    std::vector<TreeNode> nodes_;
    bool oriented_;

    mutable std::mutex copying_;
    mutable std::map<int, std::pair<Buffer<TreeNode>, Buffer<Corners>>> copies_; ///< by GPU
};

/// Gives a mesh shape its surface, and so its `center_mm` and `size_mm`.
void attach(Shape& shape, std::shared_ptr<const SolidMesh> surface);

} // namespace kerma
