#pragma once

#include "compute/core/buffer.h"
#include "compute/core/launch.h"

namespace kerma::mesh {

template <class Sum, class Term>
struct SumChunk {
    static constexpr std::uint64_t size = 128;

    Term term;
    std::uint64_t count;
    Sum* sums;

    KERMA_HD void operator()(std::uint64_t chunk) const {
        Sum sum;
        for (std::uint64_t i = chunk * size; i < count && i < (chunk + 1) * size; ++i) {
            term(static_cast<std::uint32_t>(i), sum);
        }
        sums[chunk] = sum;
    }
};

/// Calls `term(i, sum)` for each i, and joins the partial sums with `Sum::add`. The order is fixed,
/// so the rounding is the same for any number of threads.
template <class Sum, class Term>
Sum reduce(Device device, std::size_t count, const Term& term) {
    using Chunk = SumChunk<Sum, Term>;
    Buffer<Sum> sums(device, (count + Chunk::size - 1) / Chunk::size);
    launch(device, sums.size(), Chunk{term, count, sums.data()});
    Sum total;
    for (const Sum& sum : sums.to_host()) {
        total.add(sum);
    }
    return total;
}

} // namespace kerma::mesh
