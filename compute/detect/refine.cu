#include "compute/detect/refine.h"

#include "compute/core/launch.h"

#include <glm/mat4x4.hpp>

namespace kerma::detect {
namespace {

/// A pixel of the template. A step is right, down, a turn and a growth; the last two in pixels at
/// the template's `radius`.
struct alignas(16) Sample {
    Vec4 pull;    ///< the step, per grey level in the image here, for an object of unit contrast
    Vec2 offset;  ///< from the centre
    float weight; ///< the template, with a mean of 0 and a length of 1
};

/// Sobel's, from the pixels in the mask.
Vec2 gradient(const PatternLevel& level, int x, int y) {
    const auto at = [&](int i, int j) {
        return level.holds(x + i, y + j) ? level.at(x + i, y + j) : level.at(x, y);
    };
    const float falling = at(1, 1) - at(-1, -1);
    const float rising = at(1, -1) - at(-1, 1);
    return Vec2{falling + rising + 2 * (at(1, 0) - at(-1, 0)),
                falling - rising + 2 * (at(0, 1) - at(0, -1))} /
           8.0F;
}

/// Which way is out of the mask, for a pixel on its rim.
Vec2 outwards(const PatternLevel& level, int x, int y) {
    return IVec2{level.holds(x - 1, y), level.holds(x, y - 1)} -
           IVec2{level.holds(x + 1, y), level.holds(x, y + 1)};
}

/// Takes out of each pull what a change of brightness, of contrast or of the background's slope
/// would explain, so that none of them moves a match.
void ignore_lighting(std::vector<Sample>& samples, float radius) {
    const auto lighting = [radius](const Sample& sample) {
        return glm::dvec4{1, sample.offset / radius, sample.weight * radius};
    };
    glm::dmat4 normal{1e-6};
    glm::dmat4 shared{0};
    for (const Sample& sample : samples) {
        const glm::dvec4 terms = lighting(sample);
        normal += glm::outerProduct(terms, terms);
        shared += glm::outerProduct(glm::dvec4(sample.pull), terms);
    }
    const glm::dmat4 explained = shared * glm::inverse(normal);
    for (Sample& sample : samples) {
        sample.pull -= Vec4(explained * lighting(sample));
    }
}

/// The score changes with a step in two ways: the image slides under the template's gradients,
/// and misfit crosses its rim. The second matters where objects differ from the template.
struct Samples {
    std::vector<Sample> area;
    std::vector<Sample> rim; ///< their pull is per squared misfit

    Samples(const PatternLevel& level, float radius, const PoseLimits& limits) {
        const float turns = limits.last_angle > limits.first_angle ? 1 / radius : 0;
        const float grows = limits.most_scale > limits.least_scale ? 1 / radius : 0;
        const auto unit = static_cast<float>(1 / std::sqrt(level.variance * level.count));
        area.reserve(level.count);
        level.for_each([&](int x, int y, float value) {
            const Vec2 at = Vec2(x, y) - level.center;
            const auto sample = [&](const Vec2& way) {
                return Sample{
                    {way, turns * (way.x * at.y - way.y * at.x), grows * glm::dot(way, at)},
                    at,
                    (value - static_cast<float>(level.mean)) * unit};
            };
            area.push_back(sample(gradient(level, x, y) * unit));
            if (const Vec2 out = outwards(level, x, y); out != Vec2{0}) {
                rim.push_back(sample(out / 2.0F));
            }
        });
        ignore_lighting(area, radius);
        glm::dmat4 normal{0};
        for (const Sample& sample : area) {
            normal += glm::outerProduct(glm::dvec4(sample.pull), glm::dvec4(sample.pull));
        }
        // Damping holds still what a template cannot fix: a disc's angle, or a bar's place along
        // it.
        const double damping = 1e-3 * (normal[0][0] + normal[1][1]) + 1e-9;
        const glm::mat4 solve{-glm::inverse(normal + glm::dmat4{damping})};
        for (std::vector<Sample>* samples : {&area, &rim}) {
            for (Sample& sample : *samples) {
                sample.pull = solve * sample.pull;
            }
        }
    }
};

/// A pose, and how the image under it compares with the template.
struct Verdict {
    Candidate candidate;
    Vec4 step{0};
    float mean = 0;
    float per_length = 0; ///< scales the window to a length of 1; 0 before the first verdict
    float per_correlation = 0;
};

struct Climber {
    Pose pose;
    Verdict last;
    float stride = 1; ///< what steps are multiplied by, to make up for slow or swinging ones
    bool settled = false;
};

struct alignas(16) PartialSums {
    Vec4 pull{0};
    Vec4 rim_pull{0};
    WindowSums window;
};

/// Each candidate's samples are summed in chunks, so that a few candidates can fill a GPU.
struct Fit {
    Plane image;
    int level;
    const Sample *samples, *rim;
    int sample_count, rim_count, chunks;
    Climber* climbers;
    PartialSums* partial;
    Contrast contrast;
    float reach; ///< of the farthest sample from the centre

