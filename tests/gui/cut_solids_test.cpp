// The triangles and outlines with which cut solids are drawn.
#include "compute/core/units.h"
#include "render/solids.h"

#include <gtest/gtest.h>

namespace kerma::render {
namespace {

/// About a point off every face, so that a missing or reversed face changes it.
double drawn_volume_mm3(const Shape& shape) {
    const Triangles& drawn = *surface_of(shape).triangles;
    const std::vector<Vec3> positions = drawn.positions.to_host<Vec3>();
    const std::vector<std::uint32_t> indices = drawn.indices.to_host<std::uint32_t>();
    const auto corner = [&](std::size_t i) {
        return DVec3(positions.at(indices[i])) + DVec3{37, 59, 83};
    };
    double sum = 0;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        sum += glm::determinant(DMat3{corner(i), corner(i + 1), corner(i + 2)}) / 6;
    }
    return sum;
}

TEST(CutSolids, AreDrawnClosedAndWithTheirVolumes) {
    using enum ShapeKind;
    const std::vector<CutPlane> eighth{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    for (const auto& [shape, volume_mm3] : std::vector<std::pair<Shape, double>>{
             {{.kind = sphere, .cuts = eighth}, pi / 6 * 8000},
             {{.kind = sphere, .cuts = {{{1, 2, 2}, 8}}}, pi * 28 * 28 * 32 / 3},
             {{.kind = cylinder, .cuts = {{{0, -1, 0}}, {{-1, 1, 0}}}}, pi * 400 * 100 / 8},
             {{.kind = hexagon, .cuts = eighth}, std::sqrt(12) * 400 * 100 / 8},
             {{.kind = box, .cuts = {{{1, 1, 1}, -50 / std::sqrt(3)}}}, 1e6 / 6},
             // What lies outside a tube, whose cut has a hole.
             {{.kind = quadric,
               .coefficients = {-1, -1, 0, 0, 0, 0, 0, 0, 0, 900},
               .cuts = {{{0, 0, 1}}}},
              (1e4 - pi * 900) * 50},
             {{.kind = sphere, .cuts = {{{1, 0, 0}, -30}}}, 0}}) {
        EXPECT_NEAR(drawn_volume_mm3(shape), volume_mm3, 0.01 * volume_mm3); // facets are flat
    }
}

TEST(CutSolids, ASliceAcrossOrAlongACutHasItsOutline) {
    const Shape half{.kind = ShapeKind::cylinder, .cuts = {{{1, 0, 0}}}};
    const auto outline_mm = [&half](const DVec3& normal) {
        double sum = 0;
        for (const auto& [from, to] : section(half, DVec3{0}, normal)) {
            sum += glm::distance(from, to);
        }
        return sum;
    };
    EXPECT_NEAR(outline_mm({0, 0, 1}), 20 * pi + 40, 0.1);
    EXPECT_NEAR(outline_mm({1, 0, 0}), 2 * (40 + 100), 0.1);
}

} // namespace
} // namespace kerma::render
