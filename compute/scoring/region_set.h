#pragma once

#include "compute/geometry/mass.h"
#include "compute/scoring/regions.h"

namespace kerma {

struct Region;

/// A scene's regions on a device, and what their bins hold.
class RegionSet {
public:
    RegionSet() = default;
    /// With no matter, the bins get volumes but no masses. Throws Cancelled.
    RegionSet(Device device, std::span<const Region> regions, const Matter* matter,
              const Progress& progress);

    const Regions& view() const { return view_; }
    const BinnedSolid& shape(std::size_t region) const { return shapes_[region]; }
    std::span<const BinContent> contents(std::size_t region) const { return contents_[region]; }
    /// Whether the kernels for KERMA_PLAIN_GEOMETRY can score them, in that matter.
    bool is_plain(const Matter& matter) const;

private:
    std::vector<BinnedSolid> shapes_;
    std::vector<std::vector<BinContent>> contents_;
    Buffer<BinnedSolid> uploaded_;
    Buffer<HierarchyNode> nodes_;
    Regions view_;
};

} // namespace kerma
