#include "compute/analysis/summary.h"

#include <cmath>
#include <limits>

namespace kerma {

Summary summary_of(std::span<const float> values) {
    float least = std::numeric_limits<float>::quiet_NaN();
    float most = least;
    double sum = 0;
    double count = 0;
    for (const float value : values) {
        if (!std::isnan(value)) {
            least = std::fmin(least, value);
            most = std::fmax(most, value);
            sum += value;
            ++count;
        }
    }
    return {least, most, sum / count};
}

} // namespace kerma
