#pragma once

#include "gui/dose/export/figure.h"

#include <QMenu>

namespace kerma::gui {

/// Pictures, series of frames, and volumes.
class ExportMenu : public QMenu {
public:
    ExportMenu(Session& session, ViewGrid& grid);

    QAction* picture_action() const { return picture_; }

private:
    struct Film;

    void export_picture();
    void take_snapshot();
    void copy(const QImage& image);
    void export_frames();
    void export_frame(const std::shared_ptr<Film>& film, int index);
    void export_volume(const QString& name, Buffer<float> DoseResult::* values);

    Session& session_;
    ViewGrid& grid_;
    QAction* picture_;
};

} // namespace kerma::gui
