#include "render/solids.h"

#include "compute/geometry/solid.h"
#include "compute/geometry/solid_mesh.h"
#include "compute/model/shape_cuts.h"
#include "render/mesh_surface.h"

#include <vtkCellArray.h>
#include <vtkCleanPolyData.h>
#include <vtkClipClosedSurface.h>
#include <vtkCubeSource.h>
#include <vtkCylinderSource.h>
#include <vtkDataSetAttributes.h>
#include <vtkFeatureEdges.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkPlane.h>
#include <vtkPlaneCollection.h>
#include <vtkPolyData.h>
#include <vtkPolyDataNormals.h>
#include <vtkSphereSource.h>
#include <vtkTriangleFilter.h>

#include <algorithm>
#include <functional>
#include <list>
#include <vtkPointData.h>

namespace kerma::render {
namespace {

using PolyData = vtkSmartPointer<vtkPolyData>;

template <class Filter>
PolyData through(vtkDataObject* input, const std::function<void(Filter&)>& adjust = {}) {
    vtkNew<Filter> filter;
    filter->SetInputData(input);
    if (adjust) {
        adjust(*filter);
    }
    filter->Update();
    return filter->GetOutput();
}

PolyData output_of(vtkPolyDataAlgorithm* source) {
    source->Update();
    return source->GetOutput();
}

PolyData prism(const DVec3& extent, int sides) {
    vtkNew<vtkCylinderSource> source;
    source->SetRadius(extent.x / 2);
    source->SetHeight(extent.z);
    source->SetResolution(sides);
    PolyData surface = output_of(source);
    for (vtkIdType i = 0; i < surface->GetNumberOfPoints(); ++i) { // VTK's lies along y
        const double* p = surface->GetPoint(i);
        surface->GetPoints()->SetPoint(i, p[0], -p[2], p[1]);
    }
    return surface;
}

/// Samples on the box's faces, and a layer just outside them, close the surface.
PolyData clipped_quadric(const Shape& shape) {
    constexpr int samples = 44;
    const std::array<double, 10> c = quadric_of(shape);
    const Grid grid = Grid::centered(IVec3{samples}, shape.size_mm / (samples - 3.0), DVec3{0});
    vtkNew<vtkImageData> image;
    image->SetDimensions(samples, samples, samples);
    image->SetSpacing(&grid.spacing_mm.x);
    image->SetOrigin(&grid.origin_mm.x);
    image->AllocateScalars(VTK_DOUBLE, 1);
    auto* values = static_cast<double*>(image->GetScalarPointer());
    for (std::size_t i = 0; i < grid.voxel_count(); ++i) {
        const IVec3 voxel = grid.voxel(i);
        const DVec3 p = grid.to_patient(voxel);
        const double value = p.x * (c[0] * p.x + c[3] * p.y + c[4] * p.z + c[6]) +
                             p.y * (c[1] * p.y + c[5] * p.z + c[7]) + p.z * (c[2] * p.z + c[8]) +
                             c[9];
        const bool outside = smallest(voxel) == 0 || largest(voxel) == samples - 1;
        values[i] = outside ? 1e4 * (1 + std::abs(value)) : value;
    }
    return through<vtkFlyingEdges3D>(image, [](vtkFlyingEdges3D& f) { f.SetValue(0, 0); });
}

PolyData raw_surface(const Shape& shape) {
    constexpr double small_mm = 2; // of such there may be a thousand
    const DVec3 extent = shape.extent_mm();
    switch (shape.kind) {
    case ShapeKind::sphere: {
        vtkNew<vtkSphereSource> sphere;
        sphere->SetRadius(shape.radius_mm);
        const int rings = shape.radius_mm > small_mm ? 28 : 10;
        sphere->SetThetaResolution(2 * rings);
        sphere->SetPhiResolution(rings + 1);
        return output_of(sphere);
    }
    case ShapeKind::cylinder:
        return prism(extent, shape.radius_mm > small_mm ? 72 : 20);
    case ShapeKind::hexagon:
        return prism(extent, 6);
    case ShapeKind::quadric:
        return clipped_quadric(shape);
    default: {
        vtkNew<vtkCubeSource> cube;
        cube->SetXLength(extent.x);
        cube->SetYLength(extent.y);
        cube->SetZLength(extent.z);
        return output_of(cube);
    }
    }
}

/// Triangles only, which share their vertices.
PolyData welded_triangles(const PolyData& surface) {
    return through<vtkTriangleFilter>(through<vtkCleanPolyData>(surface));
}

/// What a shape's cuts leave of its closed surface, closed again.
PolyData after_cuts(const PolyData& whole, const Shape& shape) {
    // So that no plane meets a ring of vertices, and a slice along a cut shows its outline.
    const double spare_mm = 1e-5 * largest(shape.extent_mm());
    vtkNew<vtkPlaneCollection> planes;
    for (const auto& [normal, offset_mm] : unit_cuts(shape)) {
        const DVec3 point = normal * (offset_mm + spare_mm);
        vtkNew<vtkPlane> plane;
        plane->SetOrigin(point.x, point.y, point.z);
        plane->SetNormal(-normal.x, -normal.y, -normal.z); // VTK keeps the normal's side
        planes->AddItem(plane);
    }
    if (planes->GetNumberOfItems() == 0 || whole->GetNumberOfPolys() == 0) {
        return whole;
    }
    vtkNew<vtkClipClosedSurface> clip;
    clip->SetInputData(through<vtkPolyDataNormals>(whole, [](vtkPolyDataNormals& f) {
        f.SplittingOff();
        f.AutoOrientNormalsOn();
    }));
    clip->SetClippingPlanes(planes);
    clip->SetTolerance(spare_mm / 100);
    return welded_triangles(output_of(clip));
}

template <std::size_t corners>
std::vector<std::array<DVec3, corners>> cells_of(vtkPolyData* data, vtkCellArray* cells) {
    std::vector<std::array<DVec3, corners>> out(cells->GetNumberOfCells());
    vtkNew<vtkIdList> ids;
    for (vtkIdType cell = 0; cell < std::ssize(out); ++cell) {
        cells->GetCellAtId(cell, ids);
        for (std::size_t i = 0; i < corners; ++i) {
            data->GetPoint(ids->GetId(static_cast<vtkIdType>(i)), &out[cell][i].x);
        }
    }
    return out;
}

/// A shape at the origin, unturned.
struct Model {
    Shape shape;
    std::shared_ptr<const Triangles> drawn;
    std::vector<Triangle> triangles;
    std::vector<Segment> wires;
};

std::shared_ptr<const Triangles> drawn_mesh(const SolidMesh& mesh) {
    std::vector<Triangle> corners;
    for (const auto& [a, b, c] : mesh.triangles()) {
        corners.push_back({a, b, c});
    }
    return triangles_of(corners);
}

/// `surface` has triangles only, and normals.
std::shared_ptr<const Triangles> drawn_smoothly(vtkPolyData* surface) {
    Triangles drawn = *triangles_of(cells_of<3>(surface, surface->GetPolys()));
    Buffer<Vec3> normals({}, 3 * drawn.count());
    vtkNew<vtkIdList> ids;
    for (std::size_t i = 0; i < normals.size(); ++i) {
        surface->GetPolys()->GetCellAtId(static_cast<vtkIdType>(i / 3), ids);
        DVec3 normal;
        surface->GetPointData()->GetNormals()->GetTuple(ids->GetId(static_cast<vtkIdType>(i % 3)),
                                                        &normal.x);
        normals.data()[i] = normal;
    }
    drawn.normals = DeviceArray::of(std::move(normals));
    return std::make_shared<const Triangles>(std::move(drawn));
}

/// The triangles of a mesh that lie near a plane, in the shape's own frame.
std::vector<Triangle> triangles_near(const Shape& shape, const DVec3& point_mm,
                                     const DVec3& normal) {
    std::vector<Triangle> near;
    shape.surface->tree().hierarchy.walk(
        [&](const HierarchyNode& node) {
            return meets_plane({node.low, node.high}, point_mm / shape.scale, normal);
        },
        [&](int triangle) {
            const Corners& t = shape.surface->triangles()[triangle];
            near.push_back(
                {DVec3(t[0]) * shape.scale, DVec3(t[1]) * shape.scale, DVec3(t[2]) * shape.scale});
        });
    return near;
}

Model make_model(const Shape& shape) {
    // A cut may meet a face at any angle. Only a quadric's facets meet at more than 18°.
    const double crease_deg = shape.cuts.empty() || shape.kind == ShapeKind::quadric ? 50 : 20;
    if (shape.kind == ShapeKind::mesh) {
        return {shape, drawn_mesh(*shape.surface)};
    }
    const PolyData welded = after_cuts(welded_triangles(raw_surface(shape)), shape);
    Model model{shape};
    if (welded->GetNumberOfPolys() == 0) { // a quadric may enclose nothing
        model.drawn = std::make_shared<Triangles>();
        return model;
    }
    welded->GetAttributes(vtkDataObject::POINT)->Initialize();
    model.drawn = drawn_smoothly(through<vtkPolyDataNormals>(welded, [=](vtkPolyDataNormals& f) {
        f.SetFeatureAngle(crease_deg);
        f.AutoOrientNormalsOn();
    }));
    model.triangles = cells_of<3>(welded, welded->GetPolys());
    if (shape.kind != ShapeKind::quadric) {
        const PolyData edges = through<vtkFeatureEdges>(
            welded, [=](vtkFeatureEdges& f) { f.SetFeatureAngle(crease_deg); });
        for (const auto& [from, to] : cells_of<2>(edges, edges->GetLines())) {
            model.wires.push_back({from, to});
        }
    }
    if (shape.kind != ShapeKind::box && shape.kind != ShapeKind::hexagon) {
        for (int axis = 0; axis < 3; ++axis) {
            const auto hoop = cut(model.triangles, DVec3{0}, DMat3{1}[axis]);
            model.wires.insert(model.wires.end(), hoop.begin(), hoop.end());
        }
    }
    return model;
}

std::list<Model>& recent_models() {
    static std::list<Model> recent;
    return recent;
}

/// Moving or turning a shape, which a drag does at every frame, keeps its model.
const Model& model_of(Shape shape) {
    constexpr std::size_t kept = 256;
    std::list<Model>& recent = recent_models();
    shape.center_mm = shape.rotate_deg = DVec3{0};
    if (shape.kind == ShapeKind::mesh) {
        shape = {.kind = ShapeKind::mesh, .surface = shape.surface};
    }
    recent.remove_if([](const Model& model) { return model.shape.surface.use_count() == 1; });
    if (const auto found = std::ranges::find(recent, shape, &Model::shape); found != recent.end()) {
        recent.splice(recent.begin(), recent, found);
    } else {
        recent.push_front(make_model(shape));
        recent.resize(std::min(recent.size(), kept));
    }
    return recent.front();
}

std::vector<Segment> placed(std::vector<Segment> segments, const Shape& shape) {
    const DMat3 axes = shape.axes();
    for (Segment& segment : segments) {
        segment = {shape.center_mm + axes * segment.from_mm,
                   shape.center_mm + axes * segment.to_mm};
    }
    return segments;
}

} // namespace

std::vector<Segment> cut(const std::vector<Triangle>& triangles, const DVec3& point_mm,
                         const DVec3& normal) {
    std::vector<Segment> segments;
    for (const Triangle& triangle : triangles) {
        std::array<DVec3, 2> ends{};
        std::size_t found = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            const DVec3& a = triangle[i];
            const DVec3& b = triangle[(i + 1) % 3];
            const double above_a = glm::dot(a - point_mm, normal);
            const double above_b = glm::dot(b - point_mm, normal);
            if ((above_a > 0) != (above_b > 0)) {
                ends[found++] = glm::mix(a, b, above_a / (above_a - above_b));
            }
        }
        if (found == 2) {
            segments.push_back({ends[0], ends[1]});
        }
    }
    return segments;
}

