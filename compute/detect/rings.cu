// Round markers: moments pick out likely places in a small copy, and the means on rings about each
// are correlated with the template's. Turning an object changes neither.
#include "compute/core/launch.h"
#include "compute/core/scan.h"
#include "compute/detect/components.h"
#include "compute/detect/methods.h"

#include <map>

namespace kerma::detect {
namespace {

/// The image is shrunk while the template's circle keeps this radius.
constexpr float least_radius = 4.5F;
/// A pixel stands out if its similarity is this many times the mean round it.
constexpr float standing_out = 1.15F;
/// A place is scored at full size if the small copy gives it this share of the threshold.
constexpr float promising = 0.6F;

struct Ring {
    int end;      ///< of its offsets
    float weight; ///< the template's mean on it, normalised over all pixels
    float bowl;   ///< its squared radius, normalised likewise
};

/// The template's inscribed circle, as offsets from the pixel nearest its centre.
struct Circle {
    const IVec2* offsets;
    const Ring* rings;
    int ring_count;
    int radius;
    float roundness; ///< the correlation of the template with its own ring means

    KERMA_HD float count() const { return static_cast<float>(rings[ring_count - 1].end); }

    /// Calls `visit(value, ring)` for each pixel, less the one at the first offset; returns that.
    template <class Visit>
    KERMA_HD float visit_at(const Plane& image, const IVec2& p, Visit visit) const {
        const bool inside = image.holds(p - radius) && image.holds(p + radius);
        const float base = image.at(p.x + offsets[0].x, p.y + offsets[0].y);
        for (int r = 0, i = 0; r < ring_count; ++r) {
            const Ring ring = rings[r];
            for (; i < ring.end; ++i) {
                const IVec2 q = p + offsets[i];
                visit((inside ? image.values[image.offset(q)] : image.at(q.x, q.y)) - base, ring);
            }
        }
        return base;
    }

    /// The second moment about the centre, and the third and fourth of the grey values, each over
    /// the window's own contrast: so exposure does not change them.
    KERMA_HD Vec3 moments(const Plane& image, const IVec2& p) const {
        WindowSums sums;
        const float base =
            visit_at(image, p, [&](float value, const Ring& ring) { sums.add(value, ring.bowl); });
        const float variance = sums.spread(count(), base) / count();
        if (variance == 0) {
            return Vec3{0};
        }
        const float mean = sums.sum / count();
        const float unit = 1 / sqrtf(variance);
        Vec2 higher{0};
        visit_at(image, p, [&](float value, const Ring&) {
            const float z = (value - mean) * unit;
            higher += z * z * z * Vec2{1, z};
        });
        higher /= count();
        return {sums.correlation(count(), base), higher.x, sqrtf(sqrtf(higher.y))};
    }

    /// The correlation of the ring means, each weighted by its ring's size, times the share of the
    /// window's contrast that they hold, over that share in the template. Without the second
    /// factor any smooth shading would match.
    KERMA_HD float correlation(const Plane& image, const IVec2& p) const {
        WindowSums sums;
        Vec2 ring_sum{0}; // and count
        float ring_squares = 0;
        int seen = 0;
        const float base = visit_at(image, p, [&](float value, const Ring& ring) {
            sums.add(value, ring.weight);
            ring_sum += Vec2{value, 1};
            if (++seen == ring.end) {
                ring_squares += ring_sum.x * ring_sum.x / ring_sum.y;
                ring_sum = Vec2{0};
            }
        });
        const float of_means =
            WindowSums{sums.sum, ring_squares, sums.products}.correlation(count(), base);
        const float of_pixels = sums.correlation(count(), base) / roundness;
        return fabsf(of_means) < fabsf(of_pixels) ? of_means : of_pixels;
    }
};

/// Scales a value of each ring to a mean of 0 and a length of 1 over all pixels; returns the length
/// that it had.
double normalise(std::vector<Ring>& rings, float Ring::* value) {
    DVec2 sums{0};
    for (int begin = 0; const Ring& ring : rings) {
        sums += DVec2{1, ring.*value} * (1.0 * ring.*value * (ring.end - begin));
        begin = ring.end;
    }
    const double mean = sums.x / rings.back().end;
    const double length = std::sqrt(std::max(sums.y - sums.x * mean, 1e-20));
    for (Ring& ring : rings) {
        ring.*value = static_cast<float>((ring.*value - mean) / length);
    }
    return length;
}

float inscribed_radius(const PatternLevel& level, const Vec2& center) {
    const Vec2 room = glm::min(center, Vec2(level.size - 1) - center);
    return std::min(room.x, room.y) + 0.5F;
}

/// A level of the template as rings on a device.
struct RingTemplate {
    Buffer<IVec2> offsets;
    Buffer<Ring> rings;
    Circle circle{};
    Vec2 phase{0}; ///< from the pixel that offsets count from to the rings' centre
    Vec3 moments{0};

