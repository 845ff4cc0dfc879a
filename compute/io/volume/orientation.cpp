#include "compute/io/volume/orientation.h"
#include "compute/core/stages.h"
#include "compute/io/volume/numbers.h"

#include <algorithm>
#include <array>

namespace kerma {
namespace {

template <class Number>
void flip_values(std::vector<Number>& values, const IVec3& size, int axis,
                 const Progress& progress) {
    const std::ptrdiff_t length = size[axis];
    std::ptrdiff_t stride = 1;
    for (int faster = 0; faster < axis; ++faster) {
        stride *= size[faster];
    }
    // A block is a row, a slice or the volume, whose voxels, rows or slices change places.
    const std::ptrdiff_t blocks = std::ssize(values) / (length * stride);
    const auto swap = [&](std::ptrdiff_t number, std::ptrdiff_t i) {
        const auto block = values.begin() + number * length * stride;
        std::swap_ranges(block + i * stride, block + (i + 1) * stride,
                         block + (length - 1 - i) * stride);
    };
    if (stride == 1) {
        parallel_with_progress(blocks, progress, [&](std::ptrdiff_t row) {
            std::reverse(values.begin() + row * length, values.begin() + (row + 1) * length);
        });
    } else if (blocks == 1) {
        parallel_with_progress(length / 2, progress, [&swap](std::ptrdiff_t i) { swap(0, i); });
    } else {
        parallel_with_progress(blocks, progress, [&](std::ptrdiff_t number) {
            for (std::ptrdiff_t i = 0; i < length / 2; ++i) {
                swap(number, i);
            }
        });
    }
}

void flip(StoredVolume& volume, int axis, const Progress& progress) {
    Grid& grid = volume.grid;
    std::visit([&](auto& values) { flip_values(values, grid.size, axis, progress); },
               volume.values);
    grid.origin_mm += grid.axes[axis] * (grid.spacing_mm[axis] * (grid.size[axis] - 1));
    grid.axes[axis] *= -1;
}

} // namespace

void permute(StoredVolume& volume, const IVec3& columns, const Progress& progress) {
    const Grid old = volume.grid;
    Grid& grid = volume.grid;
    for (int axis = 0; axis < 3; ++axis) {
        grid.size[axis] = old.size[columns[axis]];
        grid.spacing_mm[axis] = old.spacing_mm[columns[axis]];
        grid.axes[axis] = old.axes[columns[axis]];
    }
    const auto reorder = [&]<class Number>(std::vector<Number>& stored) {
        auto values = blank_voxels<Number>(stored.size(), part_of(progress, 0, 0.3));
        parallel_with_progress(values.size() / grid.size.x, part_of(progress, 0.3, 1),
                               [&](std::size_t row) {
                                   const std::size_t start = row * grid.size.x;
                                   IVec3 from{0};
                                   from[columns.y] = grid.voxel(start).y;
                                   from[columns.z] = grid.voxel(start).z;
                                   for (int& i = from[columns.x]; i < grid.size.x; ++i) {
                                       values[start + i] = stored[old.offset(from)];
                                   }
                               });
        stored = std::move(values);
    };
    std::visit(reorder, volume.values);
}

IVec3 nearest_columns(const DMat3& axes) {
    constexpr std::array<IVec3, 6> orders{
        {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};
    return *std::ranges::max_element(orders, {}, [&axes](const IVec3& order) {
        return std::abs(axes[order.x].x) + std::abs(axes[order.y].y) + std::abs(axes[order.z].z);
    });
}

StoredVolume in_patient_order(StoredVolume volume, const Progress& progress) {
    DMat3& axes = volume.grid.axes;
    if (const IVec3 columns = nearest_columns(axes); columns != IVec3(0, 1, 2)) {
        permute(volume, columns, part_of(progress, 0, 0.4));
    }
    double skew = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (axes[axis][axis] < 0) {
            flip(volume, axis, part_of(progress, 0.4 + 0.2 * axis, 0.6 + 0.2 * axis));
        }
        skew = std::max(skew, glm::distance(axes[axis], DMat3{1}[axis]));
    }
    constexpr double rounding_radians = 1e-4; // 0.05 mm across a field of 500 mm
    if (skew < rounding_radians) {
        axes = DMat3{1};
    }
    return volume;
}

} // namespace kerma
