#include "compute/core/tally.h"

#include "compute/core/archive.h"
#include "compute/core/launch.h"
#include "compute/core/scan.h"
#include "compute/core/vector.h"

#include <bit>

namespace kerma {
namespace {

constexpr std::size_t words_per_cache_line = 8;

std::uint32_t copies_for(Device device, std::size_t bins) {
    constexpr std::size_t most_words = std::size_t{1} << 18;
    const std::size_t wanted = device.is_cuda() ? 256 : std::bit_ceil<std::size_t>(thread_count());
    const std::size_t room = std::bit_floor(most_words / std::max<std::size_t>(bins, 1));
    return static_cast<std::uint32_t>(std::clamp<std::size_t>(room, 1, wanted));
}

struct OpenBlock {
    const std::uint64_t* open;
    std::uint32_t copies;
    std::uint32_t stride;

    KERMA_HD std::uint64_t sum(std::size_t bin) const {
        std::uint64_t total = open[bin];
        for (std::size_t copy = 1; copy < copies; ++copy) {
            total += open[copy * stride + bin];
        }
        return total;
    }
};

/// How a block adds to a bin's squares, from which TallyReader gets the variance.
enum class Blocks : std::uint8_t {
    even,    ///< each tells as much of the variance as any other
    growing, ///< the first ones may have been too small to hold a score
    unlike,  ///< each has its own variance for a history
};

/// The blocks before the one that is being closed. Only differences need doubles, which are slow on
/// most GPUs.
class EarlierBlocks {
public:
    EarlierBlocks(double histories, int count, double new_histories)
        : per_history_(1 / histories), per_new_total_(1 / (histories + new_histories)),
          growth_(new_histories / histories), count_(static_cast<float>(count)),
          to_variance_(static_cast<float>(histories / (count - 1))),
          per_growth_(static_cast<float>(1 / growth_)),
          per_departure_(static_cast<float>(1 / (growth_ * (1 + growth_)))) {}

    /// Blocks that seldom hold a score nearly always show too little spread. So the new block's
    /// square is averaged only with those of the blocks that were large enough, and the others
    /// count as the few that their histories would fill.
    KERMA_HD double correction(double squares, double before, double block) const {
        constexpr float blocks_per_doubling = 4;
        const float variance = variance_of(squares, before);
        const auto sum = static_cast<float>(before);
        if (sum > 0 && variance <= 0) {
            return 0;
        }
        const float scores = sum > 0 ? sum / (variance * per_growth_) * sum : 0; // due in the block
        const float telling = 1 + per_growth_ + blocks_per_doubling * log2f(greater(scores, 1));
        return per_history_ * (greater(count_ / telling - 1, 0) *
                               (departure_squared(before, block) * per_departure_ - variance));
    }

    /// A block's departure from the mean before it has the variance of that block, and of that
    /// mean; the second part is known, and is taken off.
    KERMA_HD double unlike_squares(double squares, double before, double block) const {
        const float variance =
            variance_of(squares, before) * (1 - 1 / (per_growth_ * per_growth_)) +
            departure_squared(before, block);
        const double sum = before + block;
        return (variance * count_ + sum * sum) * per_new_total_;
    }

private:
    /// Of their sum.
    KERMA_HD float variance_of(double squares, double sum) const {
        return static_cast<float>(squares - sum * sum * per_history_) * to_variance_;
    }

    KERMA_HD float departure_squared(double before, double block) const {
        const auto departure = static_cast<float>(block - growth_ * before);
        return departure * departure;
    }

    double per_history_, per_new_total_;
    double growth_; ///< the new block's histories over theirs
    float count_, to_variance_, per_growth_, per_departure_;
};

template <Blocks Kind>
struct CloseBlock {
    OpenBlock block;
    std::uint64_t* open;
    std::uint64_t* sums;
    double* squares;
    double per_history;
    EarlierBlocks earlier;
    std::uint32_t* full;

    KERMA_HD void operator()(std::uint64_t bin) const {
        const std::uint64_t sum = block.sum(bin);
        if (sum == 0 && (Kind == Blocks::even || sums[bin] == 0)) {
            return;
        }
        for (std::size_t copy = 0; copy < block.copies; ++copy) {
            open[copy * block.stride + bin] = 0;
        }
        const auto score = static_cast<double>(sum);
        const auto before = static_cast<double>(sums[bin]);
        if constexpr (Kind == Blocks::unlike) {
            squares[bin] = earlier.unlike_squares(squares[bin], before, score);
        } else {
            squares[bin] +=
                score * score * per_history +
                (Kind == Blocks::growing ? earlier.correction(squares[bin], before, score) : 0);
        }
        sums[bin] += sum;
        if ((sum | sums[bin]) >> 63 != 0) {
            atomic_store(*full, 1U);
        }
    }
};

struct Gather {
    OpenBlock block;
    const TallyTerm* terms;
    TallyWriter target;
    double rescale;

