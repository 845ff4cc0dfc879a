#pragma once

#include "gui/frame/workspace.h"
#include "gui/scene/items.h"

namespace kerma::gui {

/// Reads a closed mesh on a worker thread, and adds it to the scene as an object. It keeps its
/// file's coordinates, unless they lie far from what is `in_view`.
void add_mesh_object(const Frame& frame, const std::filesystem::path& file,
                     const std::optional<Bounds>& in_view,
                     const std::function<void(const ItemRef&)>& then);

} // namespace kerma::gui
