// Small makers of widgets and actions, so that they all look and behave alike.
#pragma once

#include <QKeySequence>
#include <QString>

#include <functional>

class QAction;
class QLabel;
class QScrollArea;
class QToolButton;
class QWidget;

namespace kerma::gui {

struct Command {
    QString text;
    QString icon;
    QKeySequence keys;
    QString tip;
};

/// Adds an action to a menu or any other widget. Its tooltip names its keys.
QAction* add_command(QWidget* owner, const Command& command, const std::function<void()>& run);

QToolButton* button_for(QAction* action, bool with_text = false);

QLabel* heading(const QString& text);

/// Quiet, wrapping text.
QLabel* hint(const QString& text = {});

/// Scrolls `content` up and down only.
QScrollArea* scrolling(QWidget* content);

} // namespace kerma::gui
