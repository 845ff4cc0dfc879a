#include "tests/core/tally_kernels.h"

#include "compute/core/launch.h"
#include "compute/core/random.h"

namespace kerma::test {
namespace {

struct ScoreUniformly {
    TallyWriter tally;
    float bins;
    std::uint64_t first;
    float low, high;

    KERMA_HD void drain(IndexQueue& queue) const {
        Lane lane(queue.lane());
        for (std::uint64_t i = 0; queue.take(i);) {
            const Vec4 u = Random(1, first + i).draw();
            tally.add(static_cast<std::uint32_t>(u.x * bins), low + (high - low) * u.y, u.z, lane);
        }
    }
};

} // namespace

void score_uniformly(Device device, Tally& tally, std::uint64_t first, std::uint64_t count,
                     float low, float high) {
    launch(device, count,
           ScoreUniformly{tally.writer(), static_cast<float>(tally.size()), first, low, high});
}

} // namespace kerma::test
