// The triangles in a cube of samples, for each choice of corners that are inside.
#pragma once

#include <array>
#include <cstdint>

namespace kerma::mesh {

/// Corner c lies at (c & 1, c >> 1 & 1, c >> 2). An edge is 4 times its lower corner plus its axis.
struct CubeCase {
    std::uint8_t triangles = 0;
    std::array<std::uint8_t, 15> edges{};
};

/// By the bits of the corners that are inside. Inside corners that meet only across a diagonal are
/// kept apart, alike in both cubes that share the face, so the surface is closed and manifold.
const std::array<CubeCase, 256>& cube_cases();

} // namespace kerma::mesh
