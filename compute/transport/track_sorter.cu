#include "compute/transport/track_sorter.h"

#include "compute/core/launch.h"
#include "compute/core/sort.h"

#include <bit>

namespace kerma::transport {
namespace {

/// With its keys and their sorting, a full list takes 570 MB.
constexpr double most_pieces = 1 << 23;
constexpr double least_pieces = 1 << 18;
constexpr double margin = 1.1;

template <bool MaySample>
struct ScorePieces {
    TransportView view;
    TrackScorer scorer;
    const std::uint32_t* order;

    KERMA_HD void operator()(std::uint64_t i) const {
        Lane lane(static_cast<std::uint32_t>(i));
        const TrackPiece piece = scorer.list.pieces[order[i]];
        scorer.score<MaySample>(view, piece, lane);
    }
};

} // namespace

void TrackSorter::run(Device device, const TransportView& view, const DoseScorer& scorer,
                      std::uint64_t first, std::uint64_t count, double& pieces_per_history) {
    for (const std::uint64_t end = first + count; first < end;) {
        const double per_history = margin * pieces_per_history;
        const auto part =
            std::min(end - first, static_cast<std::uint64_t>(most_pieces / per_history) + 1);
        const double wanted =
            std::clamp(per_history * static_cast<double>(part), least_pieces, most_pieces);
        if (wanted > static_cast<double>(pieces_.size())) {
            const std::size_t room = std::bit_ceil(static_cast<std::size_t>(wanted));
            pieces_ = {}; // there may not be room for both
            pieces_ = {device, room};
            keys_ = {device, room};
        }
        const auto found = static_cast<double>(run_part(device, view, scorer, first, part));
        if (part >= 256) { // fewer say little
            pieces_per_history = std::max(found / static_cast<double>(part), 0.1);
        }
        first += part;
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
std::uint64_t TrackSorter::run_part(Device device, const TransportView& view, DoseScorer scorer,
                                    std::uint64_t first, std::uint64_t count) {
    Buffer<std::uint64_t> listed(device, 1);
    scorer.tracks.list = {pieces_.data(), keys_.data(), pieces_.size(), listed.data()};
    transport_dose(device, view, scorer, first, count);
    const std::uint64_t found = listed.read(0);
    if (found > pieces_.size() && count > 1) {
        scorer.tracks_only = true; // all else has been scored
        run_part(device, view, scorer, first, count / 2);
        run_part(device, view, scorer, first + count / 2, count - count / 2);
    } else if (found > pieces_.size()) {
        throw InputError(
            "one history's tracks cross too many voxels; use estimator = \"collision\"");
    } else if (found > 0) {
        Buffer<std::uint32_t> keys = keys_.part(0, found);
        const Buffer<std::uint32_t> order = sort_with_order(keys, PieceList::key_bits);
        if (view.matter.sampled.layers != 0) {
            launch(device, order.size(), ScorePieces<true>{view, scorer.tracks, order.data()});
        } else {
            launch(device, order.size(), ScorePieces<false>{view, scorer.tracks, order.data()});
        }
    }
    return found;
}

} // namespace kerma::transport
