// Pictures of a neutron scene by material, traced on the host through the geometry that the
// neutrons themselves cross. A lattice of any size costs only the cells that a ray meets.
#pragma once

#include "render/camera.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace kerma::neutron {
class MaterialMap;
}

namespace kerma::render {

struct MaterialLook {
    enum class Fill { none, haze, solid }; ///< in 3-D; a slice fills both of the last two

    Vec3 colour{0};
    Fill fill = Fill::none;

    bool operator==(const MaterialLook&) const = default;
};

struct MaterialRequest {
    std::shared_ptr<const neutron::MaterialMap> map;
    std::vector<MaterialLook> looks; ///< of each of its substances
    Projection projection;           ///< its size is in pixels
    /// In 3-D: what to trace, and the point from which the corner that faces the eye is cut out.
    DVec3 middle_mm{0};
    double radius_mm = 0;
    std::optional<DVec3> cut_mm;

    bool operator==(const MaterialRequest&) const = default;
};

/// Premultiplied ARGB, from the top left.
struct MaterialPicture {
    std::vector<std::uint32_t> colours;
    std::vector<std::uint32_t> borders; ///< of a slice: faint lines between its materials
};

/// The plane through the camera's focus.
MaterialPicture trace_slice(const MaterialRequest& request);

MaterialPicture trace_volume(const MaterialRequest& request);

} // namespace kerma::render
