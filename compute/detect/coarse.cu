#include "compute/detect/coarse.h"

#include "compute/core/launch.h"
#include "compute/core/scan.h"
#include "compute/detect/correlate.h"

namespace kerma::detect {
namespace {

/// Angles are scored in batches, which bounds the memory and the wait for a cancel.
constexpr double most_scores_in_batch = 1 << 24;
constexpr double most_taps_in_batch = 1e10;

/// The share of its score that a match may lose for lying between two angles or two scales.
constexpr float loss_between_steps = 0.03F;

/// The template's pixel nearest its centre lies on the image's pixel, so that an unturned template
/// needs no interpolation. This leads from there to the centre.
Vec2 phase_of(const PatternLevel& level) {
    return level.center - glm::floor(level.center + 0.5F);
}

/// Appends the pixels of a turned template, with a mean of 0 and a length of 1.
void add_taps(std::vector<Tap>& taps, const PatternLevel& level, const Pose& pose, int stride) {
    const Vec2 across = pose.across();
    const Vec2 back = Vec2{across.x, -across.y} / (pose.scale * pose.scale);
    const Vec2 half = Vec2(level.size) / 2.0F + 0.5F;
    const Vec2 span = glm::abs(across);
    const IVec2 reach{glm::dot(span, half) + 0.5F, glm::dot(Vec2{span.y, span.x}, half) + 0.5F};
    const std::size_t first = taps.size();
    double sum = 0;
    double squares = 0;
    for (int y = -reach.y; y <= reach.y; ++y) {
        for (int x = -reach.x; x <= reach.x; ++x) {
            if (const auto value =
                    level.between(level.center + turn(Vec2(x, y) - phase_of(level), back))) {
                taps.push_back({y * stride + x, *value});
                sum += *value;
                squares += *value * *value;
            }
        }
    }
    if (taps.size() == first) { // a sparse mask has fallen between the pixels
        taps.push_back({0, 0});
    }
    const double mean = sum / static_cast<double>(taps.size() - first);
    const double length = std::sqrt(std::max(squares - sum * mean, 1e-6));
    for (Tap& tap : std::span(taps).subspan(first)) {
        tap.weight = static_cast<float>((tap.weight - mean) / length);
    }
}

struct Peak {
    int pixel, pose;
    float score;
};

struct ScoreStack {
    Plane first; ///< the other poses' scores follow
    int poses;
    float least_score;

    KERMA_HD float at(int pixel, int pose) const {
        return first.values[pose * first.count() + pixel];
    }

    /// Of equal neighbours the first is the peak.
    KERMA_HD bool is_peak(int pixel, int pose) const {
        const float score = at(pixel, pose);
        if (score < least_score) {
            return false;
        }
        const IVec2 center = first.pixel(pixel);
        const IVec3 low = glm::max(IVec3(center, pose) - 1, 0);
        const IVec3 high = glm::min(IVec3(center, pose) + 1, IVec3(first.size, poses) - 1);
        bool before = true;
        for (int k = low.z; k <= high.z; ++k) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) {
                    const int other = first.offset({x, y});
                    before = before && (other != pixel || k != pose);
                    if (before ? at(other, k) >= score : at(other, k) > score) {
                        return false;
                    }
                }
            }
        }
        return true;
    }
};

struct CountPeaks {
    ScoreStack stack;
    std::uint32_t* counts;
    float* best;

    KERMA_HD void operator()(std::uint64_t i) const {
        std::uint32_t count = 0;
        float highest = best[i];
        for (int pose = 0; pose < stack.poses; ++pose) {
            highest = greater(highest, stack.at(static_cast<int>(i), pose));
            count += stack.is_peak(static_cast<int>(i), pose) ? 1 : 0;
        }
        counts[i] = count;
        best[i] = highest;
    }
};

struct WritePeaks {
    ScoreStack stack;
    const std::uint32_t* places;
    Peak* peaks;

    KERMA_HD void operator()(std::uint64_t i) const {
        const auto pixel = static_cast<int>(i);
        std::uint32_t place = places[i];
        for (int pose = 0; place < places[i + 1]; ++pose) {
            if (stack.is_peak(pixel, pose)) {
                peaks[place++] = {pixel, pose, stack.at(pixel, pose)};
            }
        }
    }
};

std::vector<Peak> peaks_of(const ScoreStack& stack, Buffer<float>& best) {
    const Device device = best.device();
    Buffer<std::uint32_t> places(device, best.size() + 1);
    launch(device, best.size(), CountPeaks{stack, places.data(), best.data()});
    Buffer<Peak> peaks(device, exclusive_scan(places));
    launch(device, best.size(), WritePeaks{stack, places.data(), peaks.data()});
    return peaks.to_host();
}

