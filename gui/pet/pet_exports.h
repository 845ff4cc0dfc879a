#pragma once

#include "gui/pet/pet_session.h"

class QMenu;

namespace kerma::gui {

/// The two volumes, and a whole run with its lists and sinograms.
void add_pet_exports(QMenu& menu, PetSession& session);

} // namespace kerma::gui
