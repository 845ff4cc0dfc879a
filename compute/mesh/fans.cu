#include "compute/mesh/fans.h"

#include "compute/core/launch.h"
#include "compute/core/scan.h"

namespace kerma::mesh {
namespace {

struct CountCorners {
    const Triangle* triangles;
    std::uint32_t omitted;
    std::uint32_t* counts;
    Triangle* places; ///< of a triangle's corners in their fans

    KERMA_HD void operator()(std::uint64_t t) const {
        KERMA_UNROLL
        for (int k = 0; k < 3; ++k) {
            if (const std::uint32_t vertex = triangles[t][k]; vertex != omitted) {
                places[t][k] = atomic_increment(counts[vertex]);
            }
        }
    }
};

struct PlaceCorners {
    const Triangle* triangles;
    std::uint32_t omitted;
    const std::uint32_t* starts;
    const Triangle* places;
    Corner* corners;

    KERMA_HD void operator()(std::uint64_t t) const {
        const Triangle triangle = triangles[t];
        KERMA_UNROLL
        for (int k = 0; k < 3; ++k) {
            if (triangle[k] != omitted) {
                corners[starts[triangle[k]] + places[t][k]] = {
                    triangle[(k + 1) % 3], triangle[(k + 2) % 3], static_cast<std::uint32_t>(t)};
            }
        }
    }
};

/// Shell's sort: insertion for the usual six corners, and quick enough for the tip of a cone.
struct SortFan {
    const std::uint32_t* starts;
    Corner* corners;

    KERMA_HD static std::uint64_t key(const Corner& corner) {
        return std::uint64_t{corner.next} << 32 | corner.triangle;
    }

    KERMA_HD void operator()(std::uint64_t v) const {
        Corner* const fan = corners + starts[v];
        const std::uint32_t size = starts[v + 1] - starts[v];
        std::uint32_t gap = 1;
        while (gap < size / 9) {
            gap = 3 * gap + 1;
        }
        for (; gap > 0; gap /= 3) {
            for (std::uint32_t i = gap; i < size; ++i) {
                const Corner moved = fan[i];
                std::uint32_t j = i;
                for (; j >= gap && key(fan[j - gap]) > key(moved); j -= gap) {
                    fan[j] = fan[j - gap];
                }
                fan[j] = moved;
            }
        }
    }
};

} // namespace

Fans make_fans(const Buffer<Triangle>& triangles, std::size_t vertex_count, std::uint32_t omitted) {
    const Device device = triangles.device();
    Fans fans{{device, vertex_count + 1}, {device, 3 * triangles.size()}};
    Buffer<Triangle> places(device, triangles.size());
    launch(device, triangles.size(),
           CountCorners{triangles.data(), omitted, fans.starts.data(), places.data()});
    exclusive_scan(device, fans.starts.data(), fans.starts.size());
    launch(device, triangles.size(),
           PlaceCorners{triangles.data(), omitted, fans.starts.data(), places.data(),
                        fans.corners.data()});
    launch(device, vertex_count, SortFan{fans.starts.data(), fans.corners.data()});
    return fans;
}

} // namespace kerma::mesh
