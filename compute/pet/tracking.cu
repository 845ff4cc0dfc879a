#define KERMA_KERNELS_WITHOUT_MESHES
#include "compute/pet/tracking.h"

#include "compute/pet/tracking_kernel.h"

namespace kerma::pet {
namespace {

/// Adds the decay's time to the time of flight.
struct Stamp {
    CrystalEvent* events;
    DecaySlices slices;
    const PhaseSpaceRecord* records;
    std::uint64_t seed;

    KERMA_HD void operator()(std::uint64_t i) const {
        CrystalEvent& event = events[i];
        if (records == nullptr) {
            const std::uint32_t draw = (event.flags & late_flag) != 0 ? 1 : 0;
            event.time_ps +=
                slices.of(event.decay).time_ps(draw_bits(seed, Stream::time, event.decay, draw));
            return;
        }
        const PhaseSpaceRecord& record = records[event.decay];
        const auto sibling = static_cast<std::uint8_t>(event.decay - record.first_of_decay);
        event.time_ps += record.time_ps;
        event.decay = record.first_of_decay;
        event.photon += sibling;
        event.ordinal += sibling << 8;
    }
};

} // namespace

Tracker::Tracker(const Apparatus& apparatus, bool keeps_hits)
    : apparatus_(apparatus), keeps_hits_(keeps_hits) {}

void Tracker::track(const DecayBatch& batch) {
    const Device device = apparatus_.device();
    const Buffer<DecaySlice> slice_list(device, batch.slices);
    const DecaySlices slices{slice_list.data(), static_cast<int>(slice_list.size())};
    const auto decays = static_cast<double>(batch.count);
    do {
        Buffer<std::uint32_t> counts(device, 2);
        const auto appender = [&](EventPile& pile, double per_decay, std::uint32_t* count) {
            if (const double wanted = 1.02 * per_decay * decays + 4096;
                wanted > static_cast<double>(pile.events.size())) {
                pile.events = {};
                pile.events = {device, static_cast<std::size_t>(1.1 * wanted)};
            }
            return Appender{pile.events.data(), static_cast<std::uint32_t>(pile.events.size()),
                            count};
        };
        const Appender pulses = appender(pulses_, pulses_per_decay_, counts.data());
        const Appender hits =
            keeps_hits_ ? appender(hits_, hits_per_decay_, counts.data() + 1) : Appender{};
        const TrackingJob job{apparatus_, batch, slices, pulses, hits};
        if (apparatus_.has_meshes()) {
            launch_tracking_with_meshes(job);
        } else if (apparatus_.gantry().ring) {
            launch_tracking<true, false>(job);
        } else {
            launch_tracking<false, false>(job);
        }
        const std::vector<std::uint32_t> found = counts.to_host();
        pulses_.count = found[0];
        hits_.count = found[1];
        pulses_per_decay_ = found[0] / (decays + 1);
        hits_per_decay_ = found[1] / (decays + 1);
    } while (pulses_.count > pulses_.events.size() || hits_.count > hits_.events.size());

    const Emission& emission = apparatus_.emission().view();
    for (EventPile* pile : {&pulses_, &hits_}) {
        launch(device, pile->count,
               Stamp{pile->events.data(), slices, emission.records, emission.seed});
    }
}

} // namespace kerma::pet
