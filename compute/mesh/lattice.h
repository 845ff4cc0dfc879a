// Which samples of a volume are inside a surface, a bit for each.
#pragma once

#include "compute/core/buffer.h"
#include "compute/core/vector.h"

#include <bit>
#include <cstdint>

namespace kerma::mesh {

KERMA_HD inline std::uint32_t count_bits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
    return __popc(word);
#else
    return std::popcount(word);
#endif
}

/// All bits below the given one.
KERMA_HD inline std::uint32_t below(std::uint32_t bit) {
    return (1U << bit) - 1;
}

/// Clears the lowest bit that is set, and returns its place.
KERMA_HD inline std::uint32_t take_bit(std::uint32_t& word) {
#ifdef __CUDA_ARCH__
    const std::uint32_t bit = __ffs(word) - 1;
#else
    const std::uint32_t bit = std::countr_zero(word);
#endif
    word &= word - 1;
    return bit;
}

/// Rows run along x, 32 samples to a word. A layer of samples that are outside lies all round, so a
/// neighbour may be looked up by adding strides, with no regard for the ends of rows.
struct Lattice {
    std::uint32_t* words;
    std::uint32_t count;       ///< of words; zeros follow, for the neighbours of the last ones
    std::uint32_t row_words;   ///< the stride of y
    std::uint32_t layer_words; ///< the stride of z

    /// The place of a word's first sample.
    KERMA_HD IVec3 start_of(std::uint32_t word) const {
        return {word % row_words * 32, word % layer_words / row_words, word / layer_words};
    }

    /// A word's samples, each replaced by the next along x.
    KERMA_HD std::uint32_t ahead(std::uint32_t word) const {
        return words[word] >> 1 | words[word + 1] << 31;
    }

    /// The samples that differ from the next along an axis.
    KERMA_HD std::uint32_t crossings(std::uint32_t word, int axis) const {
        return words[word] ^
               (axis == 0 ? ahead(word) : words[word + (axis == 1 ? row_words : layer_words)]);
    }
};

/// Sets the samples that cannot be reached from outside.
void fill_cavities(Device device, const Lattice& lattice);

/// Clears all but the connected piece with the most samples.
void keep_largest_piece(Device device, const Lattice& lattice);

} // namespace kerma::mesh
