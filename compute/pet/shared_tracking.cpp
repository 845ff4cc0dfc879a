#include "compute/pet/shared_tracking.h"

#include "compute/core/archive.h"

#include <algorithm>

namespace kerma::pet {
namespace {

std::vector<CrystalEvent> on_host(const EventPile& pile) {
    std::vector<CrystalEvent> events(pile.count);
    copy_memory(pile.events.device(), events.data(), pile.events.data(),
                pile.count * sizeof(CrystalEvent));
    return events;
}

} // namespace

SharedTracking::SharedTracking(const Apparatus& apparatus, bool keeps_hits, Team team)
    : apparatus_(apparatus), keeps_hits_(keeps_hits), team_(std::move(team)),
      tracker_(std::in_place, apparatus, keeps_hits) {}

void SharedTracking::track(DecayBatch batch) {
    batch_ = std::move(batch);
    followers_hits_.clear();
    team_.advance(*this, {batch_.first, batch_.count}, device().least_histories());
}

std::vector<CrystalEvent> SharedTracking::hits_by_decay() const {
    std::vector<CrystalEvent> hits = on_host(tracker_->hits());
    hits.insert(hits.end(), followers_hits_.begin(), followers_hits_.end());
    std::ranges::sort(hits, {},
                      [](const CrystalEvent& hit) { return std::pair{hit.decay, hit.ordinal}; });
    return hits;
}

void SharedTracking::advance(std::uint64_t first, std::uint64_t count) {
    batch_.first = first;
    batch_.count = count;
    tracker_->track(batch_);
}

void SharedTracking::write_order(Share /*share*/, Archive& order) {
    order(batch_.slices, keeps_hits_);
}

void SharedTracking::read_order(Share /*share*/, Archive& order) {
    const bool kept_hits = keeps_hits_;
    order(batch_.slices, keeps_hits_);
    if (keeps_hits_ != kept_hits) {
        tracker_.emplace(apparatus_, keeps_hits_);
    }
}

void SharedTracking::write_reply(Share /*share*/, Archive& reply) {
    std::vector<CrystalEvent> hits = on_host(tracker_->hits());
    reply(hits, pulses().count);
    reply.in_place(device(), pulses().events.data(), pulses().count);
}

void SharedTracking::read_reply(Share /*share*/, Archive& reply) {
    std::vector<CrystalEvent> hits;
    std::size_t more = 0;
    reply(hits, more);
    followers_hits_.insert(followers_hits_.end(), hits.begin(), hits.end());

    EventPile& pile = pulses();
    if (pile.count + more > pile.events.size()) {
        Buffer<CrystalEvent> larger(device(), (pile.count + more) * 3 / 2);
        copy_memory(device(), larger.data(), pile.events.data(), pile.count * sizeof(CrystalEvent));
        pile.events = std::move(larger);
    }
    reply.in_place(device(), pile.events.data() + pile.count, more);
    pile.count += more;
}

} // namespace kerma::pet
