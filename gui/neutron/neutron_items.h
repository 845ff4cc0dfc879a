#pragma once

#include "gui/scene/new_items.h"

namespace kerma::gui {

/// What the Add menu offers for a neutron scene. New matter suits the scene's kind of data.
const std::vector<ItemPreset>& neutron_presets();

} // namespace kerma::gui
