#include "render/slice_pass.h"

#include "render/drawn_lattice.h"
#include "render/solids.h"

#include <algorithm>

namespace kerma::render {
namespace {

constexpr int parts_per_solid = 7;

constexpr const char* slice_glsl = R"(
in vec2 place;
uniform sampler2D solids; // a row each: see solid_rows()
uniform sampler2D sampled; // see sampled_pixels()
uniform int solid_count, line_count;
uniform float lines[16];
uniform float line_pixels, voxel_mm, blur_mm, air_below;
uniform vec4 ground;

vec4 solid_part(int solid, int part) {
    return texelFetch(solids, ivec2(part, solid), 0);
}

bool is_sampled(int solid) {
    return solid_part(solid, 6).w > 0.0;
}

float solid_hu(int solid) {
    return is_sampled(solid) ? texelFetch(sampled, ivec2(gl_FragCoord.xy), 0).g : solid_part(solid, 3).w;
}

bool in_solid(int solid, vec3 p) {
    if (is_sampled(solid)) {
        return texelFetch(sampled, ivec2(gl_FragCoord.xy), 0).r == float(solid);
    }
    vec4 p1 = vec4(p, 1.0);
    vec3 q = vec3(dot(solid_part(solid, 0), p1), dot(solid_part(solid, 1), p1),
                  dot(solid_part(solid, 2), p1));
    vec3 reach = solid_part(solid, 3).xyz;
    vec4 squares = solid_part(solid, 4);
    vec4 products = solid_part(solid, 5);
    float quadric = dot(squares, vec4(q * q, 1.0)) + dot(products.xyz, q.xxy * q.yzz) +
                    dot(solid_part(solid, 6).xyz, q);
    bool in_flats = products.w * dot(abs(q.xy), vec2(0.8660254, 0.5)) <= reach.y;
    return all(lessThanEqual(abs(q), reach)) && quadric <= 0.0 && in_flats;
}

float blurred_share(vec3 p) {
    vec3 d = vec3(-blur_mm, blur_mm, 0.0);
    return (share_at(p + d.xxx) + share_at(p + d.xxy) + share_at(p + d.xyx) + share_at(p + d.xyy) +
            share_at(p + d.yxx) + share_at(p + d.yxy) + share_at(p + d.yyx) + share_at(p + d.yyy)) /
           8.0;
}

// Lines follow the dose averaged over about two voxels, or noise would tangle them.
vec4 isodose_lines(vec3 p) {
    vec3 a = normalize(across) * 0.6 * voxel_mm;
    vec3 b = normalize(upward) * 0.6 * voxel_mm;
    float share = (share_at(p + a + b) + share_at(p + a - b) + share_at(p - a + b) +
                   share_at(p - a - b)) / 4.0;
    float nearest = lines[0];
    for (int i = 1; i < line_count; ++i) {
        nearest = abs(share - lines[i]) < abs(share - nearest) ? lines[i] : nearest;
    }
    float pixels = abs(share - nearest) / max(length(vec2(dFdx(share), dFdy(share))), 1e-12);
    float ink = share > 0.0 ? clamp(0.5 * line_pixels + 0.5 - pixels, 0.0, 1.0) : 0.0;
    return vec4(mix(colour_of(nearest).rgb, vec3(1.0), 0.35), 1.0) * ink;
}

void main() {
    vec3 p = point_at(place);
    float hu = hu_at(p);
    bool in_ct = in_cube((to_ct * vec4(p, 1.0)).xyz);
    float shown = in_ct && hu < air_below ? 0.0 : 1.0;
    vec4 pixel = in_ct ? vec4(grey(hu), 1.0) : vec4(0.0);
#if WITH_BACKDROP
    vec3 at = (to_backdrop * vec4(p, 1.0)).xyz;
    vec4 behind = WITH_BACKDROP == 2 ? texture(backdrop, at.xy)
                                     : texelFetch(backdrop, ivec2(at.xy * textureSize(backdrop, 0)), 0);
    pixel = in_cube(at) ? behind : pixel;
#endif
#if WITH_SOLIDS
    for (int solid = 0; solid < solid_count; ++solid) {
        if (in_solid(solid, p)) {
            pixel = vec4(grey(solid_hu(solid)), 1.0);
            shown = 1.0;
        }
    }
#endif
#if WITH_BLUR
    float share = blurred_share(p);
#else
    float share = share_at(p);
#endif
    vec4 colour = colour_of(share);
    pixel = mix(pixel, vec4(colour.rgb, 1.0), opacity * colour.a * shown);
#if WITH_LINES
    vec4 ink = isodose_lines(p) * shown;
    pixel = pixel * (1.0 - ink.a) + ink;
#endif
    gl_FragData[0] = pixel + ground * (1.0 - pixel.a);
}
)";

/// The shader cannot test a point against it, so the CPU does that for each pixel.
bool is_sampled(const DrawnShape& solid) {
    return solid.lattice || solid.shape.kind == ShapeKind::mesh || !solid.shape.cuts.empty();
}

/// For each solid that the slice meets: three rows that take a point to its own frame; half its
/// size, and its CT number; its quadric, with a mark for a hexagon and one for a sampled one.
std::vector<Vec4> solid_rows(const Subject& slice) {
    const Camera& camera = slice.projection.camera;
    std::vector<Vec4> rows;
    for (const DrawnShape& solid : slice.layers.solids) {
        const Shape& shape = solid.shape;
        if (!meets_plane(shape.bounds(), camera.focus_mm, camera.axes[2])) {
            continue;
        }
        const DMat3 axes = shape.axes();
        for (int axis = 0; axis < 3; ++axis) {
            rows.emplace_back(axes[axis], -glm::dot(axes[axis], shape.center_mm));
        }
        const std::array<double, 10> c = quadric_of(shape);
        rows.emplace_back(shape.extent_mm() / 2.0, solid.hu);
        rows.emplace_back(c[0], c[1], c[2], c[9]);
        rows.emplace_back(c[3], c[4], c[5], shape.kind == ShapeKind::hexagon ? 1 : 0);
        rows.emplace_back(c[6], c[7], c[8], is_sampled(solid) ? 1 : 0);
    }
    return rows;
}

/// For each pixel, from the bottom row up, the row in `solid_rows` of the topmost sampled solid
/// there, or -1, and its CT number. One pixel stands for them all where the slice meets none.
std::vector<glm::vec2> sampled_pixels(const Subject& slice, glm::ivec2& size) {
    const Camera& camera = slice.projection.camera;
    const glm::vec2 none{-1, 0};
    std::vector pixels{none};
    size = {1, 1};
    float row = 0;
    for (const DrawnShape& solid : slice.layers.solids) {
        const Shape& shape = solid.shape;
        if (!meets_plane(shape.bounds(), camera.focus_mm, camera.axes[2])) {
            continue;
        }
        if (is_sampled(solid)) {
            size = slice.projection.size;
            pixels.resize(static_cast<std::size_t>(size.x) * size.y, none);
        }
        if (solid.lattice) {
            for_each_part_pixel(solid, slice.projection,
                                [&](std::size_t pixel, float hu) { pixels[pixel] = {row, hu}; });
        } else if (is_sampled(solid)) {
            fill_section(shape, slice.projection, {row, solid.hu}, pixels);
        }
        ++row;
    }
    return pixels;
}

/// The part of a slice that a tile shows, as a whole one.
Subject tile_of(const Subject& slice, const Tile& tile) {
    const Projection& whole = slice.projection;
    const DVec2 middle = DVec2(tile.corner) + DVec2(tile.size) / 2.0;
    Subject part{{whole.camera, tile.size}, {.solids = slice.layers.solids}};
    Camera& camera = part.projection.camera;
    camera.focus_mm = whole.to_patient({middle.x, whole.size.y - middle.y}, camera.focus_mm);
    camera.span_mm = DVec2(tile.size) * whole.mm_per_unit();
    return part;
}

} // namespace

