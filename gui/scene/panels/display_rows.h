// The rows that every workspace's Display panel has.
#pragma once

#include "gui/scene/panels/display_form.h"

namespace kerma::gui {

void add_ct_rows(DisplayForm& form);

/// Of the 3-D view. `wash` names what is coloured: "Dose".
void add_volume_rows(DisplayForm& form, const QString& wash);

} // namespace kerma::gui
