// Connected pieces of a lattice, found by joining its runs of equal bits. Samples connect as they
// do in cube_cases: inside ones along edges, outside ones across the diagonals of faces too.
#include "compute/core/launch.h"
#include "compute/core/scan.h"
#include "compute/mesh/indices.h"
#include "compute/mesh/lattice.h"
#include "compute/mesh/reduce.h"

namespace kerma::mesh {
namespace {

/// All rows are taken as one line. So odd runs are inside, and run 0 is the outside world.
struct Runs {
    Lattice lattice;
    const std::uint32_t* firsts; ///< the run of each word's first sample
    DisjointSets sets;

    /// `bit` may be 32, for the first sample of the next word.
    KERMA_HD std::uint32_t at(std::uint32_t word, std::uint32_t bit) const {
        word += bit / 32;
        return firsts[word] + count_bits(lattice.crossings(word, 0) & below(bit % 32));
    }

    /// Calls `visit(piece, bits)` for each stretch of set bits in `bits`, which are of one word.
    template <class Visit>
    KERMA_HD void for_each_stretch(std::uint32_t word, std::uint32_t bits,
                                   const Visit& visit) const {
        for (std::uint32_t starts = bits & ~(bits << 1); starts != 0;) {
            const std::uint32_t bit = take_bit(starts);
            visit(sets.find(at(word, bit)), bits & ~(bits + (1U << bit)) & ~below(bit));
        }
    }
};

struct JoinRuns {
    Runs runs;
    bool inside;

    /// Joins the samples of two words, either of which may be shifted by one along x.
    KERMA_HD void join(std::uint32_t a, std::uint32_t shift_a, std::uint32_t b,
                       std::uint32_t shift_b) const {
        const Lattice& lattice = runs.lattice;
        if (a >= lattice.count || b >= lattice.count) {
            return;
        }
        const std::uint32_t bits_a = shift_a == 0 ? lattice.words[a] : lattice.ahead(a);
        const std::uint32_t bits_b = shift_b == 0 ? lattice.words[b] : lattice.ahead(b);
        const std::uint32_t both = inside ? bits_a & bits_b : ~(bits_a | bits_b);
        for (std::uint32_t starts = both & ~(both << 1); starts != 0;) {
            const std::uint32_t bit = take_bit(starts);
            runs.sets.join(runs.at(a, bit + shift_a), runs.at(b, bit + shift_b));
        }
    }

    KERMA_HD void operator()(std::uint32_t word) const {
        const std::uint32_t beside = word + runs.lattice.row_words;
        const std::uint32_t above = word + runs.lattice.layer_words;
        join(word, 0, beside, 0);
        join(word, 0, above, 0);
        if (!inside) {
            join(word, 1, beside, 0);
            join(word, 0, beside, 1);
            join(word, 1, above, 0);
            join(word, 0, above, 1);
            join(word, 0, above + runs.lattice.row_words, 0);
            join(beside, 0, above, 0);
        }
    }
};

struct CountRunEnds {
    Lattice lattice;
    std::uint32_t* counts;

    KERMA_HD void operator()(std::uint32_t word) const {
        counts[word] = count_bits(lattice.crossings(word, 0));
    }
};

/// Keeps one piece of the inside, or of the outside, and turns the other pieces over.
struct KeepPiece {
    Runs runs;
    bool inside;
    std::uint32_t piece;
    std::uint32_t* kept;

    KERMA_HD void operator()(std::uint32_t word) const {
        const std::uint32_t own = runs.lattice.words[word];
        std::uint32_t turned = 0;
        runs.for_each_stretch(word, inside ? own : ~own, [&](std::uint32_t of, std::uint32_t bits) {
            turned |= of == piece ? 0 : bits;
        });
        kept[word] = own ^ turned;
    }
};

struct WeighPieces {
    Runs runs;
    std::uint64_t* samples;

    KERMA_HD void operator()(std::uint32_t word) const {
        runs.for_each_stretch(word, runs.lattice.words[word],
                              [&](std::uint32_t piece, std::uint32_t bits) {
                                  atomic_add(samples[piece], count_bits(bits));
                              });
    }
};

struct Heaviest {
    std::uint64_t samples = 0;
    std::uint32_t piece = 0;

    KERMA_HD void add(const Heaviest& other) { *this = other.samples > samples ? other : *this; }
};

struct CompareWeight {
    const std::uint64_t* samples;

    KERMA_HD void operator()(std::uint32_t piece, Heaviest& so_far) const {
        so_far.add({samples[piece], piece});
    }
};

void keep_one_piece(Device device, const Lattice& lattice, bool inside) {
    Buffer<std::uint32_t> firsts(device, lattice.count + std::size_t{1});
    launch(device, lattice.count, CountRunEnds{lattice, firsts.data()});
    Buffer<std::uint32_t> sets(device, exclusive_scan(firsts) + std::size_t{1});
    const Runs runs{lattice, firsts.data(), {sets.data()}};
    launch(device, lattice.count, JoinRuns{runs, inside});
    std::uint32_t piece = 0;
    if (inside) {
        Buffer<std::uint64_t> samples(device, sets.size());
        launch(device, lattice.count, WeighPieces{runs, samples.data()});
        piece = reduce<Heaviest>(device, samples.size(), CompareWeight{samples.data()}).piece;
    }
    Buffer<std::uint32_t> result(device, lattice.count);
    std::uint32_t* const kept = result.data();
    launch(device, lattice.count, KeepPiece{runs, inside, piece, kept});
    launch(device, lattice.count,
           [=] KERMA_HD(std::uint64_t word) { lattice.words[word] = kept[word]; });
}

} // namespace

void fill_cavities(Device device, const Lattice& lattice) {
    keep_one_piece(device, lattice, false);
}

void keep_largest_piece(Device device, const Lattice& lattice) {
    keep_one_piece(device, lattice, true);
}

} // namespace kerma::mesh