void SlicePass::draw(Gl& gl, const Request& request, const Holdings& holdings,
                     const Frustum& frustum) {
    const Layers& layers = request.subject.layers;
    const Wash& wash = layers.wash;
    std::vector<Vec4> rows = solid_rows(request.subject);
    const int solid_count = static_cast<int>(rows.size()) / parts_per_solid;
    if (solid_count > 0) {
        solids_.fill(GL_RGBA32F, {parts_per_solid, solid_count}, GL_RGBA, rows.data());
        const Subject part = tile_of(request.subject, frustum.tile);
        const std::pair wanted{part.projection, layers.solids};
        if (std::exchange(sampled_for_, wanted) != wanted) {
            glm::ivec2 size;
            const std::vector<glm::vec2> sampled = sampled_pixels(part, size);
            sampled_.fill(GL_RG32F, size, GL_RG, sampled.data());
        }
    } else {
        sampled_for_.reset();
    }
    // Software OpenGL pays for branches that it does not take, so what is not needed is left out.
    Shader shader = gl.use(fmt::format(
        "{}{}#define WITH_SOLIDS {:d}\n#define WITH_LINES {:d}\n#define WITH_BLUR {:d}\n"
        "#define WITH_BACKDROP {}\n{}",
        frustum_glsl, layers_glsl, solid_count > 0, !wash.lines.empty(), wash.blur_mm > 0,
        layers.backdrop.argb ? 1 + static_cast<int>(layers.backdrop.smooth) : 0, slice_glsl));
    frustum.set_uniforms(shader);
    textures_.bind(shader, layers, holdings);
    constexpr double air_below_hu = -950;
    shader.set("air_below", wash.hide_air ? air_below_hu : -1e20);
    shader.bind("solids", solids_.name());
    shader.bind("sampled", sampled_.name());
    shader.set("solid_count", solid_count);
    const auto lines = std::span(wash.lines).first(std::min(wash.lines.size(), max_isodose_lines));
    shader.set("line_count", static_cast<int>(lines.size()));
    shader.set("lines", lines);
    shader.set("line_pixels", 1.4 * request.point_pixels);
    shader.set("voxel_mm", smallest(wash.voxels.grid.spacing_mm));
    shader.set("blur_mm", wash.blur_mm);
    shader.set("ground", request.ground);
    Gl::fill();
}

} // namespace kerma::render