void correlate(Device device, const Correlation& job, std::size_t poses) {
    if (device.is_cuda()) {
        launch(device, poses * job.size.x * job.size.y, job);
    } else {
        parallel_for(poses * job.size.y,
                     [&job](std::size_t row) { correlate_row(job, static_cast<int>(row)); });
    }
}

std::vector<float> even_steps(float first, float last, float longest) {
    const auto steps = static_cast<int>(std::ceil((last - first) / longest));
    std::vector<float> values{first};
    for (int i = 1; i <= steps; ++i) {
        values.push_back(std::lerp(first, last, static_cast<float>(i) / static_cast<float>(steps)));
    }
    return values;
}

} // namespace

PoseSteps::PoseSteps(const PatternLevel& level, const PoseLimits& limits) {
    // How fast the template changes as it turns and as it grows.
    Vec2 changes{0};
    level.for_each([&](int x, int y, float value) {
        if (level.holds(x + 1, y) && level.holds(x, y + 1)) {
            const Vec2 slope = Vec2{level.at(x + 1, y), level.at(x, y + 1)} - value;
            const Vec2 at = Vec2(x, y) + 0.25F - level.center;
            const Vec2 change{slope.x * at.y - slope.y * at.x, glm::dot(slope, at)};
            changes += change * change;
        }
    });
    changes /= static_cast<float>(level.variance * level.count);
    const float one_pixel = 2 / static_cast<float>(std::max(level.size.x, level.size.y));
    const Vec2 step =
        glm::min(glm::max(glm::sqrt(8 * loss_between_steps / (changes + 1e-6F)), one_pixel) /
                     limits.most_scale,
                 Vec2{0.27F, 0.2F});
    angles = even_steps(limits.first_angle, limits.last_angle, step.x);
    if (limits.all_angles) {
        angles.pop_back();
    }
    scales = even_steps(std::log(limits.least_scale), std::log(limits.most_scale), step.y);
    for (float& scale : scales) {
        scale = std::clamp(std::exp(scale), limits.least_scale, limits.most_scale);
    }
}

std::vector<Candidate> search_coarsely(const Search& search, int level, const PoseLimits& limits,
                                       float least_score, Detection& detection) {
    const Device device = search.image.device();
    const PatternLevel& pattern = search.pattern.levels[level];
    const PoseSteps steps(pattern, limits);
    const int border =
        static_cast<int>(limits.most_scale * glm::length(Vec2(pattern.size) + 1.0F) / 2) + 2;
    const Buffer<float> padded = search.image.padded(level, border, cpu_strip);
    const IVec2 size = search.image.size(level);
    const int stride = size.x + 2 * border;
    const std::size_t pixels = std::size_t{1} * size.x * size.y;
    const double room = std::min(most_scores_in_batch, most_taps_in_batch / pattern.count);
    const std::size_t batch =
        std::clamp<std::size_t>(static_cast<std::size_t>(room) / pixels, 1, steps.angles.size());
    Buffer<float> scores(device, batch * pixels);
    Buffer<float> best(device, pixels);

    std::vector<Candidate> candidates;
    double done = 0;
    for (const float scale : steps.scales) {
        for (std::size_t first = 0; first < steps.angles.size(); first += batch) {
            search.progress.report(0.7 * done /
                                   static_cast<double>(steps.scales.size() * steps.angles.size()));
            const std::size_t poses = std::min(batch, steps.angles.size() - first);
            std::vector<Tap> taps;
            std::vector<int> first_tap{0};
            for (const float angle : std::span(steps.angles).subspan(first, poses)) {
                add_taps(taps, pattern, {Vec2{0}, angle, scale}, stride);
                first_tap.push_back(static_cast<int>(taps.size()));
            }
            const Buffer<Tap> device_taps(device, taps);
            const Buffer<int> device_first(device, first_tap);
            correlate(device,
                      {padded.data() + (border * stride + border), stride, size, device_taps.data(),
                       device_first.data(), search.settings.contrast, scores.data()},
                      poses);
            const ScoreStack stack{{scores.data(), size}, static_cast<int>(poses), least_score};
            for (const Peak& peak : peaks_of(stack, best)) {
                const Vec2 center = Vec2(stack.first.pixel(peak.pixel)) + phase_of(pattern);
                candidates.push_back(
                    {{from_level(center, level), steps.angles[first + peak.pose], scale},
                     peak.score});
            }
            keep_best(candidates, detection.warnings);
            done += static_cast<double>(poses);
        }
    }
    if (search.settings.keep_stages) {
        detection.stages.push_back({"Score map", {size, best.to_host()}});
    }
    return candidates;
}

} // namespace kerma::detect
