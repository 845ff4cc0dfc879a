#include "compute/core/threads.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace kerma {

int thread_count() {
    const auto limit =
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return std::min(static_cast<int>(limit), tbb::this_task_arena::max_concurrency());
}

int thread_index() {
    return std::max(0, tbb::this_task_arena::current_thread_index());
}

ThreadLimit::ThreadLimit(int threads)
    : control_(std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                                     threads)) {}

void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, count),
                      [&work](const Range& range) { work(range.begin(), range.end()); });
}

} // namespace kerma
