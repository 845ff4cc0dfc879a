#include "render/gl_buffers.h"

#include <vtk_glad.h>

#include <algorithm>

namespace kerma::render {

unsigned GlBuffers::holding(const DeviceArray& array) {
    const auto found =
        std::ranges::find(slots_, array.data, [](const Slot& slot) { return slot.held.lock(); });
    if (found != slots_.end()) {
        return found->name;
    }
    Slot& slot = free_slot(array.bytes);
    used_interop_ = allow_interop_ && slot.link.copy_to_buffer(slot.name, array);
    if (!used_interop_) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, slot.name); // a target whose state VTK does not track
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(array.bytes),
                        on_host(array, spare_));
    }
    slot.held = array.data;
    return slot.name;
}

/// Registering a buffer with CUDA is slow, so the surfaces of a live run take over those of the
/// last.
GlBuffers::Slot& GlBuffers::free_slot(std::size_t bytes) {
    auto slot = std::ranges::find_if(slots_, [bytes](const Slot& other) {
        return other.held.expired() && other.capacity >= bytes && other.capacity <= 4 * bytes;
    });
    if (slot != slots_.end()) {
        return *slot;
    }
    slot = std::ranges::find_if(slots_, [](const Slot& other) { return other.held.expired(); });
    if (slot == slots_.end()) {
        slot = slots_.emplace(slots_.end());
        glGenBuffers(1, &slot->name);
    }
    slot->link.reset();
    slot->capacity = bytes + bytes / 4;
    glBindBuffer(GL_COPY_WRITE_BUFFER, slot->name);
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(slot->capacity), nullptr,
                 GL_DYNAMIC_DRAW);
    return *slot;
}

void GlBuffers::allow_interop(bool allow) {
    allow_interop_ = allow;
    clear();
}

void GlBuffers::clear() {
    for (Slot& slot : slots_) {
        slot.link.reset();
        glDeleteBuffers(1, &slot.name);
    }
    slots_.clear();
}

} // namespace kerma::render
