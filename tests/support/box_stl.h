#pragma once

#include "compute/core/vector.h"

#include <fmt/format.h>

namespace kerma::test {

/// A box as the text of an STL file. With 4 `faces` it lacks those across z.
inline std::string box_stl(const DVec3& low, const DVec3& high, int faces = 6) {
    std::string text = "solid box\n";
    for (int face = 0; face < faces; ++face) {
        const int axis = face / 2;
        const bool at_high = face % 2 == 1;
        const auto corner = [&](int turn) {
            const int u = (axis + (at_high ? 1 : 2)) % 3;
            const int v = 3 - axis - u;
            DVec3 point = at_high ? high : low;
            point[u] = turn == 1 || turn == 2 ? high[u] : low[u];
            point[v] = turn >= 2 ? high[v] : low[v];
            return fmt::format("vertex {} {} {}\n", point.x, point.y, point.z);
        };
        for (const int second : {1, 2}) {
            text += "facet normal 0 0 0\nouter loop\n" + corner(0) + corner(second) +
                    corner(second + 1) + "endloop\nendfacet\n";
        }
    }
    return text + "endsolid box\n";
}

} // namespace kerma::test
