// Solids that planes cut, against the volumes of elementary geometry.
#include "compute/core/random.h"
#include "compute/core/units.h"
#include "compute/geometry/mass.h"
#include "compute/model/shape_cuts.h"
#include "compute/scoring/region_set.h"
#include "compute/source/emitter.h"
#include "tests/geometry/brute_force.h"
#include "tests/problems/problems.h"

#include <gtest/gtest.h>

#include <numeric>

namespace kerma::test {
namespace {

Shape cut_by(Shape shape, std::vector<CutPlane> cuts) {
    shape.cuts = std::move(cuts);
    shape.center_mm = {5, -7, 3};
    shape.rotate_deg = {20, -35, 50};
    return shape;
}

const Shape drum{.kind = ShapeKind::cylinder, .radius_mm = 10, .length_mm = 40};
const Shape nut{.kind = ShapeKind::hexagon, .apothem_mm = 10, .length_mm = 40};
const Shape double_cone{.kind = ShapeKind::quadric,
                        .size_mm = DVec3{40},
                        .coefficients = {1, 1, -1, 0, 0, 0, 0, 0, 0, 0}};

/// They leave what lies from +x on, so far round z.
std::vector<CutPlane> sector_of(double degrees) {
    const double angle = degrees * radians_per_degree;
    return {{{0, -1, 0}}, {{-std::sin(angle), std::cos(angle), 0}}};
}

/// Of a ball of radius 20.
double cap_mm3(double height) {
    return pi * height * height * (60 - height) / 3;
}

std::vector<std::pair<Shape, double>> cut_shapes() {
    return {{cut_by(drum, {{{3, 0, 0}}}), pi * 100 * 40 / 2},
            {cut_by(drum, sector_of(30)), pi * 100 * 40 / 12},
            {cut_by(drum, sector_of(2)), pi * 100 * 40 / 180},
            {cut_by(drum, {{{0, 0, -1}}, {{-1, 0, 1}}}), 2000.0 / 3}, // Archimedes' hoof
            {cut_by(sphere(20), {{{1, 2, 2}, 8}}), cap_mm3(28)},
            {cut_by(sphere(20), {{{1, 2, 2}, -19.5}}), cap_mm3(0.5)},
            {cut_by(sphere(20), {{{1, 1, 0}, 0.1}, {{-1, -1, 0}, 0}}), cap_mm3(20.1) - cap_mm3(20)},
            {cut_by(sphere(20), {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}), cap_mm3(40) / 8},
            {cut_by(box(DVec3{30}), {{{1, 1, 1}, -15 / std::sqrt(3)}}), 27000.0 / 6},
            {cut_by(box(DVec3{30}), {{{1, 0, 0}, 100}}), 27000},
            {cut_by(nut, sector_of(60)), std::sqrt(12) * 100 * 40 / 6},
            {cut_by(double_cone, {{{0, 0, 1}, 10}, {{1, 0, 0}}}), pi / 6 * (8000 + 1000)}};
}

Matter dense_one(const Shape& shape) {
    return {{.world = {"vacuum"},
             .materials = {{"dense", 2, {}, "H2O"}},
             .objects = {{{}, "dense", shape}}},
            nullptr,
            box(DVec3{200})};
}

TEST(Cuts, LeaveTheVolumesAndMassesOfElementaryGeometry) {
    const Grid grid = Grid::centered(IVec3{12}, DVec3{7}, DVec3{0});
    for (const auto& [shape, expected_mm3] : cut_shapes()) {
        SCOPED_TRACE(expected_mm3);
        EXPECT_FALSE(is_cut_to_nothing(shape));
        const Matter matter = dense_one(shape);
        EXPECT_NEAR(visible_volumes(matter)[1] / expected_mm3, 1, 1e-3);
        const std::vector<float> densities = voxel_densities(matter, grid);
        EXPECT_NEAR(std::accumulate(densities.begin(), densities.end(), 0.0) * 343 / expected_mm3,
                    2, 2 * 0.005);
    }
}

TEST(Cuts, ARegionsBinsHoldOnlyWhatIsLeft) {
    const Matter matter = dense_one(box(DVec3{100}));
    const Shape dome = cut_by(sphere(20), {{{1, 2, 2}, -7}});
    const auto within = [](double radius) {
        return radius > 7 ? pi * (radius - 7) * (radius - 7) * (2 * radius + 7) / 3 : 0;
    };
    const std::vector<BinContent> bins =
        bin_contents(&matter, std::array{BinnedSolid{make_solid(dome), 4}}).front();
    for (int bin = 0; bin < 4; ++bin) {
        const double expected_mm3 = within(5 * bin + 5) - within(5 * bin);
        EXPECT_NEAR(bins[bin].volume_mm3, expected_mm3, 1e-3 * expected_mm3) << bin;
        EXPECT_NEAR(bins[bin].mass_g * 1000 / 2, expected_mm3, 0.005 * expected_mm3) << bin;
    }
}

/// Points as a volume source draws them.
std::vector<DVec3> emitted_points(const Shape& shape, std::size_t count) {
    const Solid solid = make_solid(shape);
    const std::vector<VolumeChord> chords = chords_if_thin(solid, {});
    const VolumeFill fill{chords.empty() ? nullptr : chords.data(),
                          static_cast<int>(chords.size())};
    std::vector<DVec3> points;
    Random random(1, 0);
    for (std::size_t tries = 0; points.size() < count && tries < 40 * count; ++tries) {
        if (Vec3 local; fill.try_point(solid, random.draw(), local)) {
            points.emplace_back(solid.to_patient(local));
        }
    }
    return points;
}

TEST(Cuts, AVolumeSourceFillsWhatIsLeftEvenlyHoweverThinItIs) {
    constexpr std::size_t count = 20000;
    for (const double height : {25.0, 2.0}) {
        const Shape cap = cut_by(sphere(20), {{{0, 0, -1}, height - 20}});
        const std::vector<DVec3> points = emitted_points(cap, count);
        ASSERT_EQ(points.size(), count);
        const DVec3 up = cap.axes()[2];
        double in_upper_half = 0;
        for (const DVec3& point : points) {
            const double depth = 20 - glm::dot(point - cap.center_mm, up);
            ASSERT_LT(depth, height + 1e-4);
            ASSERT_LT(glm::distance(point, cap.center_mm), 20 + 1e-4);
            in_upper_half += depth < height / 2 ? 1 : 0;
        }
        const double expected = count * cap_mm3(height / 2) / cap_mm3(height);
        EXPECT_NEAR(in_upper_half, expected, 4 * std::sqrt(expected));
    }
}

TEST(Cuts, ThoseThatLeaveNothingAreKnownToAHair) {
    struct Case {
        Shape shape;
        std::vector<DVec3> normals;
        double last_offset_mm; ///< at which the planes together just touch it
    };
    for (const auto& [shape, normals, last_offset_mm] :
         std::vector<Case>{{sphere(20), {{1, 2, 3}}, -20},
                           {sphere(20), {{1, 0, 0}, {0, 1, 0}}, -20 / std::sqrt(2)},
                           {sphere(20), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, -20 / std::sqrt(3)},
                           {drum, {{1, 1, 0}}, -10},
                           {drum, {{1, 0, 1}}, -30 / std::sqrt(2)},
                           {nut, {{std::sqrt(3), 1, 0}}, -10},
                           {double_cone, {{1, 1, 0}}, -20},
                           {box(DVec3{30}), {{1, 1, 1}}, -15 * std::sqrt(3)},
                           {box(DVec3{30}), {{1, 2, 0}, {-1, -2, 0}}, 0}}) {
        for (const double more_mm : {-1e-3, 0.0, 1e-3}) {
            Shape cut = shape;
            for (const DVec3& normal : normals) {
                cut.cuts.push_back({normal, last_offset_mm + more_mm});
            }
            EXPECT_EQ(is_cut_to_nothing(cut), more_mm <= 0) << last_offset_mm << ' ' << more_mm;
        }
    }
}

TEST(Cuts, AFoilThatIsCutFromABlockCountsAsThin) {
    EXPECT_NEAR(thickness_mm(cut_by(drum, {{{1, 1, 1}, 0.1}, {{-1, -1, -1}}})), 0.1, 1e-4);
    EXPECT_NEAR(thickness_mm(cut_by(sphere(20), {{{0, 0, 1}, -19}})), 1, 1e-4);
    EXPECT_EQ(thickness_mm(drum), 20);
}

TEST(Cuts, AreNeverGivenToThePlainKernels) {
    for (const Shape& shape : {drum, cut_by(drum, {{}})}) {
        const bool whole = shape.cuts.empty();
        EXPECT_EQ(dense_one(shape).is_plain(), whole);
        EXPECT_EQ(Matter({.world = {"water", true, shape}}, nullptr, shape).is_plain(), whole);
        EXPECT_EQ(RegionSet({}, std::array{Region{.shape = shape}}, nullptr, {})
                      .is_plain(Matter({}, nullptr, box(DVec3{100}))),
                  whole);
        EXPECT_EQ(Emitter{.place = make_solid(shape)}.is_plain(), whole);
    }
}

} // namespace
} // namespace kerma::test
