#include "render/gl_link.h"

#include "compute/core/cuda_check.h"

#include <cuda_gl_interop.h>

namespace kerma::render {
namespace {

bool gl_is_on(Device device) {
    unsigned count = 0;
    int ordinal = -1;
    return succeeded(cudaGLGetDevices(&count, &ordinal, 1, cudaGLDeviceListAll)) && count > 0 &&
           ordinal == device.ordinal;
}

} // namespace

bool GlLink::copy_to_texture(unsigned texture, const Voxels& voxels) {
    if (!voxels.device.is_cuda()) {
        return false;
    }
    cudaStream_t stream = stream_on(voxels.device);
    if (resource_ == nullptr) {
        cudaGraphicsResource* registered = nullptr;
        if (!gl_is_on(voxels.device) ||
            !succeeded(cudaGraphicsGLRegisterImage(&registered, texture, GL_TEXTURE_3D,
                                                   cudaGraphicsRegisterFlagsWriteDiscard))) {
            return false;
        }
        resource_ = registered;
    }

    const glm::vec<3, std::size_t> size(voxels.grid.size);
    check(cudaGraphicsMapResources(1, &resource_, stream));
    cudaMemcpy3DParms copy{};
    check(cudaGraphicsSubResourceGetMappedArray(&copy.dstArray, resource_, 0, 0));
    copy.srcPtr = {const_cast<float*>(voxels.values.get()), size.x * sizeof(float), size.x, size.y};
    copy.extent = {size.x, size.y, size.z}; // in elements, because one side is an array
    copy.kind = cudaMemcpyDeviceToDevice;
    check(cudaMemcpy3DAsync(&copy, stream));
    check(cudaGraphicsUnmapResources(1, &resource_, stream));
    synchronize(voxels.device); // the caller may now drop the voxels
    return true;
}

void GlLink::reset() {
    if (resource_ != nullptr) {
        succeeded(cudaGraphicsUnregisterResource(resource_)); // a destructor has no one to tell
    }
    resource_ = nullptr;
}

const float* on_host(const Voxels& voxels, std::vector<float>& spare) {
    if (!voxels.device.is_cuda()) {
        return voxels.values.get();
    }
    spare.resize(voxels.grid.voxel_count());
    check(cudaMemcpyAsync(spare.data(), voxels.values.get(), spare.size() * sizeof(float),
                          cudaMemcpyDeviceToHost, stream_on(voxels.device)));
    synchronize(voxels.device);
    return spare.data();
}

} // namespace kerma::render
