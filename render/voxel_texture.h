#pragma once

#include "render/gl_link.h"

#include <vtkNew.h>
#include <vtkTextureObject.h>

namespace kerma::render {

/// A 3-D texture that follows a series of Voxels. Use it with its context current.
class VoxelTexture {
public:
    /// Copies the voxels, unless it holds them already. For none, it holds a single zero.
    void load(vtkOpenGLRenderWindow* window, const Voxels& voxels, bool allow_interop);

    vtkTextureObject* texture() const { return texture_; }
    bool used_interop() const { return used_interop_; }

private:
    void allocate(vtkOpenGLRenderWindow* window, const IVec3& size);

    vtkNew<vtkTextureObject> texture_;
    GlLink link_; // after the texture, so that CUDA lets go first
    IVec3 size_{0};
    std::weak_ptr<const float> loaded_;
    std::vector<std::byte> spare_;
    bool used_interop_ = false;
};

} // namespace kerma::render
