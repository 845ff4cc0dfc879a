#include "compute/pet/event_buffers.h"

#include "compute/core/launch.h"
#include "compute/core/sampling.h"

namespace kerma::pet {
namespace {

struct FindTime {
    const CrystalEvent* events;
    int count; ///< sorted events are fewer than 2³¹
    Picoseconds time_ps;
    std::size_t* found;

    KERMA_HD void operator()(std::uint64_t /*only*/) const {
        *found = first_above(time_ps - 1, count + 1, [this](int i) { return events[i].time_ps; });
    }
};

} // namespace

std::size_t count_before(const Buffer<CrystalEvent>& events, Picoseconds time_ps) {
    Buffer<std::size_t> found(events.device(), 1);
    launch(events.device(), 1,
           FindTime{events.data(), static_cast<int>(events.size()), time_ps, found.data()});
    return found.read(0);
}

Buffer<CrystalEvent> joined(const Buffer<CrystalEvent>& first, const Buffer<CrystalEvent>& second) {
    const Device device = second.device();
    Buffer<CrystalEvent> both(device, first.size() + second.size());
    copy_on_device(device, both.data(), first.data(), first.size() * sizeof(CrystalEvent));
    copy_on_device(device, both.data() + first.size(), second.data(),
                   second.size() * sizeof(CrystalEvent));
    return both;
}

} // namespace kerma::pet
