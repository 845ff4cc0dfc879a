#pragma once

#include "compute/mesh/device_mesh.h"
#include "render/surface.h"

namespace kerma::render {

/// A mesh as a thing to draw, on the mesh's own device. Parts with no colour get `plain`. Any
/// thread may call it.
Surface surface_of(const std::shared_ptr<const DeviceMesh>& mesh, const Vec3& plain);

} // namespace kerma::render
