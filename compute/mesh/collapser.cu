#include "compute/mesh/collapser.h"

#include "compute/core/launch.h"
#include "compute/core/scan.h"
#include "compute/mesh/round.h"
#include "compute/mesh/sweep.h"
#include "compute/mesh/working_mesh.h"

namespace kerma::mesh {
namespace {

/// Of bidding, in a round. Later ones fill the gaps between the first one's winners.
constexpr int passes = 3;

/// Far from the target one rough pricing serves so many rounds.
constexpr int rounds_of_a_rough_price = 3;

struct SampleCosts {
    const float* costs;
    std::uint32_t count;
    std::uint32_t samples;
    float* sampled;

    KERMA_HD void operator()(std::uint64_t i) const {
        const std::uint64_t jitter = scramble(i + count) % count;
        sampled[i] = costs[(i * count + jitter) / samples];
    }
};

/// All memory is taken at the start; a round launches about a dozen kernels and waits up to three
/// times.
class Collapser {
public:
    Collapser(const DeviceMesh& welded, double error_limit)
        : device_(welded.device()), mesh_(prepare(welded)),
          error_limit_(static_cast<float>(error_limit * mesh_.frame.scale)),
          spare_vertices_(device_, mesh_.vertices.size()),
          spare_fans_{{device_, mesh_.fans.starts.size()}, {device_, mesh_.corner_count}},
          quadrics_(device_, mesh_.vertex_count), costs_(device_, mesh_.corner_count),
          spare_costs_(device_, mesh_.corner_count), bids_(device_, mesh_.vertex_count),
          choices_(device_, mesh_.vertex_count), partners_(device_, mesh_.vertex_count),
          touched_(device_, mesh_.vertex_count), joined_(device_, mesh_.vertex_count),
          samples_(device_, std::min<std::size_t>(mesh_.corner_count, 2048)),
          refusals_(device_, 1) {}

    const WorkingMesh& mesh() const { return mesh_; }

    /// False once it is no use going on.
    bool collapse_towards(std::size_t target) {
        const Round round{mesh_.surface(quadrics_.data()),
                          costs_.data(),
                          bids_.data(),
                          choices_.data(),
                          partners_.data(),
                          touched_.data(),
                          error_limit_};
        const std::size_t before = mesh_.triangle_count;
        const bool rough = !thorough_ && !round.limits_error() && before > 2 * target;
        const bool fresh = !rough || rounds_ % rounds_of_a_rough_price == 0;
        ++rounds_;
        for_each_vertex(BeginRound{round, fresh ? quadrics_.data() : nullptr});
        if (fresh) {
            price(round, rough);
            dearest_ = dearest_candidate(target);
        }
        for (int pass = 0; pass < passes; ++pass) {
            for_each_vertex(Bid{round, dearest_, static_cast<std::uint32_t>(scramble(rounds_))});
            for_each_vertex(Award{round});
        }
        refusals_.zero();
        if (round.limits_error()) {
            for_each_vertex(Join<true>{round, joined_.data(), refusals_.data()});
        } else {
            for_each_vertex(Join<false>{round, joined_.data(), refusals_.data()});
        }
        refused_ = refusals_.read(0);
        const std::size_t collapses =
            apply(round, before - target, rough && rounds_ % rounds_of_a_rough_price != 0);
        if (!fresh) { // few collapses say nothing where few edges have a price
            return true;
        }

        // Under an error limit the last few collapses are not worth a round each.
        const std::size_t least = round.limits_error() ? before / 2000 : 0;
        const bool was_thorough = thorough_;
        // Edges that are cheap but not allowed pile up, and would crowd out the others.
        thorough_ = thorough_ || refused_ > collapses || collapses <= least;
        return !was_thorough || collapses > least;
    }

private:
    template <class Body>
    void for_each_vertex(const Body& body) const {
        sweep(device_, mesh_.vertex_count, body);
    }

    void price(const Round& round, bool rough) const {
        if (rough) {
            for_each_vertex(PriceRoughly{round});
        } else if (thorough_) {
            for_each_vertex(PriceEdges<true>{round});
        } else {
            for_each_vertex(PriceEdges<false>{round});
        }
    }

