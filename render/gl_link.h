#pragma once

#include "render/layers.h"

struct cudaGraphicsResource;

namespace kerma::render {

/// One OpenGL texture's registration with CUDA. Use it with its context current.
class GlLink {
public:
    GlLink() = default;
    GlLink(const GlLink&) = delete;
    GlLink& operator=(const GlLink&) = delete;
    ~GlLink() { reset(); }

    /// Copies device to device. False where OpenGL is not on the device that holds the voxels.
    bool copy_to_texture(unsigned texture, const Voxels& voxels);

    /// Call before the texture is reallocated or deleted.
    void reset();

private:
    cudaGraphicsResource* resource_ = nullptr;
};

/// The values in host memory: their own, or a copy in `spare`.
const float* on_host(const Voxels& voxels, std::vector<float>& spare);

} // namespace kerma::render
