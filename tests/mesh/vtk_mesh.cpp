#include "tests/mesh/vtk_mesh.h"

#include "compute/core/stopwatch.h"

#include <vtkCellArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkImplicitPolyDataDistance.h>
#include <vtkPolyData.h>
#include <vtkQuadricDecimation.h>

#include <algorithm>

namespace kerma::test {
namespace {

vtkSmartPointer<vtkPolyData> to_vtk(const Mesh& mesh) {
    const vtkNew<vtkPoints> points;
    points->SetDataTypeToDouble();
    for (const DVec3& vertex : mesh.vertices) {
        points->InsertNextPoint(vertex.x, vertex.y, vertex.z);
    }
    const vtkNew<vtkCellArray> cells;
    for (const Triangle& triangle : mesh.triangles) {
        cells->InsertNextCell({triangle.x, triangle.y, triangle.z});
    }
    auto data = vtkSmartPointer<vtkPolyData>::New();
    data->SetPoints(points);
    data->SetPolys(cells);
    return data;
}

} // namespace

PeerResult vtk_decimated(const Mesh& mesh, double ratio) {
    const vtkNew<vtkQuadricDecimation> decimation;
    decimation->SetInputData(to_vtk(mesh));
    decimation->SetTargetReduction(1 - ratio);
    const Stopwatch watch;
    decimation->Update();
    PeerResult result{.seconds = watch.seconds()};
    vtkPolyData& data = *decimation->GetOutput();
    for (vtkIdType v = 0; v < data.GetNumberOfPoints(); ++v) {
        data.GetPoint(v, &result.mesh.vertices.emplace_back().x);
    }
    const vtkNew<vtkIdList> ids;
    for (vtkIdType t = 0; t < data.GetNumberOfPolys(); ++t) {
        data.GetPolys()->GetCellAtId(t, ids);
        result.mesh.triangles.emplace_back(ids->GetId(0), ids->GetId(1), ids->GetId(2));
    }
    return result;
}

PeerResult vtk_contoured(const Volume& volume) {
    const vtkNew<vtkImageData> image;
    image->SetDimensions(&volume.grid.size.x);
    image->AllocateScalars(VTK_FLOAT, 1);
    std::ranges::copy(volume.values, static_cast<float*>(image->GetScalarPointer()));
    const vtkNew<vtkFlyingEdges3D> contour;
    contour->SetInputData(image);
    contour->SetValue(0, 0);
    contour->ComputeNormalsOff();
    contour->ComputeScalarsOff();
    const Stopwatch watch;
    contour->Update();
    return {.seconds = watch.seconds()};
}

std::vector<double> vtk_distances(const Mesh& mesh, std::span<const DVec3> points) {
    const vtkNew<vtkImplicitPolyDataDistance> distance;
    distance->SetInput(to_vtk(mesh));
    std::vector<double> distances;
    for (const DVec3& point : points) {
        distances.push_back(std::abs(distance->EvaluateFunction(point.x, point.y, point.z)));
    }
    return distances;
}

} // namespace kerma::test
