// The Neutron workspace's widgets round the views.
#pragma once

#include "gui/neutron/neutron_session.h"
#include "gui/scene/panels/result_page.h"

namespace kerma::gui {

/// One line above the views: k or the leakage, and what the user must do or know.
QWidget* make_readout(NeutronSession& session, QAction* choose_library, QAction* open_example);

QWidget* make_neutron_display_panel(NeutronSession& session);

/// Charts of k and of the entropy, by batch.
ResultPage* make_convergence_page(NeutronSession& session);
ResultPage* make_spectrum_page(NeutronSession& session);
ResultPage* make_cross_section_page(NeutronSession& session);
/// The scores of each material, structure and region's bin.
ResultPage* make_scores_page(NeutronSession& session);

} // namespace kerma::gui
