#pragma once

#include "compute/core/atomic.h"

#include <array>

namespace kerma {

/// One thread's way into the tallies. An atomic add stalls a CPU until its cache line arrives, so
/// there each line is fetched at once, and the adds are made later, many in a row.
class Lane {
public:
    KERMA_HD explicit Lane(std::uint32_t index) : index_(index) {}
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;

    /// Differs between threads that run at the same time.
    KERMA_HD std::uint32_t index() const { return index_; }

#ifdef __CUDA_ARCH__
    KERMA_HD void add(std::uint64_t& sum, std::uint64_t term) { atomic_add(sum, term); }
#else
    ~Lane() { settle(); }

    void add(std::uint64_t& sum, std::uint64_t term) {
        __builtin_prefetch(&sum, 1); // for writing, so other cores give the line up meanwhile
        waiting_[count_++] = {&sum, term};
        if (count_ == waiting_.size()) {
            settle();
        }
    }

private:
    struct Score {
        std::uint64_t* sum;
        std::uint64_t term;
    };

    void settle() {
        for (std::size_t i = 0; i < count_; ++i) {
            atomic_add(*waiting_[i].sum, waiting_[i].term);
        }
        count_ = 0;
    }

    std::array<Score, 256> waiting_{};
    std::size_t count_ = 0;
#endif

private:
    std::uint32_t index_;
};

} // namespace kerma