    /// The cost under which edges may bid. Far from the target most may, since what is lost there
    /// is small beside the final error. Near it, the cheapest 8 %.
    float dearest_candidate(std::size_t target) {
        launch(device_, samples_.size(),
               SampleCosts{costs_.data(), mesh_.corner_count,
                           static_cast<std::uint32_t>(samples_.size()), samples_.data()});
        std::vector<float> costs = samples_.to_host();
        std::erase(costs, barred);
        if (costs.empty()) {
            return std::numeric_limits<float>::max();
        }
        const double kept = static_cast<double>(target) / static_cast<double>(mesh_.triangle_count);
        const double open =
            static_cast<double>(costs.size()) / static_cast<double>(samples_.size());
        // Edges that were refused will mostly bid again, in vain.
        const double futile = std::min(4.0 * refused_ / mesh_.corner_count, 0.1);
        const double share =
            std::min(std::max(0.65 - 1.3 * kept, 0.08), 2 * (1 - kept) / open) + futile;
        const auto nth =
            costs.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(costs.size()));
        std::ranges::nth_element(costs, nth);
        return *nth;
    }

    struct Sizes {
        std::uint32_t vertices, corners;
    };

    /// The bids are spent by now, so their memory takes the sums.
    Sizes count_survivors(const Round& round) {
        for_each_vertex(CountSurvivors{round, bids_.data()});
        for_each_vertex(DiscountOpposite{round, bids_.data()});
        exclusive_scan(device_, bids_.data(), mesh_.vertex_count);
        const std::uint64_t before_ghost = bids_.read(mesh_.vertex_count - 1);
        return {static_cast<std::uint32_t>(before_ghost >> 32) + 1,
                static_cast<std::uint32_t>(before_ghost)};
    }

    /// A collapse takes six corners and two triangles, or on a rim five and one.
    std::size_t triangles_removed(const Sizes& after) const {
        return mesh_.corner_count - after.corners - 4 * (mesh_.vertex_count - after.vertices);
    }

    /// Returns the number of collapses.
    std::size_t apply(const Round& round, std::size_t surplus, bool keep_costs) {
        Sizes after = count_survivors(round);
        if (triangles_removed(after) > surplus) {
            for_each_vertex(CountRemovals{round, bids_.data()});
            exclusive_scan(device_, bids_.data(), mesh_.vertex_count);
            for_each_vertex(CallOffSurplus{round, bids_.data(), surplus});
            after = count_survivors(round);
        }
        for_each_vertex(Rewrite{round, bids_.data(), joined_.data(),
                                keep_costs ? spare_costs_.data() : nullptr, spare_vertices_.data(),
                                spare_fans_.starts.data(), spare_fans_.corners.data()});
        std::swap(mesh_.vertices, spare_vertices_);
        std::swap(costs_, spare_costs_);
        std::swap(mesh_.fans, spare_fans_);
        mesh_.triangle_count -= triangles_removed(after);
        mesh_.corner_count = after.corners;
        return std::exchange(mesh_.vertex_count, after.vertices) - after.vertices;
    }

    Device device_;
    WorkingMesh mesh_;
    float error_limit_;
    Buffer<Vertex> spare_vertices_;
    Fans spare_fans_;
    Buffer<Quadric> quadrics_;
    Buffer<float> costs_;
    Buffer<float> spare_costs_;
    Buffer<std::uint64_t> bids_;
    Buffer<std::uint32_t> choices_;
    Buffer<std::uint32_t> partners_;
    Buffer<std::uint8_t> touched_;
    Buffer<Vertex> joined_;
    Buffer<float> samples_;
    Buffer<std::uint32_t> refusals_;
    float dearest_ = 0;
    std::uint32_t refused_ = 0; ///< in the last round
    int rounds_ = 0;
    bool thorough_ = false;
};

} // namespace

Simplified collapse_edges(const DeviceMesh& welded, std::size_t triangles, double error_limit,
                          const Progress& progress) {
    Collapser collapser(welded, error_limit);
    const std::size_t start = welded.triangles.size();
    for (bool going = true; going && collapser.mesh().triangle_count > triangles;) {
        progress.report(static_cast<double>(start - collapser.mesh().triangle_count) /
                        static_cast<double>(start - triangles));
        going = collapser.collapse_towards(triangles);
    }
    return {extract(collapser.mesh(), welded)};
}

} // namespace kerma::mesh
