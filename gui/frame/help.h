#pragma once

class QMenu;
class QMenuBar;

namespace kerma::gui {

/// The manual, the tutorial, the list of keys, which it reads from the menu bar, and About.
void add_help(QMenu* menu, QMenuBar* bar);

} // namespace kerma::gui