    KERMA_HD void operator()(std::uint64_t i) const {
        const TallyTerm term = terms[i];
        if (const std::uint64_t sum = block.sum(term.from); sum > 0) {
            const double quanta = static_cast<double>(sum) * rescale * term.weight;
            atomic_add(target.counter(term.to, static_cast<std::uint32_t>(i >> 8)),
                       std::llrint(quanta));
        }
    }
};

struct AddSum {
    std::array<OpenBlock, 3> blocks;
    std::array<double, 3> factors;
    int count;
    std::uint64_t* open;

    KERMA_HD void operator()(std::uint64_t bin) const {
        double sum = 0;
        for (int i = 0; i < count; ++i) {
            sum += static_cast<double>(blocks[i].sum(bin)) * factors[i];
        }
        open[bin] += sum > 0 ? std::llrint(sum) : 0;
    }
};

struct FlagScored {
    OpenBlock block;
    std::uint8_t* scored;

    KERMA_HD void operator()(std::uint64_t bin) const { scored[bin] = block.sum(bin) != 0 ? 1 : 0; }
};

struct ListScores {
    OpenBlock block;
    const std::uint32_t* bins;
    std::uint64_t* scores;

    KERMA_HD void operator()(std::uint64_t i) const { scores[i] = block.sum(bins[i]); }
};

struct AddScores {
    const std::uint32_t* bins;
    const std::uint64_t* scores;
    std::uint64_t* open;

    KERMA_HD void operator()(std::uint64_t i) const { open[bins[i]] += scores[i]; }
};

struct WriteMeans {
    TallyReader tally;
    std::size_t first;
    float* means;

