#include "render/voxel_texture.h"

#include <vtk_glad.h>

namespace kerma::render {

void VoxelTexture::allocate(vtkOpenGLRenderWindow* window, const IVec3& size) {
    const int most = vtkTextureObject::GetMaximumTextureSize3D(window);
    if (largest(size) > most) {
        throw InputError("a volume of {} × {} × {} voxels cannot be drawn: this graphics card "
                         "takes at most {} along a side",
                         size.x, size.y, size.z, most);
    }
    link_.reset();
    texture_->SetContext(window);
    texture_->SetWrapS(vtkTextureObject::ClampToEdge);
    texture_->SetWrapT(vtkTextureObject::ClampToEdge);
    texture_->SetWrapR(vtkTextureObject::ClampToEdge);
    texture_->SetMinificationFilter(vtkTextureObject::Linear);
    texture_->SetMagnificationFilter(vtkTextureObject::Linear);
    texture_->SetInternalFormat(GL_R32F);
    texture_->Create3DFromRaw(size.x, size.y, size.z, 1, VTK_FLOAT, nullptr);
    size_ = size;
}

void VoxelTexture::load(vtkOpenGLRenderWindow* window, const Voxels& voxels, bool allow_interop) {
    static const Voxels zero{Grid{IVec3{1}}, std::make_shared<float>(0.0F)};
    const Voxels& wanted = voxels.values ? voxels : zero;
    if (loaded_.lock() == wanted.values) {
        return;
    }
    if (wanted.grid.size != size_) {
        allocate(window, wanted.grid.size);
    }
    used_interop_ = allow_interop && link_.copy_to_texture(texture_->GetHandle(), wanted);
    if (!used_interop_) {
        const void* values = on_host(
            {wanted.values, wanted.grid.voxel_count() * sizeof(float), wanted.device}, spare_);
        texture_->Activate();
        glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, size_.x, size_.y, size_.z, GL_RED, GL_FLOAT,
                        values);
        texture_->Deactivate();
    }
    loaded_ = wanted.values;
}

} // namespace kerma::render
