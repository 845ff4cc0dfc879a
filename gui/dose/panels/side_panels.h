// The tabs beside the views.
#pragma once

#include "gui/dose/panels/scene_tree.h"

namespace kerma::gui {

/// The tree, and under it the selected item's properties.
QWidget* make_scene_panel(Session& session, SceneTree* tree);

QWidget* make_display_panel(Session& session);

/// Its actions, Pin, Load and Forget, also belong in a menu.
QWidget* make_compare_panel(Session& session);

} // namespace kerma::gui
