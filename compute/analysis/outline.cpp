#include "compute/analysis/outline.h"

#include <algorithm>
#include <array>

namespace kerma {
namespace {

/// Cuts slabs one after the other, along the structure's own axes.
class Cutter {
public:
    Cutter(const DVec3& point, const DVec3& normal)
        : normal_(normal), level_(glm::dot(point, normal)) {}

    bool cuts(const Bounds& box) const {
        return std::abs(height(box.center())) <= glm::dot(glm::abs(normal_), box.size()) / 2 + 1e-9;
    }

    /// Each edge sweeps a wall, a rectangle, which the plane cuts in one segment or not at all.
    void cut_walls(const Slab& slab) {
        if (slab.low_mm != roof_mm_) {
            close_face();
        }
        std::vector<DVec3> roof;
        const double at_floor = height({0, 0, slab.low_mm});
        const double at_roof = height({0, 0, slab.high_mm});
        const double least = -std::max(at_floor, at_roof);
        const double most = -std::min(at_floor, at_roof);
        for (const Edge& edge : slab.edges) {
            const double from = glm::dot(glm::dvec2(edge.from), glm::dvec2(normal_));
            const double to = glm::dot(glm::dvec2(edge.to), glm::dvec2(normal_));
            if (std::max(from, to) < least || std::min(from, to) > most) {
                continue;
            }
            const std::array corners{DVec3(edge.from, slab.low_mm), DVec3(edge.to, slab.low_mm),
                                     DVec3(edge.to, slab.high_mm), DVec3(edge.from, slab.high_mm)};
            const std::array heights{from + at_floor, to + at_floor, to + at_roof, from + at_roof};
            cut_wall(corners, heights, roof);
        }
        close_face();
        face_ = std::move(roof);
        roof_mm_ = slab.high_mm;
    }

    std::vector<Segment> finish() && {
        close_face();
        return std::move(segments_);
    }

private:
    double height(const DVec3& point) const { return glm::dot(point, normal_) - level_; }

    /// The wall's sides are its foot, an end, its top and the other end.
    void cut_wall(const std::array<DVec3, 4>& corners, const std::array<double, 4>& heights,
                  std::vector<DVec3>& roof) {
        std::optional<DVec3> start;
        for (std::size_t a = 0; a < corners.size(); ++a) {
            const std::size_t b = (a + 1) % corners.size();
            if ((heights[a] > 0) == (heights[b] > 0)) {
                continue;
            }
            const DVec3 point =
                glm::mix(corners[a], corners[b], heights[a] / (heights[a] - heights[b]));
            if (a % 2 == 0) {
                (a == 0 ? face_ : roof).push_back(point);
            }
            if (start) {
                segments_.push_back({*start, point});
            }
            start = point;
        }
    }

    /// Where two slabs meet, the surface is what just one of them covers: so the crossings of
    /// both, in order along the cut, pair up.
    void close_face() {
        const DVec3 along{-normal_.y, normal_.x, 0};
        std::ranges::sort(face_, {},
                          [&along](const DVec3& point) { return glm::dot(point, along); });
        for (std::size_t i = 1; i < face_.size(); i += 2) {
            if (glm::distance(face_[i - 1], face_[i]) > 1e-9) {
                segments_.push_back({face_[i - 1], face_[i]});
            }
        }
        face_.clear();
    }

    DVec3 normal_;
    double level_;
    std::vector<Segment> segments_;
    std::vector<DVec3> face_; ///< crossings at the height `roof_mm_`
    double roof_mm_ = 0;
};

} // namespace

std::vector<Segment> outline(const Structure& structure, const DVec3& point_mm,
                             const DVec3& normal) {
    Cutter cutter(point_mm * structure.axes, normal * structure.axes);
    Bounds box = structure.own_bounds;
    for (const Slab& slab : structure.slabs) {
        box.low.z = slab.low_mm;
        box.high.z = slab.high_mm;
        if (cutter.cuts(box)) {
            cutter.cut_walls(slab);
        }
    }
    std::vector<Segment> segments = std::move(cutter).finish();
    for (Segment& segment : segments) {
        segment = {structure.axes * segment.from_mm, structure.axes * segment.to_mm};
    }
    return segments;
}

} // namespace kerma
