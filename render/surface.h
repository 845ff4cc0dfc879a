// Triangle meshes as things to draw.
#pragma once

#include "compute/core/buffer.h"
#include "render/colour_scale.h"

#include <cstdint>

namespace kerma::render {

/// An array in the memory of any device. It never changes.
struct DeviceArray {
    std::shared_ptr<const void> data; ///< null for none
    std::size_t bytes = 0;
    Device device;

    /// Keeps the buffer's owner alive.
    template <class T>
    static DeviceArray of(const std::shared_ptr<const void>& owner, const Buffer<T>& buffer) {
        return {{owner, buffer.data()}, buffer.size() * sizeof(T), buffer.device()};
    }
    template <class T>
    static DeviceArray of(Buffer<T> buffer) {
        const auto owner = std::make_shared<const Buffer<T>>(std::move(buffer));
        return of(owner, *owner);
    }
    bool operator==(const DeviceArray&) const = default;
};

/// A run of triangles in one colour.
struct SurfacePart {
    std::size_t triangle_count = 0;
    Vec3 colour{1};

    bool operator==(const SurfacePart&) const = default;
};

struct Surface {
    DVec3 origin_mm{0};
    double radius_mm = 0;  ///< of a sphere about the origin that holds it
    DeviceArray positions; ///< three floats a vertex, from the origin
    DeviceArray normals;   ///< likewise
    DeviceArray indices;   ///< three of 32 bits a triangle
    std::vector<SurfacePart> parts;

    /// Either one, where it is given, colours the vertices in place of the parts.
    DeviceArray values;  ///< a float each, shown on `scale`
    DeviceArray colours; ///< three bytes each
    ColourScale scale;

    /// Below 1 it is a veil over all that was drawn before it, most solid where seen edge on.
    double opacity = 1;
    bool wireframe = false;

    std::size_t triangle_count() const { return indices.bytes / (3 * sizeof(std::uint32_t)); }
    bool operator==(const Surface&) const = default;
};

} // namespace kerma::render
