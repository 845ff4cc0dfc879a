#pragma once

namespace kerma {

enum class ShapeKind { box, sphere, cylinder, hexagon, quadric, mesh };

/// How many planes may cut a shape: enough for an eighth.
inline constexpr int max_cuts = 3;

} // namespace kerma
