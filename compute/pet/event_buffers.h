// Cutting and joining lists of events that are in order of time, on their own device.
#pragma once

#include "compute/core/buffer.h"
#include "compute/model/pet/events.h"

namespace kerma::pet {

/// Later than any event.
inline constexpr Picoseconds end_of_time_ps = Picoseconds{1} << 62;

std::size_t count_before(const Buffer<CrystalEvent>& events, Picoseconds time_ps);

/// A copy of the events from `first` on.
template <class Event>
Buffer<Event> tail(const Buffer<Event>& events, std::size_t first) {
    return events.part(first, events.size() - first);
}

Buffer<CrystalEvent> joined(const Buffer<CrystalEvent>& first, const Buffer<CrystalEvent>& second);

} // namespace kerma::pet
