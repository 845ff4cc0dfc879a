#include "tests/mesh/shapes.h"

#include "compute/core/units.h"

#include <cmath>

namespace kerma::test {

Volume gyroid(int points) {
    constexpr double k = 4 * pi;
    const Grid grid{IVec3{points}, DVec3{2.0 / (points - 1)}, DVec3{-1}};
    std::vector<double> squares, sines, cosines;
    for (int i = 0; i < points; ++i) {
        const double x = grid.to_patient(DVec3(i)).x;
        squares.push_back(x * x);
        sines.push_back(std::sin(k * x));
        cosines.push_back(std::cos(k * x));
    }
    Volume volume{grid, std::vector<float>(grid.voxel_count())};
    float* value = volume.values.data();
    for (int z = 0; z < points; ++z) {
        for (int y = 0; y < points; ++y) {
            const double* square = squares.data();
            const double* sine = sines.data();
            const double* cosine = cosines.data();
            for (int x = 0; x < points; ++x) {
                const double sheet =
                    sine[x] * cosine[y] + sine[y] * cosine[z] + sine[z] * cosine[x] - 0.1;
                const double inside = k * (0.9 - std::sqrt(square[x] + square[y] + square[z]));
                *value++ = static_cast<float>(sheet < inside ? sheet : inside);
            }
        }
    }
    return volume;
}

Mesh cube(int cuts) {
    Mesh mesh;
    const std::uint32_t row = cuts + 1;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const int side = face % 2;
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (int j = 0; j <= cuts; ++j) {
            for (int i = 0; i <= cuts; ++i) {
                DVec3& vertex = mesh.vertices.emplace_back(2 * side - 1);
                vertex[(axis + 2 - side) % 3] = 2.0 * i / cuts - 1;
                vertex[(axis + 1 + side) % 3] = 2.0 * j / cuts - 1;
                if (const std::uint32_t v = first + j * row + i; i < cuts && j < cuts) {
                    mesh.triangles.emplace_back(v, v + 1, v + row + 1);
                    mesh.triangles.emplace_back(v, v + row + 1, v + row);
                }
            }
        }
        mesh.parts.push_back(
            {"face " + std::to_string(face), structure_colour(face), std::size_t{2} * cuts * cuts});
    }
    return mesh;
}

Mesh ball(int cuts) {
    Mesh mesh = cube(cuts);
    mesh.parts.clear();
    for (DVec3& vertex : mesh.vertices) {
        vertex = glm::normalize(vertex);
    }
    return mesh;
}

Mesh unwelded(const Mesh& mesh) {
    Mesh soup{.parts = mesh.parts};
    for (const Triangle& triangle : mesh.triangles) {
        soup.triangles.push_back(Triangle(0, 1, 2) +
                                 static_cast<std::uint32_t>(soup.vertices.size()));
        for (int k = 0; k < 3; ++k) {
            soup.vertices.push_back(mesh.vertices[triangle[k]]);
        }
    }
    return soup;
}

Mesh moved(Mesh mesh, const DVec3& shift, const DMat3& turn) {
    for (DVec3& vertex : mesh.vertices) {
        vertex = turn * vertex + shift;
    }
    return mesh;
}

Mesh joined(Mesh first, const Mesh& second) {
    for (const Triangle& triangle : second.triangles) {
        first.triangles.push_back(triangle + static_cast<std::uint32_t>(first.vertices.size()));
    }
    first.vertices.insert(first.vertices.end(), second.vertices.begin(), second.vertices.end());
    first.parts.insert(first.parts.end(), second.parts.begin(), second.parts.end());
    return first;
}

} // namespace kerma::test