    KERMA_HD float base(const Pose& pose) const {
        return image.linear(to_level(pose.position, level) +
                            turn(samples[0].offset, pose.across()));
    }

    KERMA_HD Verdict judge(std::uint64_t i) const {
        PartialSums all;
        for (const PartialSums* part = partial + i * chunks; part < partial + (i + 1) * chunks;
             ++part) {
            all.pull += part->pull;
            all.rim_pull += part->rim_pull;
            all.window = {all.window.sum + part->window.sum,
                          all.window.squares + part->window.squares,
                          all.window.products + part->window.products};
        }
        const Pose& pose = climbers[i].pose;
        const auto count = static_cast<float>(sample_count);
        const float correlation = all.window.correlation(count, base(pose));
        const Candidate scored{pose, score_of(correlation, contrast), correlation < 0};
        if (scored.score < 0.01F) {
            return {scored};
        }
        return {scored, all.pull / all.window.products + all.rim_pull,
                base(pose) + all.window.sum / count, correlation / all.window.products,
                1 / correlation};
    }
};

template <bool Cubic>
struct SumChunk {
    Fit fit;

    KERMA_HD void operator()(std::uint64_t i) const {
        const auto index = static_cast<int>(i);
        const Climber& climber = fit.climbers[index / fit.chunks];
        if (climber.settled && !Cubic) {
            return;
        }
        const Vec2 center = to_level(climber.pose.position, fit.level);
        const Vec2 across = climber.pose.across();
        const float base = fit.base(climber.pose);
        const int length = (fit.sample_count + fit.chunks - 1) / fit.chunks;
        const int first = index % fit.chunks * length;
        PartialSums sums;
        const auto sum_area = [&](auto value_at) {
            for (int s = first; s < glm::min(first + length, fit.sample_count); ++s) {
                const Sample& sample = fit.samples[s];
                const float value = value_at(center + turn(sample.offset, across));
                sums.window.add(value, sample.weight);
                sums.pull += sample.pull * value;
            }
        };
        const float reach = fit.reach * climber.pose.scale + 2;
        if constexpr (Cubic) {
            sum_area([&](const Vec2& at) { return fit.image.cubic(at, base); });
        } else if (fit.image.holds(IVec2(center - reach)) &&
                   fit.image.holds(IVec2(center + reach))) {
            sum_area([&](const Vec2& at) { return fit.image.linear_inside(at) - base; });
        } else {
            sum_area([&](const Vec2& at) { return fit.image.linear(at) - base; });
        }
        const Verdict& last = climber.last;
        for (int s = index % fit.chunks; !Cubic && last.per_length > 0 && s < fit.rim_count;
             s += fit.chunks) {
            const Sample& sample = fit.rim[s];
            const float value = fit.image.linear(center + turn(sample.offset, across));
            const float misfit =
                (value - last.mean) * last.per_length - sample.weight * last.per_correlation;
            sums.rim_pull += sample.pull * (misfit * misfit);
        }
        fit.partial[i] = sums;
    }
};

struct Step {
    Fit fit;
    PoseLimits limits;
    Vec2 last_pixel; ///< at full size
    float radius;
    float close_enough; ///< pixels
    float least_score;

