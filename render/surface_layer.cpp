#include "render/surface_layer.h"

#include "render/uniforms.h"

#include <vtkObjectFactory.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkOpenGLVertexArrayObject.h>
#include <vtkViewport.h>
#include <vtk_glad.h>

namespace kerma::render {
namespace {

constexpr int map_steps = 32;

enum Paint { by_part, by_value, by_vertex, as_wire };

constexpr const char* vertex_shader = R"(//VTK::System::Dec
in vec3 position, normal, colour;
in float value;
uniform mat4 to_view, to_clip; // the view's axes are right, up and back to the viewer
out vec3 seen, smooth_normal, own_colour;
out float own_value;

void main() {
    seen = (to_view * vec4(position, 1.0)).xyz;
    smooth_normal = mat3(to_view) * normal;
    own_colour = colour;
    own_value = value;
    gl_Position = to_clip * vec4(seen, 1.0);
}
)";

constexpr const char* fragment_shader = R"(//VTK::System::Dec
//VTK::Output::Dec
in vec3 seen, smooth_normal, own_colour;
in float own_value;
uniform int paint; // as Paint
uniform vec3 part_colour;
uniform vec3 colour_map[33];
uniform float gain, opacity, smoothing;

vec3 base_colour() {
    if (paint == 1) {
        float place = 31.999 * clamp(own_value * gain, 0.0, 1.0);
        return mix(colour_map[int(place)], colour_map[int(place) + 1], fract(place));
    }
    vec3 colour = paint == 2 ? own_colour : part_colour;
    return gl_FrontFacing || opacity < 1.0 ? colour : colour * vec3(0.6, 0.66, 0.8);
}

void main() {
    // Where a vertex's normal is far from the face's, the edge is a crease and stays sharp.
    vec3 face = normalize(cross(dFdx(seen), dFdy(seen)));
    vec3 rounded = smooth_normal * inversesqrt(dot(smooth_normal, smooth_normal) + 1e-30);
    rounded = dot(rounded, face) < 0.0 ? -rounded : rounded;
    float share = opacity < 1.0 ? 1.0 : smoothing * smoothstep(0.8, 0.93, dot(rounded, face));
    vec3 n = normalize(mix(face, rounded, share) + 1e-4 * face);

    vec3 light = normalize(vec3(-0.45, 0.6, 1.0));
    float gloss = pow(max(dot(n, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0), 36.0);
    float lit = 0.2 + 0.55 * max(dot(n, light), 0.0) + 0.28 * abs(n.z);
    vec3 shaded = min(base_colour() * (paint == 1 ? 0.45 + 0.55 * lit : lit) + 0.12 * gloss, 1.0);
    float alpha = opacity + (1.0 - opacity) * 0.6 * pow(1.0 - abs(n.z), 2.5);
    gl_FragData[0] = paint == 3 ? vec4(0.05, 0.07, 0.1, 1.0) * opacity : vec4(shaded, 1.0) * alpha;
}
)";

/// From the view's axes to OpenGL's cube, for a band of rows and all within `reach` of the focus.
glm::mat4 to_clip(const Projection& projection, const DVec2& rows, double reach) {
    const DVec2 half = projection.size * projection.mm_per_unit() / 2.0;
    const double eye = projection.camera.distance_mm;
    const glm::dvec4 w{0, 0, eye > 0 ? -1 / eye : 0, 1};
    const glm::dvec4 y =
        (glm::dvec4{0, 1 / half.y, 0, 0} - (rows.x + rows.y - 1) * w) / (rows.y - rows.x);
    return glm::transpose(glm::dmat4{{1 / half.x, 0, 0, 0}, y, {0, 0, -0.5 / reach, 0}, w});
}

void draw_triangles(std::size_t first, std::size_t count) {
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT,
                   static_cast<const glm::uvec3*>(nullptr) + first);
}

} // namespace

vtkStandardNewMacro(SurfaceLayer);

SurfaceLayer::SurfaceLayer() = default;
SurfaceLayer::~SurfaceLayer() = default;

void SurfaceLayer::prepare(vtkOpenGLRenderWindow* window, std::span<const Surface> surfaces,
                           const Projection& projection, const DVec2& rows) {
    surfaces_ = {};
    if (program_ == nullptr && !surfaces.empty()) {
        program_ = window->GetShaderCache()->ReadyShaderProgram(vertex_shader, fragment_shader, "");
        if (program_ == nullptr) {
            throw std::runtime_error("the graphics driver could not compile Kerma's shaders");
        }
    }
    for (const Surface& surface : surfaces) { // here a failure does not unwind through VTK
        for (const DeviceArray& array : {surface.colours, surface.values, surface.normals,
                                         surface.positions, surface.indices}) {
            if (array.bytes > 0) {
                buffers_.holding(array);
            }
        }
    }
    surfaces_ = surfaces;
    projection_ = projection;
    rows_ = rows;
}

