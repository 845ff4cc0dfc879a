// Progress through work that has several stages, or runs on all cores.
#pragma once

#include "compute/core/progress.h"
#include "compute/core/threads.h"

#include <algorithm>

namespace kerma {

/// For a stage that takes the whole from one fraction to another. `whole` must outlive it.
inline Progress part_of(const Progress& whole, double from, double to) {
    return {whole.stop,
            [&whole, from, to](double done) { whole.report(from + (to - from) * done); }};
}

/// As parallel_for, in rounds between which the calling thread reports. Throws Cancelled.
template <class Work>
void parallel_with_progress(std::size_t count, const Progress& progress, const Work& work) {
    const std::size_t round = std::max(count / 100, std::size_t{4} * thread_count());
    for (std::size_t first = 0; first < count; first += round) {
        progress.report(static_cast<double>(first) / static_cast<double>(count));
        parallel_for(std::min(round, count - first), [&](std::size_t i) { work(first + i); });
    }
}

} // namespace kerma
