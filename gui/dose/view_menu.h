#pragma once

#include "gui/dose/views/view_grid.h"
#include "gui/widgets/controls.h"

#include <QMenu>

namespace kerma::gui {

/// The tools, the switches that deserve a key, and the playing of photon tracks.
class ViewMenu : public QMenu {
public:
    ViewMenu(Session& session, ViewGrid& grid);

    /// Those that also belong in the tool bar.
    const QList<QAction*>& tools() const { return tools_; }

private:
    QAction* add_switch(const Command& command, bool Display::* flag);
    void add_tool(const Command& command, Tool tool);
    void add_track_commands();
    void step_tracks();

    Session& session_;
    QList<QAction*> tools_;
    QTimer player_;
};

} // namespace kerma::gui