    KERMA_HD void operator()(std::uint64_t i) const {
        means[i] = static_cast<float>(tally.mean(first + i));
    }
};

} // namespace

Tally::Tally(Device device, std::size_t bins, int layers)
    : device_(device), layers_(layers), copies_(copies_for(device, bins * layers)),
      stride_(static_cast<std::uint32_t>(bins * layers + (copies_ > 1 ? words_per_cache_line : 0))),
      open_(device, bins > 0 ? std::size_t{copies_} * stride_ : 0), sums_(device, bins * layers),
      squares_(device, bins * layers), full_(device, 1) {}

void Tally::set_layers(int layers) {
    if (const auto [device, bins] = std::pair{device_, size()}; layers != layers_) {
        *this = {}; // there may not be room for both
        *this = Tally(device, bins, layers);
    }
    weigh(std::vector<double>(layers, 1));
}

void Tally::weigh(std::span<const double> weights) {
    weights_ = layers_ > 1 ? Buffer<double>(device_, weights) : Buffer<double>{};
}

void Tally::reset(double largest_score) {
    if (std::exchange(used_, false)) {
        open_.zero();
        sums_.zero();
        squares_.zero();
        full_.zero();
    }
    quantum_ = 1 / static_cast<double>(static_cast<float>(0x1p22 / largest_score));
    histories_ = 0;
    blocks_ = 0;
    late_ = unlike_blocks_ = false;
}

TallyWriter Tally::writer() {
    used_ = true;
    return {open_.data(), static_cast<float>(1 / quantum_), copies_ - 1, stride_,
            static_cast<std::uint32_t>(layers_ > 1 ? size() : 0)};
}

TallyReader Tally::reader() const {
    return {sums_.data(), squares_.data(),
            quantum_,     histories_ > 0 ? 1 / static_cast<double>(histories_) : 0,
            blocks_,      weights_.data(),
            layers_,      size()};
}

void Tally::gather(const Tally& other, const Buffer<TallyTerm>& terms) {
    unlike_blocks_ = other.unlike_blocks_;
    for (int layer = 0; layer < layers_; ++layer) {
        TallyWriter target = writer();
        target.open += layer * size();
        launch(device_, terms.size(),
               Gather{{other.open_.data() + layer * other.size(), other.copies_, other.stride_},
                      terms.data(),
                      target,
                      other.quantum_ / quantum_});
    }
}

void Tally::add_sum(std::span<const std::pair<const Tally*, double>> terms) {
    AddSum kernel{.open = writer().open};
    for (const auto& [other, factor] : terms) {
        if (other->size() > 0) {
            kernel.blocks.at(kernel.count) = {other->open_.data(), other->copies_, other->stride_};
            kernel.factors.at(kernel.count++) = factor * other->quantum_ / quantum_;
        }
    }
    launch(device_, size(), kernel);
}

void Tally::close_block(std::uint64_t histories) {
    if (std::exchange(late_, false)) {
        open_.zero();
        return;
    }
    const auto close = [&]<Blocks Kind>() {
        launch(device_, sums_.size(),
               CloseBlock<Kind>{
                   {open_.data(), copies_, stride_},
                   open_.data(),
                   sums_.data(),
                   squares_.data(),
                   1 / static_cast<double>(histories),
                   {static_cast<double>(histories_), blocks_, static_cast<double>(histories)},
                   full_.data()});
    };
    if (unlike_blocks_ && blocks_ >= 2 && histories <= histories_) {
        close.operator()<Blocks::unlike>();
    } else if (blocks_ >= 2 && histories * (blocks_ - 1) > histories_) {
        close.operator()<Blocks::growing>();
    } else {
        close.operator()<Blocks::even>();
    }
    if (size() > 0 && full_.read(0) != 0) {
        throw InputError("a tally is full after {} histories. Lower run.histories, and average "
                         "runs with different seeds",
                         histories_ + histories);
    }
    histories_ += histories;
    ++blocks_;
}

/// Only the bins that have a score, since a small block leaves most of a grid empty.
void Tally::write_open(Archive& archive) const {
    const OpenBlock block{open_.data(), copies_, stride_};
    Buffer<std::uint8_t> scored(device_, sums_.size());
    launch(device_, sums_.size(), FlagScored{block, scored.data()});
    Buffer<std::uint32_t> bins = size() > 0 ? select_indices(scored) : Buffer<std::uint32_t>{};
    Buffer<std::uint64_t> scores(device_, bins.size());
    launch(device_, bins.size(), ListScores{block, bins.data(), scores.data()});
    archive(bins, scores);
}

void Tally::hand_over(Archive& message) {
    write_open(message);
    open_.zero();
}

void Tally::take_over(Archive& message) {
    Buffer<std::uint32_t> bins;
    Buffer<std::uint64_t> scores;
    message(bins, scores);
    launch(device_, bins.size(), AddScores{bins.data(), scores.data(), writer().open});
}

void Tally::persist(Archive& archive) {
    archive(histories_, blocks_);
    if (archive.loading() && size() > 0 && archive.empty_list_is_next()) {
        // The run that saved it did not score this, so it starts with the next block.
        Tally none;
        archive.in_place(none.sums_);
        archive.in_place(none.squares_);
        none.take_over(archive);
        histories_ = blocks_ = 0;
        join_late();
        return;
    }
    archive.in_place(sums_);
    archive.in_place(squares_);
    if (archive.loading()) {
        take_over(archive);
    } else {
        write_open(archive);
    }
}

void Tally::pass_over(Archive& archive) {
    Tally unused;
    std::vector<std::uint64_t> sums;
    std::vector<double> squares;
    std::vector<std::uint32_t> open_bins;
    std::vector<std::uint64_t> open_scores;
    archive(unused.histories_, unused.blocks_, sums, squares, open_bins, open_scores);
}

std::vector<Figure> Tally::figures() const {
    const std::vector<std::uint64_t> sums = sums_.to_host();
    const std::vector<double> squares = squares_.to_host();
    const std::vector<double> weights = weights_.to_host();
    TallyReader host = reader();
    host.weights = weights.data();
    host.sums = sums.data();
    host.squares = squares.data();
    std::vector<Figure> figures(size());
    for (std::size_t bin = 0; bin < size(); ++bin) {
        figures[bin] = {host.mean(bin), std::sqrt(host.variance(bin))};
    }
    return figures;
}

Buffer<float> Tally::means(std::size_t first, std::size_t count) const {
    Buffer<float> means(device_, count);
    launch(device_, count, WriteMeans{reader(), first, means.data()});
    return means;
}

std::uint64_t block_size(std::uint64_t history) {
    const std::uint64_t doubling = std::bit_floor(history);
    return std::max(std::clamp<std::uint64_t>(doubling, 256, 4096), doubling / 4);
}

std::uint64_t block_end(std::uint64_t history) {
    return (history / block_size(history) + 1) * block_size(history);
}

} // namespace kerma
