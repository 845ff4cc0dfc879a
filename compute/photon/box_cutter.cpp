#include "compute/photon/box_cutter.h"

#include <algorithm>
#include <array>

namespace kerma::photon {
namespace {

struct Cut {
    int axis = 0;
    int at = 0; ///< the first cell of the upper part
};

/// What one pass over a box's cells shows.
struct Survey {
    std::array<std::vector<float>, 3> slices; ///< the highest majorant in each, along each axis
    float highest = 0;
    double mean = 0;
};

class BoxCutter {
public:
    /// `wall_steps` is what crossing a wall counts for, beside one tentative collision.
    BoxCutter(const Grid& cells, std::span<const float> per_mm, double wall_steps)
        : cells_(cells), per_mm_(per_mm), wall_steps_(wall_steps) {}

    /// Appends the box or its parts, and returns their steps. A cut that gains nothing itself may
    /// open the way to one that does, as between two ribs; so it is made, and undone if none did.
    double cut(const CellBox& box, std::vector<CellBox>& boxes) const { // NOLINT(misc-no-recursion)
        const Survey survey = take_survey(box);
        const DVec3 size = size_mm(box);
        const double whole = steps(size, survey.highest);
        const double most_to_gain = product(size) * (survey.highest - survey.mean);
        const std::size_t before = boxes.size();
        if (most_to_gain > wall_steps_ * product(size) / largest(size) / 2 &&
            largest(box.high - box.low) > 1) {
            const Cut chosen = choose_cut(box, survey, whole);
            CellBox lower = box;
            CellBox upper = box;
            lower.high[chosen.axis] = upper.low[chosen.axis] = chosen.at;
            const double lower_steps = cut(lower, boxes);
            if (const double parts = lower_steps + cut(upper, boxes); parts < whole) {
                return parts;
            }
        }
        boxes.resize(before);
        boxes.push_back(box);
        return whole;
    }

private:
    DVec3 size_mm(const CellBox& box) const {
        return DVec3(box.high - box.low) * cells_.spacing_mm;
    }

    double steps(const DVec3& size, float majorant) const {
        return wall_steps_ * (size.x * size.y + size.y * size.z + size.z * size.x) / 2 +
               product(size) * majorant;
    }

    Survey take_survey(const CellBox& box) const {
        Survey survey;
        for (int axis = 0; axis < 3; ++axis) {
            survey.slices.at(axis).resize(box.high[axis] - box.low[axis]);
        }
        box.for_each([&](const IVec3& cell) {
            const float majorant = per_mm_[cells_.offset(cell)];
            for (int axis = 0; axis < 3; ++axis) {
                float& highest = survey.slices.at(axis)[cell[axis] - box.low[axis]];
                highest = std::max(highest, majorant);
            }
            survey.mean += majorant;
        });
        survey.highest = std::ranges::max(survey.slices[0]);
        survey.mean /= product(box.high - box.low);
        return survey;
    }

    /// The cut that saves the most steps or, if none saves any, halves the longest side.
    Cut choose_cut(const CellBox& box, const Survey& survey, double fewest) const {
        const DVec3 size = size_mm(box);
        Cut best;
        double longest = 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (box.high[axis] - box.low[axis] > 1 && size[axis] > longest) {
                longest = size[axis];
                best = {axis, (box.low[axis] + box.high[axis]) / 2};
            }
        }
        for (int axis = 0; axis < 3; ++axis) {
            const std::span<const float> slices = survey.slices.at(axis);
            for (int count = 1; count < std::ssize(slices); ++count) {
                DVec3 lower = size;
                DVec3 upper = size;
                lower[axis] = count * cells_.spacing_mm[axis];
                upper[axis] -= lower[axis];
                const double parts = steps(lower, std::ranges::max(slices.first(count))) +
                                     steps(upper, std::ranges::max(slices.subspan(count)));
                if (parts < fewest) {
                    fewest = parts;
                    best = {axis, box.low[axis] + count};
                }
            }
        }
        return best;
    }

    const Grid& cells_;
    std::span<const float> per_mm_;
    double wall_steps_;
};

} // namespace

std::vector<CellBox> cut_into_boxes(const Grid& cells, std::span<const float> per_mm,
                                    std::size_t most_boxes) {
    for (int wall_steps = 1;; wall_steps *= 4) {
        std::vector<CellBox> boxes;
        BoxCutter(cells, per_mm, wall_steps).cut({IVec3{0}, cells.size}, boxes);
        if (boxes.size() <= most_boxes) {
            return boxes;
        }
    }
}

} // namespace kerma::photon
