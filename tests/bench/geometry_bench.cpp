// How set-up and transport grow with the number of bodies, and of triangles.
#include "tests/bench/benchmarks.h"

#include "compute/core/stopwatch.h"
#include "compute/geometry/solid_mesh.h"
#include "compute/transport/dose_engine.h"
#include "tests/geometry/box_mesh.h"
#include "tests/problems/problems.h"
#include "tests/problems/to_the_end.h"

#include <random>

namespace kerma::test {
namespace {

/// Titanium rods of 0.8 x 4.5 mm, at random in the middle 100 mm of a 200 mm tank, on the default
/// grid. In an implant each emits I-125; otherwise a 100 keV beam covers them.
transport::Problem seeds_in_water(int count, bool implant) {
    Scene scene{.objects = {{{}, "water", box(DVec3{200})}}};
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): runs must compare
    const auto anywhere = [&random](double reach) {
        std::uniform_real_distribution<double> uniform(-reach, reach);
        return DVec3{uniform(random), uniform(random), uniform(random)};
    };
    for (int i = 0; i < count; ++i) {
        Shape seed{.kind = ShapeKind::cylinder,
                   .center_mm = anywhere(50),
                   .rotate_deg = anywhere(180),
                   .radius_mm = 0.4,
                   .length_mm = 4.5};
        scene.objects.push_back({{}, "titanium", seed});
        if (implant) {
            scene.sources.push_back(
                {.type = SourceType::volume, .shape = seed, .nuclide = "I-125"});
        }
    }
    if (!implant) {
        scene.sources = {
            {.type = SourceType::parallel, .position_mm = {0, -200, 0}, .energy_kev = 100}};
    }
    return problem_of(scene);
}

/// A trunk of 300 x 200 x 400 mm with ripples on it, in 12 `cuts`² triangles.
Shape rippled_trunk(int cuts) {
    BoxMesh mesh;
    for (DVec3& vertex : mesh.add(DVec3{2}, DVec3{0}, cuts).vertices) {
        const DVec3 way = glm::normalize(vertex);
        vertex = way * DVec3{150, 100, 200} *
                 (1 + 0.05 * std::sin(9 * way.x) * std::sin(9 * way.y) * std::sin(9 * way.z));
    }
    return mesh.shape();
}

struct GeometryTimes {
    double set_up_s = 0, rate = 0;
};

GeometryTimes time_geometry(Device device, transport::Problem problem, Estimator estimator) {
    problem.scene.run.estimator = estimator;
    const Stopwatch watch;
    transport::DoseEngine engine(device, problem);
    const double set_up_s = watch.seconds();
    advance_to_end(Run(engine, {1e3})); // loads the kernels
    engine.update(problem);
    Run run(engine, {device.is_cuda() ? (estimator == Estimator::track ? 5e7 : 3e8) : 2e6});
    advance_to_end(run);
    return {set_up_s, run.status().histories_per_second()};
}

} // namespace

void bench_seeds(const Setting& setting) {
    for (const Device device : setting.devices()) {
        fmt::print("Seeds in water on {}: 1,000 beside one\n", describe(device));
        for (const bool implant : {false, true}) {
            for (const Estimator estimator : {Estimator::track, Estimator::collision}) {
                const GeometryTimes one =
                    time_geometry(device, seeds_in_water(1, implant), estimator);
                const GeometryTimes many =
                    time_geometry(device, seeds_in_water(1000, implant), estimator);
                fmt::print(
                    "  {:10} {:9} set up in {:.2f} s; {:.3g} /s against {:.3g}, which is {:.2f}\n",
                    implant ? "an implant" : "in a beam",
                    estimator == Estimator::track ? "track" : "collision", many.set_up_s, many.rate,
                    one.rate, many.rate / one.rate);
            }
        }
    }
}

void bench_mesh_phantom(const Setting& setting) {
    for (const int cuts : {92, 290}) {
        const Stopwatch watch;
        const Shape trunk = rippled_trunk(cuts);
        fmt::print("A 60 keV cone on a water mesh of {} triangles, made in {:.2f} s\n",
                   12 * cuts * cuts, watch.seconds());
        const transport::Problem problem =
            problem_of({.objects = {{{}, "water", trunk}},
                        .sources = {{.field_mm = {200, 200}, .energy_kev = 60}}});
        for (const Estimator estimator : {Estimator::track, Estimator::collision}) {
            const GeometryTimes times = time_geometry(setting.device, problem, estimator);
            fmt::print("  {:9} on {}: set up in {:.2f} s; {:.3g} /s\n",
                       estimator == Estimator::track ? "track" : "collision",
                       describe(setting.device), times.set_up_s, times.rate);
        }
    }
}

} // namespace kerma::test
