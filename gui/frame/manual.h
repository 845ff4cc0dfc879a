#pragma once

class QString;
class QWidget;

namespace kerma::gui {

/// Shows a page of the installed manual in a window of its own.
void show_manual(QWidget* window, const QString& page);

} // namespace kerma::gui
