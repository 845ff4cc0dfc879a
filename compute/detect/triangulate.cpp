#include "compute/detect/triangulate.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace kerma::detect {
namespace {

/// Rays that meet at under 2 degrees do not fix a point.
constexpr double least_sine = 0.035;

/// From a shadow back towards its source.
struct Sightline {
    DVec3 shadow_mm;
    DVec3 direction;
    double length_mm;

    /// Endless for a point that is not between the panel and the source.
    double distance_to(const DVec3& point_mm) const {
        const double along = glm::dot(point_mm - shadow_mm, direction);
        return along < 0 || along > length_mm
                   ? HUGE_VAL
                   : glm::distance(point_mm, shadow_mm + along * direction);
    }
};

using Sightlines = std::vector<std::vector<Sightline>>;

std::vector<Sightline> sightlines_of(const View& view) {
    if (view.shadows.size() > max_shadows) {
        throw InputError("detector '{}' has {} matches; the limit is {}. Raise the threshold",
                         view.name, view.shadows.size(), max_shadows);
    }
    const DVec2 size{view.panel.size};
    std::vector<Sightline> lines;
    for (const DVec2& shadow : view.shadows) {
        if (glm::clamp(shadow, DVec2{-1}, size) != shadow) {
            throw InputError("a match at {:g}, {:g} lies outside detector '{}', of {} x {} pixels; "
                             "give each detector the matches from its own image",
                             shadow.x, shadow.y, view.name, size.x, size.y);
        }
        const DVec3 at = view.panel.to_patient({shadow.x, size.y - 1 - shadow.y, 0});
        lines.push_back(view.source_mm ? Sightline{at, glm::normalize(*view.source_mm - at),
                                                   glm::distance(*view.source_mm, at)}
                                       : Sightline{at, view.panel.axes[2], HUGE_VAL});
    }
    return lines;
}

/// Which of one view's rays may pass near a ray of another. The rays of both lie in planes through
/// the two sources, so only those in nearly the same plane can.
class EpipolarOrder {
public:
    EpipolarOrder(const View& from, const View& to, std::span<const Sightline> lines)
        : own_mm_(from.source_mm), other_mm_(to.source_mm) {
        const DVec3 axis = own_mm_ && other_mm_ ? *other_mm_ - *own_mm_
                           : other_mm_          ? from.panel.axes[2]
                           : own_mm_            ? to.panel.axes[2]
                                                : glm::cross(from.panel.axes[2], to.panel.axes[2]);
        length_ = glm::length(axis);
        axes_ = view_axes(length_ > 0 ? axis : DVec3{0, 1, 0});
        for (int i = 0; i < std::ssize(lines); ++i) {
            const DVec2 plane = plane_of(lines[i], other_mm_, own_mm_);
            shortest_ = std::min(shortest_, glm::length(plane));
            angles_.emplace_back(angle_of(plane), i);
        }
        std::ranges::sort(angles_);
    }

    /// In their order: all that pass within `mm`, and some more.
    std::vector<int> near(const Sightline& line, double mm) const {
        const DVec2 plane = plane_of(line, own_mm_, other_mm_);
        const double sine = mm / (length_ * shortest_ * glm::length(plane));
        const double width = (sine < 1 ? std::asin(sine) : std::numbers::pi / 2) + 1e-12;
        std::vector<int> found;
        for (const double turn : {-std::numbers::pi, 0.0, std::numbers::pi}) {
            const double middle = angle_of(plane) + turn;
            for (auto at = std::ranges::lower_bound(angles_, std::pair{middle - width, 0});
                 at != angles_.end() && at->first <= middle + width; ++at) {
                found.push_back(at->second);
            }
        }
        std::ranges::sort(found);
        found.erase(std::ranges::unique(found).begin(), found.end());
        return found;
    }

private:
    /// Two rays are at least `length_` times the cross product of these apart.
    DVec2 plane_of(const Sightline& line, const std::optional<DVec3>& source_mm,
                   const std::optional<DVec3>& opposite_mm) const {
        return source_mm ? DVec2(line.direction * axes_)
               : opposite_mm
                   ? DVec2((line.shadow_mm - *opposite_mm) * axes_)
                   : DVec2{1, glm::dot(line.shadow_mm, axes_[2]) / far_mm} * std::sqrt(far_mm);
    }

    /// Of a plane, so from 0 to π.
    static double angle_of(const DVec2& plane) {
        return std::fmod(std::atan2(plane.y, plane.x) + std::numbers::pi, std::numbers::pi);
    }

    /// Two parallel beams have parallel planes, which are taken to meet so far away.
    static constexpr double far_mm = 1e6;

