// Code that is never run still costs a kernel registers, so transport is compiled twice for a GPU.
#pragma once

namespace kerma {

/// False in the kernels of a .cu file that first defines KERMA_PLAIN_GEOMETRY. Those serve only
/// scenes with a few exact shapes: no mesh, cut, lattice or hierarchy, and nothing too thin for
/// single precision. Host code is always whole.
#if defined(__CUDA_ARCH__) && defined(KERMA_PLAIN_GEOMETRY)
constexpr bool full_geometry = false;
#else
constexpr bool full_geometry = true;
#endif

} // namespace kerma
