#include "compute/photon/majorants.h"

#include "compute/core/threads.h"

#include <algorithm>

namespace kerma::photon {
namespace {

/// Smaller cells cost more steps, and larger ones more virtual collisions.
constexpr double cell_mm = 24;

/// At [a * count + b], the most by which material a outdoes b at any energy.
std::vector<float> largest_ratios(const CrossSections& xs, std::size_t count) {
    std::vector<float> ratios(count * count);
    parallel_for(ratios.size(), [&](std::size_t pair) {
        const Ramp* const a = xs.totals + pair / count * xs.nodes;
        const Ramp* const b = xs.totals + pair % count * xs.nodes;
        for (int node = 0; node < xs.nodes && b[node].value > 0; ++node) {
            ratios[pair] = std::max(ratios[pair], a[node].value / b[node].value);
        }
    });
    return ratios;
}

/// Finds the highest density of each material in a box of voxels. True if they are all alike.
bool find_densest(const Phantom& phantom, const IVec3& low, const IVec3& high,
                  std::vector<float>& densities) {
    std::ranges::fill(densities, 0);
    const Medium& first = phantom.medium(low);
    bool alike = true;
    for (int k = low.z; k < high.z; ++k) {
        for (int j = low.y; j < high.y; ++j) {
            for (int i = low.x; i < high.x; ++i) {
                const Medium& medium = phantom.medium({i, j, k});
                float& densest = densities[medium.material];
                densest = std::max(densest, medium.density_g_cm3);
                alike = alike && medium == first;
            }
        }
    }
    return alike;
}

/// The material that attenuates most at a diagnostic energy, made dense enough to cover the rest.
Medium covering_medium(const std::vector<float>& densities, const std::vector<float>& ratios,
                       const CrossSections& xs) {
    const TablePoint diagnostic = xs.locate(50);
    const auto count = static_cast<int>(densities.size());
    const auto attenuation = [&](int m) { return densities[m] * xs.total(m, diagnostic); };
    Medium cover;
    for (int m = 1; m < count; ++m) {
        cover.material = attenuation(m) > attenuation(cover.material) ? m : cover.material;
    }
    for (int m = 0; m < count; ++m) {
        cover.density_g_cm3 =
            std::max(cover.density_g_cm3, densities[m] * ratios[m * count + cover.material]);
    }
    return cover;
}

} // namespace

Majorants find_majorants(const Phantom& phantom, const CrossSections& xs) {
    const Grid& grid = phantom.grid;
    const IVec3 span(glm::clamp(glm::round(cell_mm / grid.spacing_mm), 1.0, 64.0));
    Majorants majorants{{1.0F / Vec3(span), (grid.size + span - 1) / span}};
    majorants.cells.resize(product(majorants.layout.count + 2));

    const std::vector<float> ratios = largest_ratios(xs, phantom.materials.size());
    const Grid coarse{majorants.layout.count};
    parallel_ranges(coarse.voxel_count(), [&](std::size_t begin, std::size_t end) {
        std::vector<float> densities(phantom.materials.size());
        for (std::size_t i = begin; i < end; ++i) {
            const IVec3 cell = coarse.voxel(i);
            const bool alike = find_densest(phantom, cell * span,
                                            glm::min((cell + 1) * span, grid.size), densities);
            const Medium cover =
                alike ? phantom.medium(cell * span) : covering_medium(densities, ratios, xs);
            majorants.cells[majorants.layout.offset(cell)] = {
                static_cast<std::uint16_t>(cover.material), alike, cover.density_g_cm3};
        }
    });
    return majorants;
}

} // namespace kerma::photon
