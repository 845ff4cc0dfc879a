#include "compute/scoring/region_set.h"

#include "compute/geometry/hierarchy_builder.h"
#include "compute/geometry/matter.h"
#include "compute/scene/scene.h"

#include <algorithm>

namespace kerma {

RegionSet::RegionSet(Device device, std::span<const Region> regions, const Matter* matter,
                     const Progress& progress) {
    std::vector<Solid> solids;
    std::vector<BinnedSolid> uploaded;
    for (const Region& region : regions) {
        const Solid& solid = solids.emplace_back(make_solid(region.shape));
        shapes_.push_back({solid, static_cast<int>(region.bins)});
        uploaded.push_back({on_device(solid, device), shapes_.back().bins});
    }
    contents_ = bin_contents(matter, shapes_, progress);
    uploaded_ = {device, uploaded};
    nodes_ = {device, hierarchy_of(solids)};
    view_ = {uploaded_.data(),
             static_cast<int>(uploaded_.size()),
             {nodes_.data(), static_cast<std::int32_t>(nodes_.size())}};
}

bool RegionSet::is_plain(const Matter& matter) const {
    return nodes_.size() == 0 && std::ranges::all_of(shapes_, [&matter](const BinnedSolid& shape) {
               return shape.solid.is_plain() &&
                      lesser(shape.edge(1) - shape.edge(0), 2 * smallest(shape.solid.half)) >=
                          matter.least_plain_mm;
           });
}

} // namespace kerma