    KERMA_HD void operator()(std::uint64_t i) const {
        Climber& climber = fit.climbers[i];
        if (climber.settled) {
            return;
        }
        const Verdict verdict = fit.judge(i);
        const Verdict last = climber.last;
        Pose& pose = climber.pose;
        if (verdict.candidate.score < last.candidate.score - 0.03F) { // the step was too long
            const Pose& back = last.candidate.pose;
            pose = {(pose.position + back.position) / 2.0F, (pose.angle + back.angle) / 2,
                    (pose.scale + back.scale) / 2};
            climber.stride = 0.5F;
            return;
        }
        climber.last = verdict;
        // The secant rule: a step that repeats a share of the last has fallen short by as much.
        const float repeated =
            glm::dot(verdict.step, last.step) / greater(glm::dot(last.step, last.step), 1e-12F);
        climber.stride = glm::clamp(climber.stride / greater(1 - repeated, 0.5F), 0.4F, 4.0F);
        Vec4 step = verdict.step * climber.stride;
        const float length = glm::length(step);
        // A first step may gain much; later ones gain less than the last did.
        const float score = verdict.candidate.score;
        const float hope = last.per_length > 0 ? 2 * fabsf(score - last.candidate.score) + 0.01F
                                               : 0.02F + 0.15F * lesser(length, 2);
        if (!(length < 1e9F) || score + hope < least_score) {
            climber.settled = true;
            return;
        }
        step /= greater(length, 1); // gradients tell of no more than a pixel
        pose.position += turn(Vec2(step), pose.across()) * static_cast<float>(1 << fit.level);
        pose.position = glm::clamp(pose.position, Vec2{0}, last_pixel);
        pose.angle += step.z / radius;
        if (!limits.all_angles) {
            pose.angle = glm::clamp(pose.angle, limits.first_angle, limits.last_angle);
        }
        pose.scale =
            glm::clamp(pose.scale * (1 + step.w / radius), limits.least_scale, limits.most_scale);
        climber.settled = length < close_enough && (fit.level > 0 || last.per_length > 0);
    }
};

struct Rescore {
    Fit fit;

    KERMA_HD void operator()(std::uint64_t i) const { fit.climbers[i].last = fit.judge(i); }
};

} // namespace

void refine(const Search& search, int level, const PoseLimits& limits, float least_score,
            std::vector<Candidate>& candidates) {
    const Device device = search.image.device();
    const PatternLevel& pattern = search.pattern.levels[level];
    const float radius = glm::length(Vec2(pattern.size)) / 3;
    const Samples samples(pattern, radius, limits);
    const Buffer<Sample> area(device, samples.area);
    const Buffer<Sample> rim(device, samples.rim);
    const int chunks = static_cast<int>(std::sqrt(pattern.count) / (device.is_cuda() ? 1 : 4)) + 1;
    std::vector<Climber> start;
    start.reserve(candidates.size());
    for (const Candidate& candidate : candidates) {
        start.push_back({candidate.pose, {{candidate.pose, -1}}});
    }
    Buffer<Climber> climbers(device, start);
    Buffer<PartialSums> partial(device, climbers.size() * chunks);
    const Fit fit{search.image.level(level),
                  level,
                  area.data(),
                  rim.data(),
                  pattern.count,
                  static_cast<int>(rim.size()),
                  chunks,
                  climbers.data(),
                  partial.data(),
                  search.settings.contrast,
                  glm::length(Vec2(pattern.size)) / 2 + 1};

    const int steps = level == 0 ? 12 : 4;
    for (int step = 1; step <= steps; ++step) {
        search.progress.report(0.7 + 0.3 * step / steps / (1 << level));
        launch(device, partial.size(), SumChunk<false>{fit});
        launch(device, climbers.size(),
               Step{fit, limits, Vec2(search.image.size(0) - 1), radius, level == 0 ? 0.01F : 0.15F,
                    least_score});
    }
    if (level == 0) {
        launch(device, partial.size(), SumChunk<true>{fit});
        launch(device, climbers.size(), Rescore{fit});
    }
    const std::vector<Climber> ends = climbers.to_host();
    for (std::size_t i = 0; i < ends.size(); ++i) {
        candidates[i] = ends[i].last.candidate;
        candidates[i].pose = ends[i].pose;
    }
}

} // namespace kerma::detect
