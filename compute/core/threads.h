// The CPU's thread pool.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace kerma {

int thread_count();

/// The calling thread's place in the pool, from 0.
int thread_index();

/// Holds the pool to so many threads for as long as it lives.
class ThreadLimit {
public:
    explicit ThreadLimit(int threads);

private:
    std::shared_ptr<void> control_;
};

/// Calls `work(begin, end)` on all cores, for ranges that together cover [0, count).
void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(i)` on all cores, for each i in [0, count).
template <class Work>
void parallel_for(std::size_t count, const Work& work) {
    parallel_ranges(count, [&work](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            work(i);
        }
    });
}

} // namespace kerma
