#include "compute/neutron/mixture.h"

#include "compute/neutron/continuous.h"

#include <algorithm>
#include <span>
#include <utility>

namespace kerma::neutron {
namespace {

constexpr std::size_t most_points = 4096;

/// Cross sections can jump where a grid repeats an energy, and where a thermal table ends.
std::vector<float> union_grid(const std::vector<Constituent>& constituents) {
    std::vector<float> energies;
    float top = HUGE_VALF;
    const auto add = [&energies](Pool pool, Slice<float> grid) {
        const std::span points(pool(grid), std::min<std::size_t>(grid.count, most_points));
        for (std::size_t i = 0; i < points.size(); ++i) {
            const bool repeats = i > 0 && points[i] == points[i - 1];
            energies.push_back(repeats ? std::nextafter(points[i], 0.0F) : points[i]);
        }
        return points.empty() ? 0 : points.back();
    };
    for (const auto& [nuclide, thermal, atoms] : constituents) {
        top = std::min(top, add(nuclide->pool(), nuclide->table.energies));
        if (nuclide->table.unresolved.band_count > 0) {
            top = std::min(top, nuclide->table.unresolved.low);
        }
        if (thermal) {
            const ThermalTable& table = thermal->table;
            if (table.bragg_edges.count > 0 ||
                std::cmp_greater(table.inelastic.x.count, most_points)) {
                return {};
            }
            add(thermal->pool(), table.inelastic.x);
            add(thermal->pool(), table.incoherent.x);
            energies.push_back(std::nextafter(table.top, 0.0F));
        }
    }
    std::erase_if(energies, [top](float energy) { return energy > top; });
    std::ranges::sort(energies);
    energies.erase(std::ranges::unique(energies).begin(), energies.end());
    energies.resize(energies.size() < 2 ? 0 : std::min(energies.size(), most_points));
    return energies;
}

} // namespace

Mixture mix(const std::vector<Constituent>& constituents) {
    if (constituents.size() < 2) {
        return {};
    }
    std::vector<TableView<NuclideTable>> nuclides;
    std::vector<TableView<ThermalTable>> thermals;
    std::vector<Component> components;
    for (const auto& [nuclide, thermal, atoms] : constituents) {
        const auto index = static_cast<int>(components.size());
        nuclides.push_back({nuclide->table, nuclide->pool()});
        thermals.push_back(thermal ? TableView<ThermalTable>{thermal->table, thermal->pool()}
                                   : TableView<ThermalTable>{});
        components.push_back({index, index, thermal ? thermal->table.top : 0,
                              static_cast<float>(atoms / mm_per_cm)});
    }
    const std::array first{0, static_cast<int>(components.size())};
    const Continuous alone{nuclides.data(), thermals.data(), components.data(), first.data()};
    Mixture mixture{union_grid(constituents)};
    for (const float energy : mixture.energies) {
        mixture.rates.push_back(alone.summed_rates(0, {.energy = energy}));
    }
    if (!mixture.energies.empty()) {
        mixture.index = index_of_grid(mixture.energies);
    }
    return mixture;
}

} // namespace kerma::neutron
