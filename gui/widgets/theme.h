#pragma once

#include <QIcon>
#include <QPalette>

namespace kerma::gui {

enum class Theme { dark, light };

QPalette palette_of(Theme theme);

/// Restyles the whole application.
void apply_theme(Theme theme);

/// Large text and thick lines, for a projector.
void set_presenting(bool on);
/// How much thicker than usual lines are drawn.
double line_weight();

/// resources/icons/NAME.svg, in the text colour of whichever theme is applied.
QIcon icon(const QString& name);

} // namespace kerma::gui
