// The score of each pose of a template at every pixel of an image.
#pragma once

#include "compute/detect/plane.h"

namespace kerma::detect {

/// A pixel of a turned template.
struct alignas(8) Tap {
    int offset; ///< in the padded image
    float weight;
};

/// How many neighbouring pixels the CPU scores at once. Its sums then just fill AVX2's registers.
inline constexpr int cpu_strip = 24;

struct Correlation {
    const float* origin; ///< the image's first pixel, inside its border
    int stride;
    IVec2 size;
    const Tap* taps;
    const int* first_tap; ///< of each pose, and one more
    Contrast contrast;
    float* scores; ///< an image for each pose

    /// Scores one pixel for one pose.
    KERMA_HD void operator()(std::uint64_t i) const {
        const int x = static_cast<int>(i) % size.x;
        const int row = static_cast<int>(i) / size.x;
        const int pose = row / size.y;
        const float* const pixel = origin + (row % size.y * stride + x);
        const float base = pixel[taps[first_tap[pose]].offset];
        WindowSums sums;
        for (int tap = first_tap[pose]; tap < first_tap[pose + 1]; ++tap) {
            sums.add(pixel[taps[tap].offset] - base, taps[tap].weight);
        }
        scores[i] = score(sums, pose, base);
    }

    KERMA_HD float score(const WindowSums& sums, int pose, float base) const {
        const auto count = static_cast<float>(first_tap[pose + 1] - first_tap[pose]);
        return score_of(sums.correlation(count, base), contrast);
    }
};

/// The same for one row of one pose, with the CPU's vector instructions. It reads up to
/// `cpu_strip` values past the end of the row.
void correlate_row(const Correlation& job, int row);

} // namespace kerma::detect
