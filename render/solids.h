// Shapes as things to draw.
#pragma once

#include "compute/analysis/outline.h"
#include "compute/model/shape.h"
#include "render/camera.h"
#include "render/surface.h"

#include <array>
#include <span>

namespace kerma::render {

using Triangle = std::array<DVec3, 3>;

/// Where a plane cuts triangles.
std::vector<Segment> cut(const std::vector<Triangle>& triangles, const DVec3& point_mm,
                         const DVec3& normal);

bool meets_plane(const Bounds& bounds, const DVec3& point_mm, const DVec3& normal);

/// In its place, and in the usual colour.
Surface surface_of(const Shape& shape);

/// Where a plane cuts a shape.
std::vector<Segment> section(const Shape& shape, const DVec3& point_mm, const DVec3& normal);

/// Gives `value` to the pixels of a slice, from the bottom row up, whose middles lie in a shape.
void fill_section(const Shape& shape, const Projection& slice, const glm::vec2& value,
                  std::span<glm::vec2> pixels);

/// A shape's edges, and hoops round its curved faces. A mesh has none.
std::vector<Segment> wire_frame(const Shape& shape);

/// Frees what was kept to draw the shapes so far.
void forget_models();

} // namespace kerma::render
