#pragma once

#include "gui/frame/workspace.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace kerma::gui {

/// What is going on and how far it has come; the device, histories, rate and uncertainty.
class StatusBar : public QStatusBar {
public:
    explicit StatusBar(const Frame& frame);

private:
    void refresh();
    void cancel_work();

    Frame frame_;
    QLabel* activity_;
    QProgressBar* progress_;
    QAction* cancel_;
    QLabel* figures_;
    QTimer poll_;
};

} // namespace kerma::gui
