// The dose's tabs beside the views.
#pragma once

#include "gui/dose/dose_session.h"

namespace kerma::gui {

QWidget* make_display_panel(DoseSession& session);

/// Its actions, Pin, Load and Forget, also belong in a menu.
QWidget* make_compare_panel(DoseSession& session);

} // namespace kerma::gui
