// Kernels work in single precision; scenes and grids are kept in double.
#pragma once

#include "compute/core/macros.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace kerma {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using Mat3 = glm::mat3;
using IVec3 = glm::ivec3;
using DVec3 = glm::dvec3;
using DMat3 = glm::dmat3;

/// One instruction on either back end, which neither fminf nor std::min is.
KERMA_HD inline float lesser(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

KERMA_HD inline float greater(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

template <class T>
KERMA_HD T smallest(const glm::vec<3, T>& v) {
    return glm::min(v.x, glm::min(v.y, v.z));
}

template <class T>
KERMA_HD T largest(const glm::vec<3, T>& v) {
    return glm::max(v.x, glm::max(v.y, v.z));
}

template <class T>
KERMA_HD T product(const glm::vec<3, T>& v) {
    return v.x * v.y * v.z;
}

} // namespace kerma
