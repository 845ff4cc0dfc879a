#include "tests/geometry/brute_force.h"

#include "tests/problems/problems.h"

#include <numbers>

namespace kerma::test {
namespace {

bool holds_in_own_frame(const Shape& shape, const DVec3& p) {
    for (const auto& [normal, offset_mm] : shape.cuts) {
        if (glm::dot(p, normal) > offset_mm * glm::length(normal)) {
            return false;
        }
    }
    const bool in_length = std::abs(p.z) < shape.length_mm / 2;
    const bool in_box = largest(glm::abs(p) - shape.size_mm / 2.0) < 0;
    const std::vector<double>& q = shape.coefficients;
    switch (shape.kind) {
    case ShapeKind::sphere:
        return glm::length(p) < shape.radius_mm;
    case ShapeKind::cylinder:
        return in_length && p.x * p.x + p.y * p.y < shape.radius_mm * shape.radius_mm;
    case ShapeKind::hexagon:
        return in_length && std::abs(p.y) < shape.apothem_mm &&
               (std::numbers::sqrt3 * std::abs(p.x) + std::abs(p.y)) / 2 < shape.apothem_mm;
    case ShapeKind::quadric:
        return in_box && q[0] * p.x * p.x + q[1] * p.y * p.y + q[2] * p.z * p.z + q[3] * p.x * p.y +
                                 q[4] * p.x * p.z + q[5] * p.y * p.z + q[6] * p.x + q[7] * p.y +
                                 q[8] * p.z + q[9] <
                             0;
    default: // the tests' meshes are boxes
        return in_box;
    }
}

} // namespace

bool holds(const Shape& shape, const DVec3& point) {
    return holds_in_own_frame(shape, (point - shape.center_mm) * shape.axes());
}

BruteForce::BruteForce(Scene scene)
    : scene_(std::move(scene)), matter_(scene_, nullptr, scene_.world.shape) {
    for (const Object& object : scene_.objects) {
        axes_.push_back(object.shape.axes());
    }
}

int BruteForce::object_at(const DVec3& point) const {
    if (!holds_in_own_frame(scene_.world.shape, point - scene_.world.shape.center_mm)) {
        return -1;
    }
    for (auto i = static_cast<int>(axes_.size()); i-- > 0;) {
        const Shape& shape = scene_.objects[i].shape;
        if (holds_in_own_frame(shape, (point - shape.center_mm) * axes_[i])) {
            return i;
        }
    }
    return static_cast<int>(axes_.size());
}

double BruteForce::density_at(const DVec3& point) const {
    const int object = object_at(point);
    return object < 0 ? 0 : scene_.materials[object].density_g_cm3;
}

Figure integral_over(const Shape& box, int side, const std::function<double(const DVec3&)>& value) {
    std::mt19937_64 random(side);
    const DMat3 axes = box.axes();
    const Grid cells{IVec3{side}};
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < cells.voxel_count(); ++i) {
        const auto sample = [&] {
            const std::uint64_t bits = random();
            const DVec3 within =
                DVec3(bits & 0x1FFFFF, bits >> 21 & 0x1FFFFF, bits >> 43) * 0x1p-21;
            return value(
                box.center_mm +
                axes * (((DVec3(cells.voxel(i)) + within) / (1.0 * side) - 0.5) * box.extent_mm()));
        };
        const double one = sample();
        const double other = sample();
        sum += (one + other) / 2;
        squares += (one - other) * (one - other) / 4;
    }
    return Figure{sum, std::sqrt(squares)} * (product(box.extent_mm()) / std::pow(side, 3));
}

Scene random_scene(int seed, int objects, double smallest_mm, double largest_mm) {
    std::mt19937 random(seed);
    const auto between = [&random](double low, double high) {
        return low + (high - low) * static_cast<double>(random()) * 0x1p-32;
    };
    const auto size = [&] {
        return smallest_mm * std::pow(largest_mm / smallest_mm, between(0, 1));
    };
    Scene scene{.world = {.material = "thin", .has_shape = true, .shape = sphere(28, {1, 2, 3})}};
    for (int i = 0; i < objects; ++i) {
        Shape shape{.kind = static_cast<ShapeKind>(random() % 5),
                    .center_mm = {between(-18, 18), between(-18, 18), between(-18, 18)},
                    .rotate_deg = {between(0, 180), between(0, 180), between(0, 180)},
                    .size_mm = {size(), size(), size()},
                    .radius_mm = size() / 2,
                    .apothem_mm = size() / 2,
                    .length_mm = size()};
        if (i % 3 == 0) { // along the grid, or at a round angle to it
            shape.rotate_deg = {0, 90 * (random() % 2), 45 * (random() % 3)};
        }
        // Ellipsoids, hyperboloids and paraboloids that fill a part of their boxes.
        const DVec3 curve = 4.0 / (shape.size_mm * shape.size_mm);
        shape.coefficients = {curve.x,
                              curve.y,
                              curve.z * between(-1, 2),
                              0,
                              0,
                              0,
                              0,
                              0,
                              between(-1, 1) / shape.size_mm.z,
                              -between(0.2, 1.2)};
        const std::string name = std::to_string(i);
        scene.materials.push_back({name, i % 4 == 3 ? 0.3 : between(1, 12), {}, "H2O"});
        scene.objects.push_back({{name}, name, shape});
    }
    scene.materials.push_back({"thin", 0.0012, {}, "H2O"});
    return scene;
}

Scene with_random_cuts(Scene scene) {
    std::mt19937 random(scene.objects.size());
    const auto signed_share = [&random] { return static_cast<double>(random()) * 0x1p-31 - 1; };
    for (Object& object : scene.objects) {
        Shape& shape = object.shape;
        shape.cuts.resize(1 + random() % max_cuts);
        for (CutPlane& cut : shape.cuts) {
            cut = {{signed_share(), signed_share(), signed_share()},
                   (0.1 + 0.25 * signed_share()) * smallest(shape.extent_mm())};
            if (random() % 3 == 0) { // along its own axes, and through its centre
                cut = {DMat3{1}[static_cast<int>(random() % 3)]};
            }
        }
    }
    scene.world.shape.cuts = {{{1, 2, -1}, 19}};
    return scene;
}

} // namespace kerma::test
