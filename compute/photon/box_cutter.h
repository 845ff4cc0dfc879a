#pragma once

#include "compute/model/grid.h"

#include <span>
#include <vector>

namespace kerma::photon {

/// The cells from `low` up to, but not including, `high`.
struct CellBox {
    IVec3 low{0};
    IVec3 high{0};

    template <class Visit>
    void for_each(Visit visit) const {
        for (int k = low.z; k < high.z; ++k) {
            for (int j = low.y; j < high.y; ++j) {
                for (int i = low.x; i < high.x; ++i) {
                    visit(IVec3{i, j, k});
                }
            }
        }
    }
};

/// Cuts a grid into at most so many boxes, so that Woodcock tracking with one majorant to a box
/// takes few steps. `per_mm` is the majorant of each cell. Photons that come evenly from all
/// directions enter a box in proportion to a quarter of its surface, and stop in it in proportion
/// to its volume times its majorant.
std::vector<CellBox> cut_into_boxes(const Grid& cells, std::span<const float> per_mm,
                                    std::size_t most_boxes);

} // namespace kerma::photon