    RingTemplate(Device device, const PatternLevel& level, const Vec2& center) {
        const IVec2 pivot{glm::floor(center + 0.5F)};
        const float radius = inscribed_radius(level, center);
        std::map<long, std::vector<IVec2>> by_radius;
        level.for_each([&](int x, int y, float) {
            if (const float r = glm::distance(Vec2(x, y), center); r < radius) {
                by_radius[std::lround(r)].emplace_back(x, y);
            }
        });
        std::vector<IVec2> all;
        std::vector<Ring> table;
        WindowSums sums;
        for (const auto& [r, pixels] : by_radius) {
            float sum = 0;
            for (const IVec2& p : pixels) {
                all.push_back(p - pivot);
                sum += level.at(p.x, p.y);
                sums.add(level.at(p.x, p.y), 0);
            }
            table.push_back({static_cast<int>(all.size()), sum / static_cast<float>(pixels.size()),
                             static_cast<float>(r * r)});
        }
        const double spread = table.size() < 2 ? 0 : sums.spread(static_cast<float>(all.size()), 1);
        const double roundness = spread > 0 ? normalise(table, &Ring::weight) / sqrt(spread) : 0;
        if (roundness < 0.1) {
            throw InputError("the template is flat in its ring means, so rings cannot find it. "
                             "Centre it on a round marker, or use ncc");
        }
        normalise(table, &Ring::bowl);
        circle = {all.data(), table.data(), static_cast<int>(table.size()),
                  static_cast<int>(radius) + 1, static_cast<float>(roundness)};
        moments = circle.moments({level.values.data(), level.size}, pivot);
        phase = center - Vec2(pivot);
        offsets = {device, all};
        rings = {device, table};
        circle.offsets = offsets.data();
        circle.rings = rings.data();
    }
};

struct CompareMoments {
    Plane image;
    Circle circle;
    Vec3 wanted;
    Contrast contrast;
    float* radial;
    float* similarity;

    KERMA_HD void operator()(std::uint64_t i) const {
        const Vec3 found = circle.moments(image, image.pixel(i));
        const Vec3 weights{4, 0.25F, 0.5F}; // noise moves the grey values' moments most
        const float same = glm::length(weights * (found - wanted));
        const float reversed = glm::length(weights * (found * Vec3{-1, -1, 1} - wanted));
        const float distance = contrast == Contrast::either ? lesser(same, reversed)
                               : contrast == Contrast::same ? same
                                                            : reversed;
        radial[i] = found.x;
        similarity[i] = 1 / (1 + distance);
    }
};

struct Binarise {
    Plane similarity;
    int radius;
    float* binary;

    KERMA_HD void operator()(std::uint64_t i) const {
        const IVec2 p = similarity.pixel(i);
        float sum = 0;
        for (int y = -radius; y <= radius; ++y) {
            for (int x = -radius; x <= radius; ++x) {
                sum += similarity.at(p.x + x, p.y + y);
            }
        }
        const auto side = static_cast<float>(2 * radius + 1);
        binary[i] = similarity.values[i] > standing_out * sum / (side * side) ? 1 : 0;
    }
};

struct ScoreComponents {
    Plane image;
    Circle circle;
    Contrast contrast;
    const std::uint32_t* labels;
    float* scores;

    KERMA_HD void operator()(std::uint64_t i) const {
        if (labels[i] != 0) {
            scores[i] = greater(score_of(circle.correlation(image, image.pixel(i)), contrast), 0);
        }
    }
};

/// Scores the pixels in and next to a promising one of the small copy.
struct ScoreFullSize {
    Plane image;
    Circle circle;
    Contrast contrast;
    Plane coarse_scores;
    int level;
    float least_coarse_score;
    float* scores;

    KERMA_HD void operator()(std::uint64_t i) const {
        const IVec2 p = image.pixel(i);
        const IVec2 low{glm::floor(to_level(Vec2(p), level))};
        float best = 0;
        for (int corner = 0; corner < 4; ++corner) {
            best = greater(best, coarse_scores.at(low.x + corner % 2, low.y + corner / 2));
        }
        if (best >= least_coarse_score) {
            scores[i] = greater(score_of(circle.correlation(image, p), contrast), 0);
        }
    }
};

struct FlagPeaks {
    Plane scores;
    float threshold;
    std::uint8_t* flags;

