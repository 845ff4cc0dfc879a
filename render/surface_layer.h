#pragma once

#include "render/gl_buffers.h"

#include <vtkNew.h>
#include <vtkProp.h>

class vtkOpenGLRenderWindow;
class vtkOpenGLVertexArrayObject;
class vtkShaderProgram;

namespace kerma::render {

/// The prop that draws surfaces from OpenGL buffers, which CUDA fills where it can.
class SurfaceLayer : public vtkProp {
public:
    static SurfaceLayer* New();
    vtkTypeMacro(SurfaceLayer, vtkProp);

    /// Copies what is new to the graphics card. Call it before each render, with the context
    /// current; the surfaces must live until that render has ended. `rows` is the band to draw.
    void prepare(vtkOpenGLRenderWindow* window, std::span<const Surface> surfaces,
                 const Projection& projection, const DVec2& rows);

    GlBuffers& buffers() { return buffers_; }

    int RenderOpaqueGeometry(vtkViewport* viewport) override;

protected:
    SurfaceLayer();
    ~SurfaceLayer() override;

private:
    void bind(const Surface& surface);
    void draw(vtkOpenGLRenderWindow& window, const Surface& surface);

    std::span<const Surface> surfaces_;
    Projection projection_;
    DVec2 rows_{0, 1};
    vtkShaderProgram* program_ = nullptr; ///< the window's cache owns it
    vtkNew<vtkOpenGLVertexArrayObject> vertex_array_;
    GlBuffers buffers_;
};

} // namespace kerma::render
