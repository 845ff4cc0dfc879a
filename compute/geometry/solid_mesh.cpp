#include "compute/geometry/solid_mesh.h"

#include "compute/core/stages.h"
#include "compute/geometry/shell_surface.h"
#include "compute/geometry/shells.h"

#include <algorithm>
#include <utility>

namespace kerma {
namespace {

constexpr std::size_t leaf_size = 4;

} // namespace

SolidMesh::SolidMesh(std::span<const DVec3> vertices, std::span<const glm::uvec3> triangles,
                     const Progress& progress)
    : given_(triangles.begin(), triangles.end()) {
    for (const auto& triangle : triangles) {
        for (int i = 0; i < 3; ++i) {
            bounds_.include(vertices[triangle[i]]);
        }
    }
    vertices_.reserve(vertices.size());
    for (const DVec3& vertex : vertices) {
        vertices_.emplace_back(vertex - bounds_.center());
    }
    const OrientedShells shells = orient_shells(vertices_, triangles, part_of(progress, 0, 0.3));
    oriented_ = shells.face_outwards;
    triangles_ = corners_of(shells.triangles, vertices_);
    sort_into_hierarchy(part_of(progress, 0.3, 0.6));
    crosses_itself_ = shells.cross || a_triangle_is_pierced(part_of(progress, 0.6, 0.9));
    clearances_ = find_clearances(tree(), triangles_.size(), part_of(progress, 0.9, 1));
}

std::vector<Corners> SolidMesh::triangles_as_given() const {
    return corners_of(given_, vertices_);
}

void SolidMesh::sort_into_hierarchy(const Progress& progress) {
    // The margin is some twenty times the rounding of a box test.
    const float margin = 2e-6F * static_cast<float>(glm::length(bounds_.size()));
    std::vector<BoxedItem> boxes;
    boxes.reserve(triangles_.size());
    for (const auto& [a, b, c] : triangles_) {
        boxes.push_back({glm::min(a, glm::min(b, c)) - margin, glm::max(a, glm::max(b, c)) + margin,
                         static_cast<std::int32_t>(boxes.size()), a + b + c});
    }
    nodes_ = build_hierarchy(boxes, leaf_size, progress);
    const std::vector<Corners> unsorted = triangles_;
    std::ranges::transform(boxes, triangles_.begin(),
                           [&unsorted](const BoxedItem& box) { return unsorted[box.index]; });
}

/// Triangles that share a corner touch there, and are not compared.
bool SolidMesh::a_triangle_is_pierced(const Progress& progress) const {
    const Hierarchy hierarchy = tree().hierarchy;
    std::atomic<bool> found = false;
    parallel_with_progress(triangles_.size(), progress, [&](std::size_t index) {
        const Corners& own = triangles_[index];
        const BoxedItem box = box_round_triangle(own);
        hierarchy.walk([&](const HierarchyNode& node) { return !found && boxes_meet(node, box); },
                       [&](int item) {
                           const Corners& other = triangles_[item];
                           if (std::cmp_greater(item, index) &&
                               std::ranges::find_first_of(own, other) == own.end() &&
                               boxes_meet(box_round_triangle(other), box) && pierce(own, other)) {
                               found = true;
                           }
                       });
    });
    return found;
}

TriangleTree SolidMesh::tree(Device device) const {
    TriangleTree tree{{nodes_.data(), static_cast<std::int32_t>(nodes_.size())},
                      triangles_.data(),
                      this,
                      clearances_.cells.empty() ? nullptr : &clearances_.grid,
                      oriented_ ? -1 : 1};
    if (device.is_cuda()) {
        const std::scoped_lock lock(copying_);
        auto& [nodes, triangles, cells, sheets, grid] = copies_[device.ordinal];
        if (triangles.size() == 0) {
            nodes = {device, nodes_};
            cells = {device, clearances_.cells};
            ClearanceGrid copied = clearances_.grid;
            copied.cells = cells.data();
            sheets = {device, clearances_.sheets};
            copied.sheets = sheets.data();
            grid = {device, std::span(&copied, 1)};
            triangles = {device, triangles_};
        }
        tree.hierarchy.nodes = nodes.data();
        tree.triangles = triangles.data();
        tree.clearances = tree.clearances != nullptr ? grid.data() : nullptr;
    }
    return tree;
}

void attach(Shape& shape, std::shared_ptr<const SolidMesh> surface) {
    shape.center_mm = shape.translate_mm + shape.axes() * surface->bounds().center() * shape.scale;
    shape.size_mm = surface->bounds().size() * shape.scale;
    shape.surface = std::move(surface);
}

} // namespace kerma
