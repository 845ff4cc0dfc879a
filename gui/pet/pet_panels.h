#pragma once

#include "gui/pet/pet_session.h"
#include "gui/scene/panels/result_page.h"

class QMenu;

namespace kerma::gui {

/// The preset, the digitizer's sliders and the reconstruction's switches.
QWidget* make_scanner_panel(PetSession& session);

QWidget* make_pet_display_panel(PetSession& session);

/// The energy spectrum, the count rates and the sinogram.
ResultPage* make_counts_page(PetSession& session);

/// Scanners' figures side by side. It adds a command to `tests` for each test, which calls
/// `started`.
ResultPage* make_nema_page(PetSession& session, QMenu& tests, const std::function<void()>& started);

} // namespace kerma::gui
