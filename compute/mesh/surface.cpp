#include "compute/mesh/surface.h"

#include "compute/analysis/rasterise.h"
#include "compute/core/stages.h"
#include "compute/mesh/marching_cubes.h"
#include "compute/mesh/smoothing.h"

#include <cmath>

namespace kerma {
namespace {

constexpr double most_smoothing_mm = 50;
constexpr double most_smoothing_voxels = 100;

void check(const SurfaceOptions& options, double finest_mm) {
    const double most = std::min(most_smoothing_mm, most_smoothing_voxels * finest_mm);
    if (std::isnan(options.smooth_mm) || options.smooth_mm < 0 || options.smooth_mm > most) {
        throw InputError("the smoothing is {:g} mm; it must be from 0 to {:g} mm",
                         options.smooth_mm, most);
    }
    for (int axis = 0; axis < 3 && options.crop; ++axis) {
        if (!(options.crop->low[axis] < options.crop->high[axis])) {
            throw InputError("the crop box goes from {:g} to {:g} mm along {}; give the lower end "
                             "first",
                             options.crop->low[axis], options.crop->high[axis], "xyz"[axis]);
        }
    }
}

/// A layer for each slab, and voxels of about 1 mm within it: finer for what is small, and coarser
/// for what would not fit. There is room round the structure for the smoothing.
Grid grid_round(const Structure& structure, double smooth_mm) {
    constexpr double most_voxels = 1 << 26;
    const DVec3 extent = structure.own_bounds.size();
    double thinnest = extent.z;
    for (const Slab& slab : structure.slabs) {
        thinnest = std::min(thinnest, slab.high_mm - slab.low_mm);
    }
    const double across = std::min({1.0, thinnest, std::max(extent.x, extent.y) / 32});
    DVec3 step{across, across, std::max(thinnest, extent.z / 2048)};
    step = glm::max(step, DVec3{smooth_mm / 16});
    const double margin_mm = 3 * smooth_mm;
    while (product((extent + 2 * margin_mm) / step + 4.0) > most_voxels) {
        step *= 1.25;
    }
    const DVec3 cells = glm::max(glm::round(extent / step), DVec3{1});
    const DVec3 spacing = glm::max(extent / cells, step / 2.0);
    return Grid::centered(IVec3(cells + 2.0 * glm::ceil(margin_mm / spacing) + 2.0), spacing,
                          structure.axes * structure.own_bounds.center(), structure.axes);
}

} // namespace

DeviceMesh iso_surface(const Grid& grid, const Buffer<float>& values, double level,
                       const SurfaceOptions& options, const Progress& progress) {
    KERMA_EXPECT(values.size() == grid.voxel_count());
    check(options, smallest(grid.spacing_mm));
    if (!std::isfinite(level)) {
        throw InputError("the level is {}; it must be a number", level);
    }
    if (options.smooth_mm == 0) {
        return mesh::march_cubes(grid, values, static_cast<float>(level), options, progress);
    }
    const Buffer<float> inside = mesh::smoothed_inside(
        grid, values, static_cast<float>(level), options.smooth_mm, part_of(progress, 0, 0.8));
    return mesh::march_cubes(grid, inside, 0.5F, options, part_of(progress, 0.8, 1));
}

DeviceMesh iso_surface(Device device, const Volume& volume, double level,
                       const SurfaceOptions& options, const Progress& progress) {
    return iso_surface(volume.grid, Buffer<float>(device, volume.values), level, options, progress);
}

DeviceMesh structure_surface(Device device, const Structure& structure,
                             const SurfaceOptions& options, const Progress& progress) {
    check(options, most_smoothing_mm);
    if (structure.volume_cm3 <= 0) {
        return to_device(device, {});
    }
    const Grid grid = grid_round(structure, options.smooth_mm);
    const Volume shares = volume_of(rasterise(structure, grid), grid);
    DeviceMesh surface = iso_surface(device, shares, 0.5, options, part_of(progress, 0.3, 1));
    if (surface.triangles.size() > 0) {
        surface.parts = {{structure.name, structure.colour, surface.triangles.size()}};
    }
    return surface;
}

} // namespace kerma
