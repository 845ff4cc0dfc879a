// Masked normalised correlation: all poses on a small copy, then only the best on larger ones.
#include "compute/core/units.h"
#include "compute/detect/coarse.h"
#include "compute/detect/overlap.h"
#include "compute/detect/refine.h"

namespace kerma::detect {
namespace {

/// In products of a template's pixel and an image's. A core does about 2e10 in a second.
constexpr double comfortable_work = 1e10;
constexpr double most_work = 5e12;

/// On a small copy, a candidate is dropped for one that covers it only if that leads by so much.
constexpr double safe_lead = 0.15;

bool turns(const Search& search) {
    return search.settings.angles_deg || !search.pattern.round;
}

PoseLimits limits_of(const Search& search) {
    const Settings& settings = search.settings;
    const Range angles = settings.angles_deg.value_or(Range{0, turns(search) ? 360.0 : 0.0});
    double span = angles.to - angles.from;
    span = span < 0 ? span + 360 * std::ceil(-span / 360) : std::min(span, 360.0);
    return {static_cast<float>(angles.from * radians_per_degree),
            static_cast<float>((angles.from + span) * radians_per_degree), span == 360,
            static_cast<float>(settings.scales.from), static_cast<float>(settings.scales.to)};
}

double work_at(const Search& search, int level, const PoseLimits& limits) {
    const PatternLevel& pattern = search.pattern.levels[level];
    const PoseSteps steps(pattern, limits);
    const DVec2 size = search.image.size(level);
    double taps = 0;
    for (const double scale : steps.scales) {
        taps += scale * scale * pattern.count * static_cast<double>(steps.angles.size());
    }
    return taps * size.x * size.y;
}

/// Shrinking stops before the template gets too small or its thin parts fade, unless the search
/// would then take long.
int top_level(const Search& search, const PoseLimits& limits) {
    int level = 0;
    for (; level + 1 < std::ssize(search.pattern.levels); ++level) {
        const PatternLevel& next = search.pattern.levels[level + 1];
        const double pixels = 1.0 * next.count * limits.least_scale * limits.least_scale;
        const bool distinct = pixels >= 100 && next.variance >= 0.35;
        const IVec2 size = search.image.size(level + 1);
        if (std::min(size.x, size.y) < 2 || pixels < 16 ||
            (!distinct && work_at(search, level, limits) < comfortable_work)) {
            break;
        }
    }
    if (work_at(search, level, limits) > most_work) {
        throw InputError("this search would take minutes. Narrow the angles or the scales, crop "
                         "the image, or use a template that is less long and thin");
    }
    return level;
}

/// What a match at the threshold may score on a small copy: at worst all its misfit is still
/// there, but only part of the template's contrast.
double least_score_at(const PatternLevel& level, double threshold) {
    const double misfit = 1 / (threshold * threshold) - 1;
    return (0.9 + 0.07 * level.variance) / std::sqrt(1 + misfit / level.variance);
}

/// The share of its score that a match keeps half a step from its place and angle.
double kept_between_steps(const PatternLevel& level) {
    double changes = 0;
    level.for_each([&](int x, int y, float value) {
        changes += level.holds(x + 1, y) ? std::pow(level.at(x + 1, y) - value, 2) : 0;
        changes += level.holds(x, y + 1) ? std::pow(level.at(x, y + 1) - value, 2) : 0;
    });
    return std::max(1 - changes / (6 * level.variance * level.count), 0.35);
}

std::vector<Match> matches_of(const std::vector<Candidate>& candidates, bool with_angles) {
    std::vector<Match> matches;
    matches.reserve(candidates.size());
    for (const auto& [pose, score, reversed] : candidates) {
        // Rounded, so that an angle a hair below 0 is not given as 360.
        const double angle = std::round(pose.angle / radians_per_degree * 100) / 100;
        matches.push_back(
            {.position = pose.position,
             .angle_deg = with_angles ? std::optional{std::fmod(angle + 1080, 360)} : std::nullopt,
             .scale = pose.scale,
             .score = score,
             .reversed = reversed});
    }
    return matches;
}

void drop_hopeless(std::vector<Candidate>& candidates, const Search& search) {
    std::vector<Match> matches = matches_of(candidates, true);
    std::vector<Candidate> kept;
    for (const std::size_t i : drop_overlapped(matches, search.pattern.levels[0].size,
                                               search.settings.max_overlap, safe_lead)) {
        kept.push_back(candidates[i]);
    }
    candidates = std::move(kept);
}

} // namespace

Detection search_ncc(const Search& search) {
    const std::vector<PatternLevel>& levels = search.pattern.levels;
    const double threshold = search.settings.threshold;
    const PoseLimits limits = limits_of(search);
    const int top = top_level(search, limits);
    Detection detection;
    std::vector<Candidate> candidates =
        search_coarsely(search, top, limits,
                        static_cast<float>(least_score_at(levels[top], threshold) *
                                           kept_between_steps(levels[top])),
                        detection);
    for (int level = top; level >= 0 && !candidates.empty(); --level) {
        const double least = level > 0 ? least_score_at(levels[level], threshold)
                                       : std::min(threshold, perfect_score);
        refine(search, level, limits, static_cast<float>(least), candidates);
        std::erase_if(candidates, [least](const Candidate& one) { return one.score < least; });
        if (level > 0) {
            drop_hopeless(candidates, search);
        }
    }
    detection.matches = matches_of(candidates, turns(search));
    return detection;
}

} // namespace kerma::detect
