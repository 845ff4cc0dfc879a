// What a shape's cuts leave of it.
#pragma once

#include "compute/model/shape.h"

namespace kerma {

/// Its cuts, with normals of length 1. Those that a scene's check refuses are left out, since the
/// window draws a scene while it is being mended.
std::vector<CutPlane> unit_cuts(const Shape& shape);

/// Whether it has cuts, and they leave no volume of it.
bool is_cut_to_nothing(const Shape& shape);

/// The least width of what the cuts leave of its box, along its own axes and their normals.
double thickness_mm(const Shape& shape);

} // namespace kerma
