// Triangles are sorted along a Morton curve, and the radix tree over them is built from the leaves
// up in one pass (Apetrei, CGVC 2014, doi:10.2312/cgvc.20141206).
#include "compute/mesh/box_tree.h"

#include "compute/core/launch.h"
#include "compute/core/sort.h"
#include "compute/mesh/indices.h"

namespace kerma::mesh {
namespace {

constexpr int bits_per_axis = 10;

struct WriteKey {
    TreeView tree;
    std::uint64_t* keys; ///< the place on the curve, then the triangle

    /// Puts two zeros between each bit and the next.
    KERMA_HD static std::uint64_t spread(std::uint32_t bits) {
        bits = (bits | bits << 16) & 0x030000FF;
        bits = (bits | bits << 8) & 0x0300F00F;
        bits = (bits | bits << 4) & 0x030C30C3;
        return (bits | bits << 2) & 0x09249249;
    }

    KERMA_HD void operator()(std::uint64_t t) const {
        constexpr float cells = 1 << bits_per_axis;
        const TreeBox box = tree.box_round(tree.facets[t]);
        const glm::uvec3 cell =
            glm::clamp((box.low + box.high + 1.0F) * (cells / 2), 0.0F, cells - 1);
        keys[t] = (spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2) << 32 | t;
    }
};

/// Node i splits between the keys i and i + 1. The second thread to reach a node goes on from it.
struct Climb {
    TreeView tree;
    const std::uint64_t* keys;
    std::uint32_t last;
    BoxNode* nodes;
    std::uint32_t* far_ends; ///< of the first child to arrive, plus 1; then the root

    /// Reads what another thread wrote before it reached the node.
    KERMA_HD static Vec3 fresh(const Vec3& shared) {
        const volatile Vec3& v = shared;
        return {float{v.x}, float{v.y}, float{v.z}};
    }

    KERMA_HD static void fence() {
#ifdef __CUDA_ARCH__
        __threadfence(); // on the CPU the swap itself is one
#endif
    }

    KERMA_HD void operator()(std::uint64_t leaf) const {
        const auto triangle = static_cast<std::uint32_t>(keys[leaf]);
        TreeBox box = tree.box_round(tree.facets[triangle]);
        std::uint32_t child = BoxNode::leaf + triangle;
        auto low = static_cast<std::uint32_t>(leaf);
        std::uint32_t high = low;
        while (low > 0 || high < last) {
            const bool is_left = low == 0 || (high < last && (keys[high] ^ keys[high + 1]) <
                                                                 (keys[low - 1] ^ keys[low]));
            const std::uint32_t parent = is_left ? high : low - 1;
            BoxNode& node = nodes[parent];
            node.boxes[is_left ? 0 : 1] = box;
            node.children[is_left ? 0 : 1] = child;
            fence();
            const std::uint32_t other =
                compare_and_swap(far_ends[parent], 0, (is_left ? low : high) + 1);
            if (other == 0) {
                return;
            }
            fence();
            (is_left ? high : low) = other - 1;
            const TreeBox& sibling = node.boxes[is_left ? 1 : 0];
            box = {glm::min(box.low, fresh(sibling.low)), glm::max(box.high, fresh(sibling.high))};
            child = parent;
        }
        far_ends[last] = child;
    }
};

} // namespace

BoxTree::BoxTree(const DeviceMesh& mesh) : nodes_(mesh.device(), mesh.triangles.size() - 1) {
    const Device device = mesh.device();
    const std::size_t count = mesh.triangles.size();
    const Bounds bounds = bounds_of(mesh);
    const double diagonal = glm::length(bounds.size());
    view_ = {{mesh.vertices.data(), mesh.triangles.data()},
             bounds.center(),
             diagonal > 0 ? 1 / diagonal : 1,
             nodes_.data()};
    Buffer<std::uint64_t> keys(device, count);
    launch(device, count, WriteKey{view_, keys.data()});
    sort_keys(keys, 32 + 3 * bits_per_axis);
    Buffer<std::uint32_t> far_ends(device, count);
    launch(device, count,
           Climb{view_, keys.data(), static_cast<std::uint32_t>(count - 1), nodes_.data(),
                 far_ends.data()});
    view_.root = far_ends.read(count - 1);
}

} // namespace kerma::mesh
