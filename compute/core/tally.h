#pragma once

#include "compute/core/buffer.h"
#include "compute/core/figure.h"
#include "compute/core/lane.h"

#include <cmath>

namespace kerma {

class Archive;

/// What a kernel scores into.
struct TallyWriter {
    std::uint64_t* open = nullptr;
    float quanta_per_unit = 0;
    std::uint32_t copy_mask = 0;
    std::uint32_t copy_stride = 0;
    std::uint32_t layer_stride = 0; ///< what a layer adds to a bin; 0 where there is one

    /// `uniform` rounds the score to whole quanta without bias.
    KERMA_HD void add(std::uint32_t bin, float score, float uniform, Lane& lane) const {
        lane.add(counter(bin, lane.index()), quanta_of(score, uniform));
    }

    KERMA_HD std::uint64_t quanta_of(float score, float uniform) const {
        const float quanta = score * quanta_per_unit;
        const auto whole = static_cast<std::int64_t>(quanta);
        return whole + (uniform < quanta - static_cast<float>(whole) ? 1 : 0);
    }

    KERMA_HD std::uint64_t& counter(std::uint32_t bin, std::uint32_t lane) const {
        return open[(lane & copy_mask) * copy_stride + bin];
    }
};

/// Sums a lane's scores while they go to one bin, which saves most atomic adds along a track.
class HeldScore {
public:
    KERMA_HD void add(const TallyWriter& tally, std::uint32_t bin, std::uint64_t quanta,
                      Lane& lane) {
        if (bin != bin_) {
            release(tally, lane);
            bin_ = bin;
        }
        quanta_ += quanta;
    }

    KERMA_HD void release(const TallyWriter& tally, Lane& lane) {
        if (quanta_ > 0) {
            lane.add(tally.counter(bin_, lane.index()), quanta_);
            quanta_ = 0;
        }
    }

private:
    std::uint64_t quanta_ = 0;
    std::uint32_t bin_ = 0;
};

/// Means per history over the closed blocks.
struct TallyReader {
    const std::uint64_t* sums = nullptr;
    const double* squares = nullptr; ///< of each block's sum, over its histories
    double quantum = 0;
    double per_history = 0; ///< 1 / histories
    int blocks = 0;

    const double* weights = nullptr; ///< of the layers, where there are several
    int layers = 1;
    std::size_t bins = 0;

    KERMA_HD bool has_score(std::size_t bin) const {
        std::uint64_t any = 0;
        for (int layer = 0; layer < layers; ++layer) {
            any |= sums[layer * bins + bin];
        }
        return any != 0;
    }

    KERMA_HD double mean(std::size_t bin) const {
        double sum = 0;
        for (int layer = 0; layer < layers; ++layer) {
            sum += weight(layer) * static_cast<double>(sums[layer * bins + bin]);
        }
        return sum * quantum * per_history;
    }

    /// Of the mean, from the spread between blocks. One block shows no spread, so the error is then
    /// the mean itself. Layers are taken to be independent.
    KERMA_HD double variance(std::size_t bin) const {
        if (blocks < 2) {
            return mean(bin) * mean(bin);
        }
        double spread = 0;
        for (int layer = 0; layer < layers; ++layer) {
            const auto sum = static_cast<double>(sums[layer * bins + bin]);
            spread += weight(layer) * weight(layer) *
                      (squares[layer * bins + bin] - sum * sum * per_history);
        }
        return spread > 0 ? spread * (quantum * quantum * per_history / (blocks - 1)) : 0;
    }

    KERMA_HD double weight(int layer) const { return layers > 1 ? weights[layer] : 1; }
};

/// Adds a share of one tally's bin to a bin of another.
struct TallyTerm {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    float weight = 1;
};

/// Sums of scores, as integers, so that the order of adding does not matter. Histories come in
/// blocks, and the spread between blocks gives each bin's uncertainty.
class Tally {
public:
    Tally() = default;
    Tally(Device device, std::size_t bins, int layers = 1);

    /// Empties it. `largest_score` is about the most that one history adds to a bin. The quantum
    /// is 2⁻²² of that, so that 2e12 such histories fit.
    void reset(double largest_score);

    /// Keeps so many kinds of history apart, such as those of each beam, each with a weight of 1.
    /// It must then be reset.
    void set_layers(int layers);
    /// What each layer counts for in all that is read.
    void weigh(std::span<const double> weights);

    std::size_t size() const { return sums_.size() / layers_; }
    /// Those of the closed blocks: fewer than the run's, if its checkpoint lacked this tally.
    std::uint64_t histories() const { return histories_; }
    TallyWriter writer();
    TallyReader reader() const;

    /// Scores weighted sums of another tally's open block, so that they get true uncertainties.
    void gather(const Tally& other, const Buffer<TallyTerm>& terms);

    /// Scores a sum of up to three tallies' open blocks, bin by bin, and 0 where that is negative.
    /// They are of its own size, or empty. None has layers.
    void add_sum(std::span<const std::pair<const Tally*, double>> terms);

    /// For scores that are spread evenly within a block, so that a large block has less variance
    /// per history than a small one. From now on each block's variance is taken from that block
    /// alone, which leaves about 12 degrees of freedom. A tally that gathers this one does so too.
    void allow_unlike_blocks() { unlike_blocks_ = true; }

    /// Throws once a sum has used half of its 64 bits' range. A block adds a quarter to a run, so
    /// none can wrap round between two looks.
    void close_block(std::uint64_t histories);

    /// Moves the open block into a message, and from there into another worker's tally.
    void hand_over(Archive& message);
    void take_over(Archive& message);
    /// Loads only into one that has just been reset.
    void persist(Archive& archive);
    /// Loads what `persist` saved, into nothing.
    static void pass_over(Archive& archive);

    /// For one that has missed the start of the open block: closing that block only empties it.
    void join_late() { late_ = true; }
    bool late() const { return late_; }

    std::vector<Figure> figures() const;
    /// Of a range of bins, left on the device.
    Buffer<float> means(std::size_t first, std::size_t count) const;

private:
    void write_open(Archive& archive) const;

    Device device_;
    int layers_ = 1;
    Buffer<double> weights_;
    std::uint32_t copies_ = 1;
    std::uint32_t stride_ = 0;
    Buffer<std::uint64_t> open_; ///< in several copies where few bins would make threads queue
    Buffer<std::uint64_t> sums_;
    Buffer<double> squares_;
    Buffer<std::uint32_t> full_; ///< one flag
    double quantum_ = 1;
    std::uint64_t histories_ = 0;
    int blocks_ = 0;
    bool used_ = false;
    bool late_ = false;
    bool unlike_blocks_ = false;
};

/// Where the block that holds a history ends. Blocks depend on the index alone: they double from
/// 256 to 4096 histories, and later there are four to each doubling of the run.
std::uint64_t block_end(std::uint64_t history);
/// Of that block.
std::uint64_t block_size(std::uint64_t history);

} // namespace kerma
