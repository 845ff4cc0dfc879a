#pragma once

#include "render/canvas.h"

#include <QImage>
#include <QOffscreenSurface>
#include <QOpenGLContext>

#include <filesystem>

class QWidget;

namespace kerma::gui {

/// The window's one OpenGL context, and the canvas that draws in it. Views show its pictures as
/// images, so no view can lose a context, and an export takes the same path as the screen.
class Graphics {
public:
    /// Throws where there is no OpenGL 3.2.
    Graphics();

    render::Canvas& canvas() { return *canvas_; }

    /// A picture of a widget and its children, magnified with all its text.
    QImage photograph(QWidget& widget, double scale);
    /// The magnification, while a photograph is being taken.
    std::optional<double> photograph_scale() const { return photograph_scale_; }

private:
    QOffscreenSurface surface_;
    QOpenGLContext context_;
    std::unique_ptr<render::Canvas> canvas_;
    std::optional<double> photograph_scale_;
};

QImage to_image(const render::Pixels& pixels);

/// Writes atomically, in the format of the extension. Throws InputError.
void save_image(const QImage& image, const std::filesystem::path& file);

} // namespace kerma::gui
