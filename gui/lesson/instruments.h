#pragma once

#include "gui/lesson/player.h"

namespace kerma::gui {

/// The open lesson's controls, its readings beside the textbook's, and their chart. It must not
/// outlive that lesson.
QWidget* make_instruments(LessonPlayer& player, Document& document);

} // namespace kerma::gui
