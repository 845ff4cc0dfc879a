#include "compute/pet/nema_analysis.h"

#include "compute/core/threads.h"

#include <algorithm>
#include <cmath>

namespace kerma::pet {
namespace {

/// The background's level is read this share of the strip's half-width either side of its edges.
constexpr double edge_share = 0.1;

/// Of values and the standard deviation among them.
Figure mean_and_spread(std::span<const double> values) {
    const auto count = static_cast<double>(values.size());
    double mean = 0;
    for (const double value : values) {
        mean += value / count;
    }
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    return {mean, std::sqrt(squares / (count - 1))};
}

/// In samples, interpolated either side of the peak; 0 for an empty profile.
double width_at_half(std::span<const double> profile) {
    const auto peak = std::ranges::max_element(profile) - profile.begin();
    const double half = profile[peak] / 2;
    double width = 0;
    for (const int step : {-1, 1}) {
        for (auto i = peak; half > 0 && i + step >= 0 && i + step < std::ssize(profile);
             i += step) {
            if (profile[i + step] < half) {
                width += (profile[i] - half) / (profile[i] - profile[i + step]);
                break;
            }
            ++width;
        }
    }
    return width;
}

/// The band-limited ramp filter, at so many sampling steps from its middle.
double ramp(double steps) {
    const auto sinc = [](double x) { return std::abs(x) < 1e-9 ? 1 : std::sin(pi * x) / (pi * x); };
    return 2 * sinc(steps) - std::pow(sinc(steps / 2), 2);
}

DVec3 widths_of(std::span<const SinogramPlace> lines, double y_mm, const glm::dvec2& pitch_mm) {
    // The bins are much finer than the crystals, so that they add no blur of their own.
    constexpr int views = 90;
    constexpr int per_pitch = 8;
    constexpr int reach = 3 * per_pitch; // of the image
    constexpr int far = 4 * reach;       // of the sinogram
    const glm::dvec2 bin_mm = pitch_mm / double{per_pitch};
    const Vec2 source{0, y_mm};
    std::vector<std::array<double, 2 * far + 1>> sinogram(views);
    std::vector<double> axial(2 * reach + 1);
    for (const SinogramPlace& line : lines) {
        const long aside = std::lround((line.aside_mm - line.aside_of(source)) / bin_mm.x);
        const double z_mm = line.z_mm + line.slope * glm::dot(line.heading, source);
        const long plane = std::lround(z_mm / bin_mm.y);
        if (std::abs(aside) <= far && std::abs(plane) <= reach) {
            ++sinogram[line.view(views)][aside + far];
            axial[plane + reach] += std::abs(aside) <= reach ? 1 : 0;
        }
    }
    std::vector<double> kernel(2 * far + 1);
    for (std::size_t i = 0; i < kernel.size(); ++i) {
        kernel[i] = ramp(2.0 * static_cast<double>(i) / per_pitch);
    }
    std::vector<double> radial(2 * reach + 1);
    std::vector<double> tangential(2 * reach + 1);
    for (int view = 0; view < views; ++view) {
        std::array<double, 2 * far + 1> filtered{};
        for (int i = 0; i <= 2 * far; ++i) {
            for (int k = 0; k <= 2 * far; ++k) {
                filtered[i] += sinogram[view][k] * kernel[std::abs(i - k)];
            }
        }
        const double angle = (view + 0.5) * pi / views;
        const glm::dvec2 normal{-std::sin(angle), std::cos(angle)};
        for (int y = -reach; y <= reach; ++y) {
            for (int x = -reach; x <= reach; ++x) {
                const double at = glm::dot(normal, glm::dvec2{x, y}) + far;
                const auto bin = static_cast<std::size_t>(at);
                const double value =
                    std::lerp(filtered[bin], filtered[bin + 1], at - std::floor(at));
                radial[y + reach] += value;
                tangential[x + reach] += value;
            }
        }
    }
    return {width_at_half(radial) * bin_mm.x, width_at_half(tangential) * bin_mm.x,
            width_at_half(axial) * bin_mm.y};
}

/// In the slice that holds the centre; voxels count by their share of the disc.
double disc_mean(const Volume& image, const DVec3& center_mm, double diameter_mm) {
    constexpr int points = 1024;
    double sum = 0;
    for (int i = 0; i < points; ++i) {
        const double radius = diameter_mm / 2 * std::sqrt((i + 0.5) / points);
        const double angle = 2 * pi * i * std::numbers::phi;
        sum += image.value_at(center_mm + radius * DVec3{std::cos(angle), std::sin(angle), 0})
                   .value_or(0);
    }
    return sum / points;
}

/// Twelve discs of 37 mm that keep 15 mm from the torso's wall and from the spheres.
// clang-format off
constexpr std::array<std::array<double, 2>, 12> background_places_mm{{
    {-74, -50}, {-97, -23}, {-110, 9}, {-113, 42}, {-94, 71}, {-62, 78},
    {0, 78}, {66, 78}, {98, 68}, {112, 40}, {109, 5}, {78, -48}}};
// clang-format on

} // namespace

void LineProfile::add(const SinogramPlace& line, bool delayed) {
    const double half_length_mm = phantom_.length_mm * 0.465; // NU 2 reads the middle 650 mm
    if (std::abs(line.aside_mm) > phantom_.mask_mm || std::abs(line.z_mm) > half_length_mm) {
        return;
    }
    if (delayed) {
        ++delayeds_;
        return;
    }
    const double strips =
        std::abs(line.aside_mm - line.aside_of({0, phantom_.offset_mm})) / phantom_.strip_mm;
    ++prompts_;
    beyond_ += strips > 1 ? 1 : 0;
    at_edges_ += std::abs(strips - 1) < edge_share ? 1 : 0;
}

CountRates LineProfile::rates(double scanned_s) const {
    const double under = at_edges_ / (2 * edge_share);
    const double under_variance = under / (2 * edge_share);
    const Figure trues{prompts_ - beyond_ - under, std::sqrt(prompts_ - beyond_ + under_variance)};
    const Figure scatters{beyond_ + under - delayeds_,
                          std::sqrt(beyond_ + under_variance + delayeds_)};
    const double per_ms = 1e-3 / scanned_s;
    CountRates rates{.trues = trues * per_ms,
                     .scatters = scatters * per_ms,
                     .randoms = Figure{delayeds_, std::sqrt(delayeds_)} * per_ms};
    if (const double both = trues.value + scatters.value; trues.value > 0 && both > 0) {
        rates.necr = Figure{trues.value, 2 * trues.sigma} * (trues.value / prompts_ * per_ms);
        const double share = scatters.value / both;
        const double variance = std::pow(1 - share, 2) * (beyond_ + delayeds_) +
                                share * share * (prompts_ - beyond_) + under_variance;
        rates.scatter_fraction = {share, std::sqrt(variance) / both};
    }
    return rates;
}

std::array<Figure, 3> point_widths_mm(std::span<const SinogramPlace> lines, double y_mm,
                                      const glm::dvec2& pitch_mm) {
    // The errors come from the spread among equal parts of the lines.
    constexpr std::size_t parts = 8;
    std::array<DVec3, parts + 1> widths{};
    const std::size_t each = lines.size() / parts;
    parallel_for(widths.size(), [&](std::size_t i) {
        widths.at(i) = widths_of(i < parts ? lines.subspan(i * each, each) : lines, y_mm, pitch_mm);
    });
    std::array<Figure, 3> figures;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<double, parts> own{};
        std::ranges::transform(std::span(widths).first(parts), own.begin(),
                               [axis](const DVec3& width) { return width[axis]; });
        figures.at(axis) = {widths.back()[axis], mean_and_spread(own).sigma / std::sqrt(parts)};
    }
    return figures;
}

SphereQuality sphere_quality(const Volume& image, std::size_t sphere) {
    const double diameter_mm = sphere_diameters_mm.at(sphere);
    std::vector<double> means;
    for (const double z_mm : {-20, -10, 0, 10, 20}) {
        for (const auto& [x_mm, y_mm] : background_places_mm) {
            means.push_back(disc_mean(image, {x_mm, y_mm, z_mm}, diameter_mm));
        }
    }
    const Figure background = mean_and_spread(means);
    if (background.value <= 0) {
        return {};
    }
    const double ratio = disc_mean(image, sphere_center_mm(sphere), diameter_mm) / background.value;
    const double variability = background.sigma / background.value;
    // A region's variance is taken to grow as its activity.
    return {Figure{ratio - 1, variability * std::sqrt(ratio)} * (1 / (sphere_to_background - 1)),
            {variability, variability / std::sqrt(2.0 * static_cast<double>(means.size() - 1))}};
}

} // namespace kerma::pet
