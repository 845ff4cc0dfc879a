// Where neutrons start, and how they get through lattices, mirrors and voxels.
#include "compute/core/units.h"
#include "compute/neutron/material_map.h"
#include "compute/neutron/population.h"
#include "tests/neutron/runs.h"
#include "tests/problems/to_the_end.h"

#include <numeric>

namespace kerma::test {
namespace {

using namespace neutron;

KERMA_DEVICE_SUITE(NeutronGeometry);

/// Equally likely cells pass unless their χ² is five of its own standard deviations too large.
void expect_even(const std::vector<int>& counts, const char* what) {
    const auto cells = static_cast<double>(counts.size());
    const double mean = std::accumulate(counts.begin(), counts.end(), 0.0) / cells;
    double chi2 = 0;
    for (const int count : counts) {
        chi2 += (count - mean) * (count - mean) / mean;
    }
    EXPECT_LT(chi2, cells - 1 + 5 * std::sqrt(2 * (cells - 1))) << what;
}

double share_of_turn(const DVec3& v) {
    return std::atan2(v.y, v.x) / (2 * pi) + 0.5;
}

/// Three numbers from 0 to 1, which are uniform and independent for uniform points of the shape.
DVec3 even_coordinates(const Shape& shape, const DVec3& p) {
    const double height = p.z / shape.length_mm + 0.5;
    if (shape.kind == ShapeKind::sphere) {
        return {std::pow(glm::length(p) / shape.radius_mm, 3), share_of_turn(p),
                (1 + p.z / glm::length(p)) / 2};
    }
    if (shape.kind == ShapeKind::cylinder) {
        return {(p.x * p.x + p.y * p.y) / (shape.radius_mm * shape.radius_mm), share_of_turn(p),
                height};
    }
    if (shape.kind == ShapeKind::hexagon) { // six triangles, each facing a flat
        const double sector = std::floor(6 * share_of_turn(p));
        const double normal = (sector + 0.5) * pi / 3 - pi;
        const double out = p.x * std::cos(normal) + p.y * std::sin(normal);
        const double along = p.y * std::cos(normal) - p.x * std::sin(normal);
        return {std::pow(out / shape.apothem_mm, 2),
                (sector + 0.5 + along / out * std::numbers::sqrt3 / 2) / 6, height};
    }
    return p / shape.size_mm + 0.5;
}

void expect_uniform(const Shape& shape, const std::vector<Neutron>& neutrons) {
    constexpr int side = 12;
    std::vector<int> places(std::size_t{side} * side * side), ways(std::size_t{side} * side);
    std::array<int, 6> corners{};
    int outside = 0;
    const DMat3 axes = shape.axes();
    for (const Neutron& neutron : neutrons) {
        const DVec3 p = (DVec3(neutron.ray.origin) - shape.center_mm) * axes;
        const DVec3 even = even_coordinates(shape, p);
        outside += smallest(even) < -1e-5 || largest(even) > 1 + 1e-5 ? 1 : 0;
        const IVec3 cell = glm::clamp(IVec3(even * double{side}), 0, side - 1);
        ++places[(cell.z * side + cell.y) * side + cell.x];
        const DVec3 d = neutron.ray.direction;
        const IVec3 way =
            glm::min(IVec3(share_of_turn(d) * side, (1 + d.z) / 2 * side, 0), side - 1);
        ++ways[way.y * side + way.x];
        if (std::hypot(p.x, p.y) > shape.apothem_mm) {
            ++corners.at(std::lround(6 * share_of_turn(p)) % 6);
        }
    }
    EXPECT_EQ(outside, 0);
    expect_even(places, "places");
    expect_even(ways, "directions");
    const double each = static_cast<double>(neutrons.size()) * (1 - pi / std::sqrt(12.0)) / 6;
    for (const int count : corners) { // beyond the inscribed circle
        EXPECT_TRUE(shape.kind != ShapeKind::hexagon ||
                    std::abs(count - each) < 4 * std::sqrt(each))
            << count << " points in a corner, for " << each;
    }
}

TEST_P(NeutronGeometry, SourcesAndTheFirstGenerationFillEachShapeEvenly) {
    const std::uint64_t count = in_full() ? 400'000 : 100'000;
    for (const ShapeKind kind :
         {ShapeKind::box, ShapeKind::sphere, ShapeKind::cylinder, ShapeKind::hexagon}) {
        const Shape shape{kind, {40, -25, 10}, {20, 35, -50}, {30, 50, 70}, 25, 20, 60};
        for (const NeutronMode mode : {NeutronMode::eigenvalue, NeutronMode::fixed_source}) {
            SCOPED_TRACE(testing::Message() << "shape " << static_cast<int>(kind) << ", mode "
                                            << static_cast<int>(mode));
            Scene scene{.run = {.study = Study::neutron},
                        .objects = {{{"fuel"}, "sood_Ua_1g", shape}},
                        .sources = {{.type = SourceType::volume, .shape = shape}},
                        .neutron = {mode}};
            scene.sources[0].name = "source";
            const neutron::Problem problem = problem_of(scene);
            EmitterBuilder emitters;
            const neutron::Setup setup(device(), problem, problem.matter(), emitters);
            Population population(setup, mode == NeutronMode::eigenvalue);
            mode == NeutronMode::eigenvalue ? population.seed(count) : population.emit(0, count);
            expect_uniform(shape, population.sample(count));
        }
    }
}

/// Where all materials are alike and all faces reflect, a uniform source gives a flat flux. Then
/// each material's track is its share of the volume, times the 10 cm that a neutron flies.
Scene flat_flux_scene(const std::string& shape, const std::string& rest) {
    std::string text = "run.histories = 1e5\nneutron.mode = 'fixed-source'\ngrid.voxel_mm = 20\n";
    text += "[world]\nmaterial = 'a'\nreflect = 'all'\n" + shape;
    text += "\n[[source]]\ntype = 'volume'\n" + shape + '\n' + rest;
    for (const char* name : {"a", "b", "c"}) {
        text += fmt::format("\n[[material]]\nname = '{}'\ngroups = {{ total_per_cm = 0.3, "
                            "capture_per_cm = 0.1, scatter_per_cm = [[0.2]] }}",
                            name);
    }
    return neutron_scene(text);
}

TEST_P(NeutronGeometry, AFlatFluxMeasuresTheVolumesOfLatticesAndMirroredWorlds) {
    const double root_12 = std::sqrt(12.0);
    const auto part = [](const std::string& keys) { return "\n[[lattice.part]]\n" + keys; };
    struct Case {
        std::string world, matter;
        double world_mm3, b_mm3, c_mm3;
    };
    for (const auto& [world, matter, world_mm3, b_mm3, c_mm3] : std::vector<Case>{
             {"shape = 'hexagon'\napothem_mm = 40\nlength_mm = 50\nrotate_deg = [10, 20, 30]",
              "[[lattice]]\ntype = 'hexagonal'\npitch_mm = 12\nrings = 3\nrotate_deg = [10, 20, "
              "37]" +
                  part("material = 'b'\nshape = 'cylinder'\nradius_mm = 5\nlength_mm = 80") +
                  part("material = 'c'\nshape = 'sphere'\nradius_mm = 4"),
              root_12 * 1600 * 50, 19 * (pi * 25 * 50 - 4 * pi / 3 * 64), 19 * 4 * pi / 3 * 64},
             // Parts that are larger than their cells are cut off at the walls.
             {"shape = 'cylinder'\nradius_mm = 30\nlength_mm = 40",
              "[[lattice]]\ntype = 'hexagonal'\npitch_mm = 15\nmap = ['b c', 'c . b', 'b b']" +
                  part("cells = 'b'\nmaterial = 'b'\nshape = 'box'\nsize_mm = [50, 50, 40]") +
                  part("cells = 'c'\nmaterial = 'c'\nshape = 'hexagon'\napothem_mm = 5\n"
                       "length_mm = 20"),
              pi * 900 * 40, 4 * root_12 * 7.5 * 7.5 * 40, 2 * root_12 * 25 * 20},
             {"shape = 'sphere'\nradius_mm = 40",
              "[[object]]\nmaterial = 'c'\nshape = 'box'\nsize_mm = [40, 30, 20]\n"
              "[[lattice]]\ntype = 'square'\npitch_mm = 10\ncount = [4, 3]\nlayers = 4\n"
              "layer_mm = 10" +
                  part("material = 'b'\nshape = 'box'\nsize_mm = [6, 7, 8]\ncenter_mm = [1, 1, 0]"),
              4 * pi / 3 * 64000, 48 * 336, 24000 - 24 * 336},
             // A lattice in some cells of another. Between its parts are the outer one's.
             {"shape = 'box'\nsize_mm = [70, 70, 30]",
              "[[lattice]]\nname = 'pins'\ntype = 'hexagonal'\npitch_mm = 6\nrings = 2\nrotate_deg "
              "= [0, 0, 9]" +
                  part("material = 'b'\nshape = 'cylinder'\nradius_mm = 2.5\nlength_mm = 20") +
                  "\n[[lattice]]\ntype = 'square'\npitch_mm = 22\nmap = ['pxp', 'xp.']" +
                  part("material = 'c'\nshape = 'box'\nsize_mm = [20, 20, 24]") +
                  part("cells = 'p'\nlattice = 'pins'"),
              147000, 21 * pi * 6.25 * 20, 5 * 9600 - 21 * pi * 6.25 * 20},
             // A wedge of 30° between mirrors, with a twelfth of a ball, and halves of pins.
             {"shape = 'cylinder'\nradius_mm = 60\nlength_mm = 40\n"
              "cut = [{ normal = [0, -1, 0] }, { normal = [-1, 1.7320508075688772, 0] }]",
              "[[object]]\nmaterial = 'c'\nshape = 'sphere'\nradius_mm = 18\n"
              "[[lattice]]\ntype = 'square'\npitch_mm = 10\ncount = [2, 1]\n"
              "center_mm = [45, 8, 0]" +
                  part("material = 'b'\nshape = 'cylinder'\nradius_mm = 4\nlength_mm = 30\n"
                       "cut = [{ normal = [1, 1, 0] }]"),
              pi * 3600 * 40 / 12, pi * 16 * 30, pi / 9 * 18 * 18 * 18},
             // The world cuts off what reaches out of it.
             {"shape = 'box'\nsize_mm = [20, 30, 40]",
              "[[object]]\nmaterial = 'b'\nshape = 'sphere'\nradius_mm = 16\ncenter_mm = [10, 15, "
              "20]\n"
              "[[object]]\nmaterial = 'c'\nshape = 'cylinder'\nradius_mm = 8\nlength_mm = 500\n"
              "center_mm = [-10, 0, 0]",
              24000, pi / 6 * 16 * 16 * 16, pi * 64 * 40 / 2}}) {
        SCOPED_TRACE(world);
        Scene scene = flat_flux_scene(world, matter);
        scene.run.histories = in_full() ? 2e7 : 2e5;
        const NeutronResult result = run(scene, device());
        EXPECT_EQ(result.lost, 0U);
        EXPECT_EQ(result.leakage.value, 0);
        EXPECT_TRUE(agree(result.total.track_cm, {10}, 0));
        EXPECT_TRUE(agree(scores_in(result, "b").track_cm, {10 * b_mm3 / world_mm3}, 0));
        EXPECT_TRUE(agree(scores_in(result, "c").track_cm, {10 * c_mm3 / world_mm3}, 0));
    }
}

/// Sood's problem Ua-1-0-SP: a bare ball that is exactly critical.
TEST_P(NeutronGeometry, TwoHalvesOfACriticalBallAreCriticalAndSoIsAnEighthBetweenMirrors) {
    const std::string ball = "material = 'sood_Ua_1g'\nshape = 'sphere'\nradius_mm = 74.28998\n";
    const std::string halves =
        fmt::format("world.material = 'vacuum'\n[[object]]\n{0}cut = [{{ normal = [1, 2, 3], "
                    "offset_mm = 9 }}]\n"
                    "[[object]]\n{0}cut = [{{ normal = [-1, -2, -3], offset_mm = -9 }}]",
                    ball);
    const std::string eighth =
        "[world]\n" + ball +
        "cut = [{ normal = [-1, 0, 0] }, { normal = [0, -1, 0] }, { normal = [0, 0, -1] }]\n";
    const auto k_of = [this](const std::string& text) {
        const NeutronResult result =
            run(neutron_scene(fmt::format("neutron = {{ per_batch = {}, inactive = 20, active = 60 "
                                          "}}\ngrid.voxel_mm = 50\n{}",
                                          in_full() ? 100'000 : 5000, text)),
                device());
        EXPECT_EQ(result.lost, 0U);
        return result.k.value();
    };
    EXPECT_TRUE(agree(k_of(halves), {1}, 0));
    EXPECT_TRUE(agree(k_of(eighth + "reflect = 'cuts'"), {1}, 0));
    EXPECT_LT(k_of(eighth + "reflect = ['cut1', 'cut3']").value, 0.9); // a bare half
}

TEST(Lattice, AMapsFirstRowIsAtPlusYAndHexagonalRowsRunAlongX) {
    const MaterialMap map(problem_of(flat_flux_scene(
        "shape = 'box'\nsize_mm = [100, 100, 100]",
        "[[lattice]]\ntype = 'hexagonal'\npitch_mm = 20\nmap = ['b .', '. . c', '. .']\npart = ["
        "{ cells = 'b', material = 'b', shape = 'sphere', radius_mm = 2 },"
        "{ cells = 'c', material = 'c', shape = 'sphere', radius_mm = 2 }]")));
    const auto name_at = [&map](const DVec3& point) {
        return map.substances().at(map.at(point).value().material).material.name;
    };
    EXPECT_EQ(name_at({-10, 17.3, 0}), "b");
    EXPECT_EQ(name_at({20, 0, 0}), "c");
    EXPECT_EQ(name_at({-10, -17.3, 0}), "a");
    EXPECT_FALSE(map.at({0, 0, 51}));
}

TEST_P(NeutronGeometry, ABeamEntersTheWorldThroughAFaceThatIsNoMirror) {
    Scene scene = neutron_scene(R"(run.histories = 1e5
        neutron.mode = 'fixed-source'
        grid.voxel_mm = 10
        world = { material = 'shield', shape = 'box', size_mm = [30, 30, 20], reflect = 'side' }
        source = [{ type = 'pencil', position_mm = [-40, 0, -50], target_mm = [0, 0, -10] }]
        [[material]]
        name = 'shield'
        groups = { total_per_cm = 0.5, capture_per_cm = 0.5, scatter_per_cm = [[0]] })");
    EXPECT_TRUE(agree(run(scene, device()).leakage, {std::exp(-std::numbers::sqrt2)}, 0));
    scene.sources[0].position_mm.z = 0;
    EXPECT_EQ(run(scene, device()).lost, 100'000U);
}

TEST_P(NeutronGeometry, ABeamThroughVoxelsFollowsBeerLambert) {
    const Scene scene = neutron_scene(R"(run.histories = 2e5
        neutron.mode = 'fixed-source'
        source = [{ type = 'pencil', position_mm = [-40, -6, -3], target_mm = [40, 6, 3] }]
        [[material]]
        name = 'thin'
        groups = { total_per_cm = 0.1, capture_per_cm = 0.1, scatter_per_cm = [[0]] }
        [[material]]
        name = 'thick'
        groups = { total_per_cm = 0.7, capture_per_cm = 0.7, scatter_per_cm = [[0]] })");
    Volume labels{Grid::centered(IVec3{30}, DVec3{1.5}, DVec3{0}), std::vector<float>(27000)};
    for (std::size_t i = 0; i < labels.values.size(); i += 3) { // every third layer along x
        labels.values[i] = 1;
    }
    const auto phantom = std::make_shared<Phantom>(
        phantom_from_labels(labels, {{0, find_material("thin", scene.materials)},
                                     {1, find_material("thick", scene.materials)}}));
    const NeutronResult result = result_at_end(*make_run(device(), problem_of(scene, phantom)));
    const double slant = glm::length(DVec3{40, 6, 3}) / 40;
    EXPECT_TRUE(agree(result.leakage, {std::exp(-slant * (3 * 0.1 + 1.5 * 0.7))}, 0));
}

} // namespace
} // namespace kerma::test
