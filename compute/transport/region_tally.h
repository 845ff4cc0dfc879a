#pragma once

#include "compute/model/dose_result.h"
#include "compute/scoring/region_set.h"
#include "compute/transport/region_scorer.h"
#include "compute/transport/transport_setup.h"

namespace kerma::transport {

/// The scores of a problem's regions, and what they mean.
class RegionTally {
public:
    RegionTally() = default;
    /// Measures the regions' masses.
    RegionTally(const std::vector<Region>& regions, Device device, const Matter& matter,
                const Progress& progress);

    /// Empties it, for photons of up to this energy.
    void reset(const TransportSetup& setup, double highest_kev, bool to_water);

    bool is_plain(const Matter& matter) const { return shapes_.is_plain(matter); }
    RegionScorer scorer();
    Tally& tally() { return tally_; }
    Tally& ambient_tally() { return ambient_; }
    const Tally& tally() const { return tally_; }
    const Tally& ambient_tally() const { return ambient_; }
    /// To gather the keV of all bins in a row, from `first` on.
    std::vector<TallyTerm> deposit_terms(std::uint32_t first) const;
    /// The same for H*(10) times the volume, in units of so many Sv mm³.
    std::vector<TallyTerm> ambient_terms(std::uint32_t first, double unit) const;
    void close_block(std::uint64_t histories);
    std::vector<RegionDose> results() const;

private:
    Fluence fluence(std::span<const Figure> channels, const Figure& ambient, double per_mm2) const;

    std::vector<std::string> names_;
    std::vector<ScoredRegion> regions_;
    RegionSet shapes_;
    Buffer<ScoredRegion> on_device_;
    Tally tally_, ambient_;
    Buffer<float> ambient_doses_;
    double highest_sv_mm2_ = 0;
    double largest_weight_ = 1;
    RegionScorer scales_;
};

} // namespace kerma::transport
