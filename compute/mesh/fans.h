// The triangles round each vertex.
#pragma once

#include "compute/core/buffer.h"
#include "compute/mesh/indices.h"
#include "compute/model/mesh.h"

namespace kerma::mesh {

/// A triangle as one of its vertices sees it: the other two, anticlockwise.
struct Corner {
    std::uint32_t next;
    std::uint32_t previous;
    std::uint32_t triangle;
};

struct Fan {
    const Corner* corners;
    std::uint32_t size;

    KERMA_HD const Corner* begin() const { return corners; }
    KERMA_HD const Corner* end() const { return corners + size; }

    /// The corners whose `next` is this vertex, in a fan that is sorted.
    KERMA_HD Fan towards(std::uint32_t vertex) const {
        const std::uint32_t first =
            count_before(size, [&](std::uint32_t i) { return corners[i].next < vertex; });
        std::uint32_t last = first;
        while (last < size && corners[last].next == vertex) {
            ++last;
        }
        return {corners + first, last - first};
    }
};

struct FanView {
    const std::uint32_t* starts;
    const Corner* corners;

    KERMA_HD Fan operator[](std::uint64_t vertex) const {
        return {corners + starts[vertex], starts[vertex + 1] - starts[vertex]};
    }
};

struct Fans {
    Buffer<std::uint32_t> starts; ///< one more than there are vertices
    Buffer<Corner> corners;

    FanView view() const { return {starts.data(), corners.data()}; }
};

/// Each fan is sorted by `next`. The fan of the vertex `omitted` is left empty.
Fans make_fans(const Buffer<Triangle>& triangles, std::size_t vertex_count,
               std::uint32_t omitted = no_index);

} // namespace kerma::mesh
