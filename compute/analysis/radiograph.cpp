#include "compute/analysis/radiograph.h"

#include "compute/core/random.h"
#include "compute/core/sampling.h"
#include "compute/core/threads.h"

#include <algorithm>

namespace kerma {
namespace {

/// Scatter is averaged over about so many photons, for a noise of 1 %.
constexpr double photons_to_average = 1e4;

/// A running mean along each row, mirrored at the ends so that the sum stays. It transposes.
Image blur_and_transpose(const Image& image, int reach) {
    const int width = image.size.x;
    reach = std::min(reach, width / 8);
    Image blurred = Image::blank({image.size.y, width});
    parallel_for(image.size.y, [&](std::size_t row) {
        const auto y = static_cast<int>(row);
        std::vector<double> sums{0};
        for (int x = -reach; x < width + reach; ++x) {
            sums.push_back(sums.back() +
                           image.at(x < 0 ? -1 - x : std::min(x, 2 * width - 1 - x), y));
        }
        for (int x = 0; x < width; ++x) {
            blurred.at(y, x) =
                static_cast<float>((sums[x + 2 * reach + 1] - sums[x]) / (2 * reach + 1));
        }
    });
    return blurred;
}

/// Two running means each way: a tent that has the weight of (3 reach)² pixels.
Image smoothed(Image scatter, const Figure& sum) {
    const double photons = sum.sigma > 0 ? std::pow(sum.value / sum.sigma, 2) : 1;
    const double pixels = photons_to_average * static_cast<double>(scatter.values.size()) / photons;
    const int reach = static_cast<int>(std::sqrt(pixels) / 3);
    for (int pass = 0; pass < 4; ++pass) {
        scatter.values = blur_and_transpose(scatter, reach).values;
        scatter.size = {scatter.size.y, scatter.size.x};
    }
    return scatter;
}

double poisson(double mean, Random random) {
    const Vec4 u = random.draw();
    if (mean > 100) { // as good as normal
        return std::max(0.0, mean + std::sqrt(-2 * mean * std::log(u.x)) * on_circle(u.y).x);
    }
    int count = 0;
    double chance = std::exp(-mean);
    double below = chance;
    while (below < u.x) {
        chance *= mean / ++count;
        below += chance;
    }
    return count;
}

} // namespace

Image Radiograph::scatter_fraction() const {
    Image fraction = scatter;
    std::ranges::transform(scatter.values, primary.values, fraction.values.begin(),
                           [](float scattered, float direct) {
                               return scattered > 0 ? scattered / (scattered + direct) : 0;
                           });
    return fraction;
}

Radiograph develop(const DetectorReading& reading) {
    const IVec2 size{reading.grid.size};
    const auto image_of = [&](const std::vector<float>& rows) {
        return Image{size, flip_rows(rows, size), DVec2{reading.grid.spacing_mm}};
    };
    const std::vector<Vec2> traced = reading.traced.to_host();
    const auto traced_part = [&](int part) {
        std::vector<float> values(traced.size());
        std::ranges::transform(traced, values.begin(), [part](const Vec2& v) { return v[part]; });
        return image_of(values);
    };
    const Figure& all_scatter = reading.recorded_scatter_kev;
    Radiograph out{reading.name, reading.grid,
                   traced.empty() ? image_of(reading.primary_image.to_host()) : traced_part(0),
                   smoothed(image_of(reading.scatter_image.to_host()), all_scatter)};
    out.total = out.primary;
    std::ranges::transform(out.primary.values, out.scatter.values, out.total.values.begin(),
                           std::plus{});
    if (!reading.exposure_histories) {
        return out;
    }
    // A pixel counts equal quanta, as many as give its signal the right variance.
    const Image variance = traced_part(1);
    const double scatter_quantum =
        all_scatter.value > 0 ? reading.scatter_variance_kev2 / all_scatter.value : 0;
    parallel_for(variance.values.size(), [&](std::size_t i) {
        const double mean = out.total.values[i];
        const double spread = variance.values[i] + scatter_quantum * out.scatter.values[i];
        if (const double quanta = *reading.exposure_histories * mean * mean / spread;
            quanta > 0 && std::isfinite(quanta)) {
            out.total.values[i] =
                static_cast<float>(mean * poisson(quanta, {reading.noise_seed, i}) / quanta);
        }
    });
    return out;
}

} // namespace kerma
