#pragma once

#include "gui/dose/views/view_grid.h"
#include "gui/widgets/controls.h"

namespace kerma::gui {

/// Building a scene, watching its dose, measuring and exporting it.
class DoseWorkspace : public Workspace {
public:
    explicit DoseWorkspace(const Frame& frame);
    ~DoseWorkspace() override;

    QList<QMenu*> menus() const override { return menus_; }
    QList<QAction*> tools() const override { return tools_; }
    bool settled() const override { return session_.settled(); }

    Session& session() { return session_; }
    ViewGrid& views() { return *views_; }

private:
    QDockWidget* add_dock(QWidget* content, Qt::DockWidgetArea area, const Command& command);
    QDockWidget* add_measure_dock(QMenu& export_menu);

    Session session_;
    ViewGrid* views_;
    QList<QMenu*> menus_;
    QList<QAction*> tools_;
};

} // namespace kerma::gui