    KERMA_HD void operator()(std::uint64_t i) const {
        const float score = scores.values[i];
        if (score < threshold) {
            return;
        }
        const IVec2 p = scores.pixel(i);
        bool highest = true;
        for (int near = 0; near < 9; ++near) {
            highest = highest && scores.at(p.x + near % 3 - 1, p.y + near / 3 - 1) <= score;
        }
        flags[i] = highest ? 1 : 0;
    }
};

struct Spot {
    Vec2 position;
    float score;
    bool reversed;
};

/// Places a peak between pixels, by a parabola each way.
struct LocatePeak {
    Plane image;
    Circle circle;
    const std::uint32_t* pixels;
    Spot* spots;

    KERMA_HD void operator()(std::uint64_t i) const {
        const IVec2 p = image.pixel(pixels[i]);
        const float here = circle.correlation(image, p);
        const auto at = [&](int x, int y) {
            return circle.correlation(image, p + IVec2{x, y}) / here;
        };
        const Vec2 before{at(-1, 0), at(0, -1)};
        const Vec2 after{at(1, 0), at(0, 1)};
        const Vec2 shift = (after - before) / (2.0F * glm::max(2.0F - before - after, 1e-6F));
        spots[i] = {Vec2(p) + glm::clamp(shift, -0.5F, 0.5F), fabsf(here), here < 0};
    }
};

/// Neighbouring components get different greys.
Image picture_of(const Buffer<std::uint32_t>& labels, const IVec2& size) {
    Image image{size};
    for (const std::uint32_t label : labels.to_host()) {
        image.values.push_back(label == 0 ? 0 : static_cast<float>(96 + label * 37 % 160));
    }
    return image;
}

} // namespace

Detection search_rings(const Search& search) {
    const Device device = search.image.device();
    const Settings& settings = search.settings;
    const std::vector<PatternLevel>& levels = search.pattern.levels;
    const Vec2 marker{search.pattern.marker_offset.value_or(DVec2{0})};
    const Vec2 center = levels[0].center + marker;
    int level = 0;
    while (level + 1 < std::ssize(levels) && levels[level + 1].variance >= 0.25 &&
           inscribed_radius(levels[level + 1], to_level(center, level + 1)) >= least_radius) {
        ++level;
    }
    const RingTemplate fine(device, levels[0], center);
    const RingTemplate coarse(device, levels[level], to_level(center, level));
    const Plane image = search.image.level(0);
    const Plane small = search.image.level(level);
    const std::size_t count = small.count();

    Buffer<float> radial(device, count);
    Buffer<float> similarity(device, count);
    Buffer<float> binary(device, count);
    launch(device, count,
           CompareMoments{small, coarse.circle, coarse.moments, settings.contrast, radial.data(),
                          similarity.data()});
    search.progress.report(0.3);
    launch(device, count,
           Binarise{{similarity.data(), small.size}, coarse.circle.radius, binary.data()});
    const Buffer<std::uint32_t> labels =
        label_components(binary, small.size, 4 * coarse.circle.radius);
    search.progress.report(0.5);

    const auto threshold = static_cast<float>(std::min(settings.threshold, perfect_score));
    Buffer<float> coarse_scores(device, count);
    Buffer<float> scores(device, image.count());
    Buffer<std::uint8_t> flags(device, image.count());
    launch(device, count,
           ScoreComponents{small, coarse.circle, settings.contrast, labels.data(),
                           coarse_scores.data()});
    launch(device, scores.size(),
           ScoreFullSize{image,
                         fine.circle,
                         settings.contrast,
                         {coarse_scores.data(), small.size},
                         level,
                         promising * threshold,
                         scores.data()});
    search.progress.report(0.9);
    launch(device, flags.size(), FlagPeaks{{scores.data(), image.size}, threshold, flags.data()});
    const Buffer<std::uint32_t> peaks = select_indices(flags);
    Buffer<Spot> spots(device, peaks.size());
    launch(device, spots.size(), LocatePeak{image, fine.circle, peaks.data(), spots.data()});

    Detection detection;
    for (const Spot& spot : spots.to_host()) {
        detection.matches.push_back({.position = DVec2(spot.position + fine.phase - marker),
                                     .score = spot.score,
                                     .reversed = spot.reversed});
    }
    keep_best(detection.matches, detection.warnings);
    if (settings.keep_stages) {
        detection.stages = {{"Shrunk", {small.size, search.image.padded(level, 0, 0).to_host()}},
                            {"Radial moment", {small.size, radial.to_host()}},
                            {"Similarity", {small.size, similarity.to_host()}},
                            {"Binary map", {small.size, binary.to_host()}},
                            {"Components", picture_of(labels, small.size)},
                            {"Score map", {image.size, scores.to_host()}}};
    }
    return detection;
}

} // namespace kerma::detect
