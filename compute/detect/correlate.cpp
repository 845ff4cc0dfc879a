#include "compute/detect/correlate.h"

#include "compute/core/avx2.h"

#include <algorithm>
#include <cstring>

namespace kerma::detect {

KERMA_ALSO_FOR_AVX2 [[gnu::flatten]] void correlate_row(const Correlation& job, int row) {
    constexpr std::ptrdiff_t lanes = 8;
    constexpr int vectors = cpu_strip / lanes;
    using Floats [[gnu::vector_size(lanes * sizeof(float))]] = float;
    struct Strip {
        Floats base, sum, squares, products;
    };

    const int pose = row / job.size.y;
    const Tap* const first = job.taps + job.first_tap[pose];
    const Tap* const last = job.taps + job.first_tap[pose + 1];
    for (int x = 0; x < job.size.x; x += cpu_strip) {
        const float* const pixel = job.origin + (row % job.size.y * job.stride + x);
        std::array<Strip, vectors> strips{};
#pragma GCC unroll 3
        for (int v = 0; v < vectors; ++v) {
            std::memcpy(&strips[v].base, pixel + first->offset + v * lanes, sizeof(Floats));
        }
        for (const Tap* tap = first; tap != last; ++tap) {
#pragma GCC unroll 3
            for (int v = 0; v < vectors; ++v) {
                Floats values;
                std::memcpy(&values, pixel + tap->offset + v * lanes, sizeof values);
                values -= strips[v].base;
                strips[v].sum += values;
                strips[v].squares += values * values;
                strips[v].products += values * tap->weight;
            }
        }
        std::array<float, cpu_strip> scores{};
#pragma GCC unroll 3
        for (int v = 0; v < vectors; ++v) {
            std::array<std::array<float, lanes>, 4> parts{}; // as arrays, the loop is vectorised
            std::memcpy(parts.data(), &strips[v], sizeof parts);
            const auto& [base, sum, squares, products] = parts;
            for (int i = 0; i < lanes; ++i) {
                scores[v * lanes + i] = job.score({sum[i], squares[i], products[i]}, pose, base[i]);
            }
        }
        std::copy_n(scores.begin(), std::min(cpu_strip, job.size.x - x),
                    job.scores + (row * job.size.x + x));
    }
}

} // namespace kerma::detect
