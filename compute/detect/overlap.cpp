#include "compute/detect/overlap.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace kerma::detect {
namespace {

constexpr double narrow_win = 0.02;
constexpr double same_angle_deg = 5;

double cross(const DVec2& a, const DVec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// Clips one convex outline by each side of the other (Sutherland and Hodgman).
double shared_area(const std::array<DVec2, 4>& a, const std::array<DVec2, 4>& b) {
    std::array<DVec2, 16> outline{a[0], a[1], a[2], a[3]};
    std::size_t count = 4;
    for (std::size_t side = 0; side < 4; ++side) {
        const DVec2 along = b[(side + 1) % 4] - b[side];
        const std::array<DVec2, 16> before = outline;
        const std::size_t corners = std::min<std::size_t>(std::exchange(count, 0), 8);
        for (std::size_t i = 0; i < corners; ++i) {
            const DVec2& from = before[i];
            const DVec2& to = before[i + 1 < corners ? i + 1 : 0];
            const double from_inside = cross(along, from - b[side]);
            const double to_inside = cross(along, to - b[side]);
            if (from_inside >= 0) {
                outline[count++] = from;
            }
            if ((from_inside >= 0) != (to_inside >= 0)) {
                outline[count++] = glm::mix(from, to, from_inside / (from_inside - to_inside));
            }
        }
    }
    double twice = 0;
    for (std::size_t i = 2; i < count; ++i) {
        twice += cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
    }
    return twice / 2;
}

bool same_angle(const Match& a, const Match& b) {
    return std::abs(std::remainder(a.angle_deg.value_or(0) - b.angle_deg.value_or(0), 360)) <
           same_angle_deg;
}

} // namespace

double overlap(const Match& a, const Match& b, const IVec2& template_size) {
    const DVec2 smaller = DVec2(template_size) * std::min(a.scale, b.scale);
    return shared_area(a.corners(template_size), b.corners(template_size)) /
           (smaller.x * smaller.y);
}

std::vector<std::size_t> drop_overlapped(std::vector<Match>& matches, const IVec2& template_size,
                                         double max_overlap, double lead) {
    std::vector<std::size_t> order(matches.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&matches](std::size_t i) { return matches[i].score; });
    double reach = 1;
    for (const Match& match : matches) {
        reach = std::max(reach, match.scale * glm::length(DVec2(template_size)));
    }
    const double same_place = std::max(1.0, std::min(template_size.x, template_size.y) / 16.0);

    const auto beats = [&](Match& better, const Match& match) {
        const double distance = glm::distance(better.position, match.position);
        const bool repeats = distance < same_place && (lead == 0 || same_angle(better, match));
        const bool wins = repeats || (better.score - match.score >= lead && distance < reach &&
                                      overlap(better, match, template_size) > max_overlap + 1e-9);
        better.ambiguous |=
            wins && better.score - match.score < narrow_win && !same_angle(better, match);
        return wins;
    };
    std::unordered_map<int, std::vector<std::size_t>> kept_in_cell;
    std::vector<std::size_t> kept;
    for (const std::size_t i : order) {
        constexpr int row = 1 << 15;
        const IVec2 at{matches[i].position / reach};
        const int cell = at.y * row + at.x;
        const auto beaten_from = [&](int step) {
            const auto near = kept_in_cell.find(cell + step);
            return near != kept_in_cell.end() &&
                   std::ranges::any_of(near->second, [&](std::size_t better) {
                       return beats(matches[better], matches[i]);
                   });
        };
        if (std::ranges::none_of(
                std::array{0, -1, 1, -row, row, -row - 1, -row + 1, row - 1, row + 1},
                beaten_from)) {
            kept_in_cell[cell].push_back(i);
            kept.push_back(i);
        }
    }
    return kept;
}

} // namespace kerma::detect