bool meets_plane(const Bounds& bounds, const DVec3& point_mm, const DVec3& normal) {
    return std::abs(glm::dot(bounds.center() - point_mm, normal)) <=
           glm::dot(glm::abs(normal), bounds.size()) / 2;
}

Surface surface_of(const Shape& shape) {
    return {.triangles = model_of(shape).drawn,
            .axes = shape.axes() * (shape.kind == ShapeKind::mesh ? shape.scale : 1),
            .shift_mm = shape.center_mm};
}

std::vector<Segment> section(const Shape& shape, const DVec3& point_mm, const DVec3& normal) {
    if (!meets_plane(shape.bounds(), point_mm, normal)) {
        return {};
    }
    const DMat3 axes = shape.axes();
    const DVec3 own_point = (point_mm - shape.center_mm) * axes;
    if (shape.kind == ShapeKind::mesh) {
        return placed(
            cut(triangles_near(shape, own_point, normal * axes), own_point, normal * axes), shape);
    }
    return placed(cut(model_of(shape).triangles, own_point, normal * axes), shape);
}

void fill_section(const Shape& shape, const Projection& slice, const glm::vec2& value,
                  std::span<glm::vec2> pixels) {
    const Solid solid = make_solid(shape);
    const glm::ivec2 size(slice.size);
    const double pitch = slice.mm_per_unit();
    const auto column = [&](double distance) {
        return static_cast<int>(std::min<double>(std::round(distance / pitch), size.x));
    };
    for (int row = 0; row < size.y; ++row) {
        const Ray ray{slice.to_patient({0, size.y - row - 0.5}, slice.camera.focus_mm),
                      slice.camera.axes[0]};
        const auto line = pixels.begin() + std::ptrdiff_t{row} * size.x;
        for (Span span = cross(solid, ray, 0); !span.empty(); span = cross(solid, ray, span.end)) {
            std::fill(line + column(span.begin), line + column(span.end), value);
        }
    }
}

std::vector<Segment> wire_frame(const Shape& shape) {
    return placed(model_of(shape).wires, shape);
}

void forget_models() {
    recent_models().clear();
}

} // namespace kerma::render
