#pragma once

#include "compute/core/team.h"
#include "compute/pet/tracking.h"

namespace kerma::pet {

/// Tracks a batch on a team, and brings its events to the leader. Their order does not matter,
/// since the digitizer and the list of hits sort them.
class SharedTracking final : public SharedWork {
public:
    SharedTracking(const Apparatus& apparatus, bool keeps_hits, Team team);

    /// Replaces the events by those of a batch.
    void track(DecayBatch batch);

    EventPile& pulses() { return tracker_->pulses(); }
    std::vector<CrystalEvent> hits_by_decay() const;

private:
    Device device() const override { return apparatus_.device(); }
    void advance(std::uint64_t first, std::uint64_t count) override;
    void write_order(Share share, Archive& order) override;
    void read_order(Share share, Archive& order) override;
    void write_reply(Share share, Archive& reply) override;
    void read_reply(Share share, Archive& reply) override;

    const Apparatus& apparatus_;
    bool keeps_hits_;
    Team team_;
    std::optional<Tracker> tracker_;
    DecayBatch batch_;
    std::vector<CrystalEvent> followers_hits_;
};

} // namespace kerma::pet