void SurfaceLayer::bind(const Surface& surface) {
    const auto feed = [this](const char* name, const DeviceArray& array, int count, GLenum type) {
        const auto place = static_cast<GLuint>(program_->FindAttributeArray(name));
        if (array.bytes == 0) {
            glDisableVertexAttribArray(place);
            return;
        }
        glBindBuffer(GL_ARRAY_BUFFER, buffers_.holding(array));
        glVertexAttribPointer(place, count, type, GL_TRUE, 0, nullptr);
        glEnableVertexAttribArray(place);
    };
    feed("position", surface.positions, 3, GL_FLOAT);
    feed("normal", surface.normals, 3, GL_FLOAT);
    feed("value", surface.values, 1, GL_FLOAT);
    feed("colour", surface.colours, 3, GL_UNSIGNED_BYTE);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_.holding(surface.indices));

    const Camera& camera = projection_.camera;
    glm::dmat4 to_view(glm::transpose(camera.axes));
    to_view[3] = {(surface.origin_mm - camera.focus_mm) * camera.axes, 1};
    const double reach = glm::distance(surface.origin_mm, camera.focus_mm) + surface.radius_mm;
    set(*program_, "to_view", glm::mat4(to_view));
    set(*program_, "to_clip", to_clip(projection_, rows_, reach));

    std::array<Vec3, map_steps + 1> map{};
    for (int i = 0; i <= map_steps; ++i) {
        map.at(i) = colour_at(surface.scale.map, 1.0 * i / map_steps);
    }
    program_->SetUniform3fv("colour_map", map_steps + 1, glm::value_ptr(map[0]));
    set(*program_, "gain", surface.scale.top > 0 ? 1 / surface.scale.top : 0);
    set(*program_, "opacity", surface.opacity);
    set(*program_, "smoothing", surface.wireframe ? 0.0 : 1.0);
}

void SurfaceLayer::draw(vtkOpenGLRenderWindow& window, const Surface& surface) {
    vtkOpenGLState& state = *window.GetState();
    bind(surface);
    program_->SetUniformi("paint", surface.values.data    ? by_value
                                   : surface.colours.data ? by_vertex
                                                          : by_part);
    if (surface.opacity < 1) { // its depths first, so that only its nearest sheet shows
        const vtkOpenGLState::ScopedglColorMask keep_colours(&state);
        state.vtkglColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        draw_triangles(0, surface.triangle_count());
    }
    state.SetEnumState(GL_POLYGON_OFFSET_FILL, surface.wireframe);
    glPolygonOffset(1, 1);
    std::size_t first = 0;
    for (const SurfacePart& part : surface.parts) {
        set(*program_, "part_colour", DVec3(part.colour));
        draw_triangles(first, part.triangle_count);
        first += part.triangle_count;
    }
    state.vtkglDisable(GL_POLYGON_OFFSET_FILL);
    if (surface.wireframe) {
        program_->SetUniformi("paint", as_wire);
        // Edges of a few pixels would blacken the surface, so they fade.
        const double edge_pixels = 4 * surface.radius_mm / projection_.mm_per_unit() /
                                   std::sqrt(static_cast<double>(surface.triangle_count()));
        set(*program_, "opacity", std::clamp(edge_pixels / 25, 0.05, 0.6));
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        draw_triangles(0, surface.triangle_count());
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    if (surface.opacity < 1) {
        state.vtkglClear(GL_DEPTH_BUFFER_BIT);
    }
}

int SurfaceLayer::RenderOpaqueGeometry(vtkViewport* viewport) {
    if (surfaces_.empty()) {
        return 0;
    }
    auto* window = vtkOpenGLRenderWindow::SafeDownCast(viewport->GetVTKWindow());
    vtkOpenGLState* state = window->GetState();
    const vtkOpenGLState::ScopedglEnableDisable keep_depth(state, GL_DEPTH_TEST);
    const vtkOpenGLState::ScopedglEnableDisable keep_blend(state, GL_BLEND);
    const vtkOpenGLState::ScopedglBlendFuncSeparate keep_blending(state);
    const vtkOpenGLState::ScopedglDepthFunc keep_comparison(state);
    state->vtkglEnable(GL_DEPTH_TEST);
    state->vtkglDepthFunc(GL_LEQUAL);
    state->vtkglEnable(GL_BLEND);
    state->vtkglBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

    window->GetShaderCache()->ReadyShaderProgram(program_);
    vertex_array_->Bind();
    for (const Surface& surface : surfaces_) {
        if (surface.triangle_count() > 0) {
            draw(*window, surface);
        }
    }
    vertex_array_->Release();
    return 1;
}

} // namespace kerma::render