    std::optional<DVec3> own_mm_, other_mm_;
    double length_ = 0;
    DMat3 axes_{1};
    double shortest_ = HUGE_VAL;
    std::vector<std::pair<double, int>> angles_; ///< rising, each with its ray
};

/// Puts a marker at the point nearest its rays. False unless it is near them all.
bool place(Marker& marker, const Sightlines& lines, double tolerance_mm) {
    DMat3 normal{0};
    DVec3 sum{0};
    std::vector<Sightline> own;
    for (std::size_t view = 0; view < lines.size(); ++view) {
        if (marker.shadows[view]) {
            const Sightline& line = own.emplace_back(lines[view][*marker.shadows[view]]);
            const DMat3 across = DMat3{1} - glm::outerProduct(line.direction, line.direction);
            normal += across;
            sum += across * line.shadow_mm;
        }
    }
    if (glm::determinant(normal) < 2 * least_sine * least_sine) {
        return false;
    }
    marker.position_mm = glm::inverse(normal) * sum;
    double squares = 0;
    for (const Sightline& line : own) {
        const double distance = line.distance_to(marker.position_mm);
        if (distance > tolerance_mm) {
            return false;
        }
        squares += distance * distance;
    }
    marker.residual_mm = std::sqrt(squares / static_cast<double>(own.size()));
    return true;
}

/// `line` is one of the marker's, and `orders` lead from its view to each.
void add_other_views(Marker& marker, const Sightline& line, std::span<const EpipolarOrder> orders,
                     const Sightlines& lines, double tolerance_mm) {
    for (std::size_t view = 0; view < lines.size(); ++view) {
        const std::vector<int> near =
            marker.shadows[view] ? std::vector<int>{} : orders[view].near(line, 2 * tolerance_mm);
        if (!near.empty()) {
            Marker wider = marker;
            wider.shadows[view] = std::ranges::min(near, {}, [&](int shadow) {
                return lines[view][shadow].distance_to(marker.position_mm);
            });
            if (place(wider, lines, tolerance_mm)) {
                marker = wider;
            }
        }
    }
}

std::ptrdiff_t view_count(const Marker& marker) {
    return std::ssize(marker.shadows) - std::ranges::count(marker.shadows, std::optional<int>{});
}

/// Every set of rays that meet: those of the most views first, and then the closest.
std::vector<Marker> meetings(std::span<const View> views, const Sightlines& lines,
                             double tolerance_mm) {
    std::vector<Marker> found;
    std::set<std::vector<std::optional<int>>> known;
    for (std::size_t a = 0; a + 1 < lines.size(); ++a) {
        std::vector<EpipolarOrder> orders;
        orders.reserve(lines.size());
        for (std::size_t b = 0; b < lines.size(); ++b) {
            orders.emplace_back(views[a], views[b], lines[b]);
        }
        for (std::size_t b = a + 1; b < lines.size(); ++b) {
            for (int own = 0; own < std::ssize(lines[a]); ++own) {
                for (const int other : orders[b].near(lines[a][own], 2 * tolerance_mm)) {
                    Marker marker{.shadows = std::vector<std::optional<int>>(lines.size())};
                    marker.shadows[a] = own;
                    marker.shadows[b] = other;
                    if (!place(marker, lines, tolerance_mm)) {
                        continue;
                    }
                    add_other_views(marker, lines[a][own], orders, lines, tolerance_mm);
                    if (view_count(marker) == 2 || known.insert(marker.shadows).second) {
                        found.push_back(marker);
                    }
                }
            }
        }
    }
    std::ranges::stable_sort(found, {}, [](const Marker& marker) {
        return std::pair{-view_count(marker), marker.residual_mm};
    });
    return found;
}

void require_parallax(std::span<const View> views) {
    const auto differs = [&views](const View& view) {
        return glm::length(glm::cross(view.panel.axes[2], views[0].panel.axes[2])) >= least_sine ||
               (view.source_mm && views[0].source_mm &&
                glm::length(glm::cross(*view.source_mm - *views[0].source_mm, view.panel.axes[2])) >
                    1);
    };
    if (std::ranges::none_of(views, differs)) {
        throw InputError("triangulation takes two or more detectors that look from different "
                         "directions; give each a source of its own");
    }
}

} // namespace

View view_of(const Detector& detector, const Scene& scene) {
    const Source& source = source_of(detector, scene);
    if (!casts_sharp_shadows(source)) {
        throw InputError("detector '{}' faces '{}', but triangulation needs a point, cone or "
                         "parallel source",
                         detector.name, source.name);
    }
    return {detector.name, panel_grid(detector, source),
            source.has_parallel_rays() ? std::nullopt : std::optional{source.start_mm()}};
}

std::vector<Marker> triangulate(std::span<const View> views, double tolerance_mm,
                                Warnings& warnings) {
    if (!std::isfinite(tolerance_mm) || tolerance_mm <= 0) {
        throw InputError("the tolerance is {} mm; it must be above 0", tolerance_mm);
    }
    require_parallax(views);
    Sightlines lines;
    std::ptrdiff_t unpaired = 0;
    for (const View& view : views) {
        unpaired += std::ssize(lines.emplace_back(sightlines_of(view)));
    }
    std::vector<Marker> markers;
    std::vector owners(views.size(), std::vector<std::optional<std::size_t>>(max_shadows));
    for (const Marker& meeting : meetings(views, lines, tolerance_mm)) {
        bool taken = false;
        for (std::size_t view = 0; view < views.size(); ++view) {
            const std::optional<int> shadow = meeting.shadows[view];
            if (const auto owner = shadow ? owners[view][*shadow] : std::nullopt) {
                Marker& marker = markers[*owner];
                taken = true;
                marker.ambiguous |= view_count(marker) == view_count(meeting) &&
                                    meeting.residual_mm < marker.residual_mm + tolerance_mm / 4;
            }
        }
        if (taken) {
            continue;
        }
        for (std::size_t view = 0; view < views.size(); ++view) {
            if (const std::optional<int> shadow = meeting.shadows[view]) {
                owners[view][*shadow] = markers.size();
            }
        }
        markers.push_back(meeting);
        unpaired -= view_count(meeting);
    }
    std::ranges::sort(markers, {}, &Marker::shadows);
    if (unpaired > 0) {
        warnings.push_back(fmt::format(
            "Matches with no partner within {:g} mm in another view: {}.", tolerance_mm, unpaired));
    }
    if (std::ranges::any_of(markers, &Marker::ambiguous)) {
        warnings.emplace_back("Some markers lie in one plane with the sources, so their matches "
                              "can be paired in more than one way. Add a view, or tilt one.");
    }
    return markers;
}

} // namespace kerma::detect
