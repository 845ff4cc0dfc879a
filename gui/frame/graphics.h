#pragma once

#include "render/canvas.h"

#include <QImage>
#include <QOffscreenSurface>
#include <QOpenGLContext>

#include <filesystem>

class QWidget;

namespace kerma::gui {

/// The window's one OpenGL context, and the canvas that draws in it. Views show its pictures as
/// images, so they outlive the context, and an export takes the same path as the screen.
class Graphics : public QObject {
    Q_OBJECT

public:
    /// Throws where there is no OpenGL 3.2.
    Graphics();

    /// With its context current. Where the driver has lost that, both are made anew, so keep no
    /// reference. Throws if that fails.
    render::Canvas& canvas();
    bool is_software() const { return canvas_ && canvas_->is_software(); }

    /// A picture of a widget and its children, magnified with all its text.
    QImage photograph(QWidget& widget, double scale);
    /// The magnification, while a photograph is being taken.
    std::optional<double> photograph_scale() const { return photograph_scale_; }

signals:
    void renewed();

private:
    void create();

    QOffscreenSurface surface_;
    QOpenGLContext context_;
    std::unique_ptr<render::Canvas> canvas_;
    std::optional<double> photograph_scale_;
};

QImage to_image(const render::Pixels& pixels);

/// Writes atomically, in the format of the extension. Throws InputError.
void save_image(const QImage& image, const std::filesystem::path& file);

} // namespace kerma::gui
