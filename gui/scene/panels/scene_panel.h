#pragma once

#include "gui/scene/panels/scene_tree.h"

namespace kerma::gui {

/// The tree, and under it the selected item's properties.
QWidget* make_scene_panel(Session& session, SceneTree* tree);

} // namespace kerma::gui
