// A hierarchy of boxes round a mesh's triangles, quick to build on either back end.
#pragma once

#include "compute/mesh/device_mesh.h"
#include "compute/mesh/triangle_math.h"

#include <array>

namespace kerma::mesh {

/// In the tree's own coordinates, in which the mesh's diagonal is 1.
struct TreeBox {
    Vec3 low, high;

    KERMA_HD float squared_distance(const TreeBox& other) const {
        const Vec3 gap = glm::max(glm::max(low - other.high, other.low - high), Vec3{0});
        return glm::dot(gap, gap);
    }
};

struct BoxNode {
    static constexpr std::uint32_t leaf = 1U << 31;

    std::array<TreeBox, 2> boxes;
    std::array<std::uint32_t, 2> children; ///< a node, or `leaf` plus a triangle
};

struct TreeView {
    FacetView facets;
    DVec3 origin;
    double scale;
    const BoxNode* nodes = nullptr;
    std::uint32_t root = 0;

    /// Widened by more than single precision rounds away.
    KERMA_HD TreeBox box_round(const DVec3& low, const DVec3& high) const {
        const Vec3 from = (low - origin) * scale;
        const Vec3 to = (high - origin) * scale;
        const Vec3 margin = 1e-6F * (glm::abs(from) + glm::abs(to));
        return {from - margin, to + margin};
    }

    KERMA_HD TreeBox box_round(const Facet& facet) const {
        return box_round(glm::min(facet.a, glm::min(facet.b, facet.c)),
                         glm::max(facet.a, glm::max(facet.b, facet.c)));
    }

    /// Calls `visit(triangle)` for those within reach of a box, nearer ones first. It returns the
    /// reach from then on, squared and in the tree's coordinates.
    template <class Visit>
    KERMA_HD void search(const TreeBox& box, float reach, const Visit& visit) const {
        struct Waiting {
            std::uint32_t child;
            float distance;
        };
        std::array<Waiting, 64> stack; // a level for each bit of a key
        int depth = 0;
        for (Waiting at{root, 0};;) {
            if (at.distance <= reach && at.child < BoxNode::leaf) {
                const BoxNode& node = nodes[at.child];
                const Waiting left{node.children[0], node.boxes[0].squared_distance(box)};
                const Waiting right{node.children[1], node.boxes[1].squared_distance(box)};
                const bool left_first = left.distance <= right.distance;
                at = left_first ? left : right;
                stack[depth] = left_first ? right : left;
                depth += stack[depth].distance <= reach ? 1 : 0;
                continue;
            }
            if (at.distance <= reach) {
                reach = visit(at.child - BoxNode::leaf);
            }
            if (depth == 0) {
                return;
            }
            at = stack[--depth];
        }
    }

    KERMA_HD double distance_to(const DVec3& point) const {
        double nearest = std::numeric_limits<double>::infinity();
        search(box_round(point, point), std::numeric_limits<float>::max(), [&](std::uint32_t t) {
            nearest = glm::min(nearest, squared_distance(point, facets[t]));
            return static_cast<float>(nearest * scale * scale);
        });
        return std::sqrt(nearest);
    }
};

class BoxTree {
public:
    /// The mesh has a triangle or more, and outlives the tree.
    explicit BoxTree(const DeviceMesh& mesh);

    const TreeView& view() const { return view_; }

private:
    Buffer<BoxNode> nodes_;
    TreeView view_{};
};

} // namespace kerma::mesh
