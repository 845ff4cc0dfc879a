#pragma once

#include "gui/scene/views/view_grid.h"
#include "gui/widgets/controls.h"

#include <QMenu>

namespace kerma::gui {

/// The tools, and the switches that deserve a key.
class ViewMenu : public QMenu {
public:
    /// `wash` names what is coloured: "Dose". `add_own` adds the workspace's commands.
    ViewMenu(Session& session, ViewGrid& grid, const QString& wash,
             const std::function<void(ViewMenu&)>& add_own, bool with_profiles = false);

    /// Those that also belong in the tool bar.
    const QList<QAction*>& tools() const { return tools_; }

    QAction* add_switch(const Command& command, bool Display::* flag);
    void show_as_tool(QAction* action) { tools_ << action; }

private:
    void add_tool(const Command& command, Tool tool);

    Session& session_;
    QList<QAction*> tools_;
};

} // namespace kerma::gui
