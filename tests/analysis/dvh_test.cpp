// Dose-volume figures against closed forms, and their errors against what noise really does.
#include "compute/analysis/contour_stack.h"
#include "compute/analysis/dvh.h"

#include <gmock/gmock.h>

#include <numbers>
#include <random>

namespace kerma {
namespace {

using Field = std::function<double(const DVec3&)>;

std::vector<float> sampled(const Grid& grid, const Field& field) {
    std::vector<float> values(grid.voxel_count());
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = static_cast<float>(field(grid.to_patient(grid.voxel(i))));
    }
    return values;
}

Dvh dvh_of(const Structure& structure, const Grid& grid, const std::vector<float>& dose,
           const std::vector<float>& sigma = {}) {
    const StructureSet set{{structure}};
    return make_dvhs(set, cut_into_cells(set, grid), grid, dose, sigma).front();
}

Structure block(const DVec3& low, const DVec3& high) {
    const glm::vec2 a{low};
    const glm::vec2 b{high.x, low.y};
    const glm::vec2 c{high};
    const glm::vec2 d{low.x, high.y};
    return make_structure("block", {}, DMat3{1},
                          {{low.z, high.z, {{a, b}, {b, c}, {c, d}, {d, a}}}});
}

/// The solids of Nelms et al. (Med. Phys. 42 (2015) 4435), in a cube from -1 to 1. A lying one has
/// its axis along y; a cone's tip is at -1.
struct Body {
    const char* name;
    bool lying;
    std::function<double(double)> radius_at;   ///< along its axis
    std::function<double(double)> area_across; ///< of a cut parallel to its axis, on any scale
};

double half_chord(double radius, double off) {
    return std::sqrt(std::max(radius * radius - off * off, 0.0));
}

std::vector<Body> bodies() {
    const auto round = [](double t) { return half_chord(1, t); };
    const auto straight = [](double) { return 1.0; };
    const auto pointed = [](double t) { return (t + 1) / 2; };
    const auto hyperbola = [](double t) {
        return half_chord(1, t) - t * t * std::log((1 + half_chord(1, t)) / std::abs(t));
    };
    return {{"sphere", false, round, [](double t) { return 1 - t * t; }},
            {"cylinder", false, straight, round},
            {"lying cylinder", true, straight, round},
            {"cone", false, pointed, hyperbola},
            {"lying cone", true, pointed, hyperbola}};
}

/// Where 5 % of the volume lies below, along the body's axis or across it.
double twentieth_of(const Body& body, bool along_axis) {
    constexpr int steps = 4000;
    std::vector<double> below{0};
    for (int i = 0; i < steps; ++i) {
        const double t = (2 * i + 1.0) / steps - 1;
        below.push_back(below.back() +
                        (along_axis ? std::pow(body.radius_at(t), 2) : body.area_across(t)));
    }
    const auto reached = std::ranges::lower_bound(below, 0.05 * below.back()) - below.begin();
    return 2.0 * static_cast<double>(reached) / steps - 1;
}

Structure contoured(const Body& body, double size_mm, double step_mm) {
    constexpr int corners = 96;
    ContourStack stack{body.name};
    for (int k = 0; (k + 0.5) * step_mm < size_mm; ++k) {
        const double z = (2 * k + 1) * step_mm / size_mm - 1;
        std::vector<glm::vec2> points;
        for (int i = 0; i < corners; ++i) {
            const double angle = 2 * std::numbers::pi * (i + 0.5) / corners;
            // Up one side and down the other.
            const double y = std::clamp(1.001 * std::sin(angle), -1.0, 1.0);
            const double x = std::copysign(half_chord(body.radius_at(y), z), std::cos(angle));
            points.emplace_back(
                size_mm / 2 *
                (body.lying ? glm::dvec2(x, y)
                            : body.radius_at(z) * glm::dvec2(std::cos(angle), std::sin(angle))));
        }
        std::erase_if(points, [](const glm::vec2& point) { return point.x == 0; });
        Slab& plane = stack.planes.emplace_back(Slab{z * size_mm / 2, z * size_mm / 2});
        for (std::size_t i = 0; i < points.size(); ++i) {
            plane.edges.push_back({points[i], points[(i + 1) % points.size()]});
        }
    }
    Warnings warnings;
    return make_structure(body.name, {}, DMat3{1}, thicken({&stack, 1}, {}, warnings).front());
}

TEST(Dvh, D95OfSmallSolidsInASteepGradientIsTheClosedForms) {
    std::vector<double> errors;
    for (const double voxel_mm : {1.0, 2.0, 3.0}) {
        const Grid grid = Grid::centered(IVec3(static_cast<int>(36 / voxel_mm)), DVec3{voxel_mm},
                                         {0.3, 0.4, -0.7});
        for (const int axis : {1, 2}) {
            const auto dose = sampled(grid, [axis](const DVec3& at) { return 16 + at[axis]; });
            for (const Body& body : bodies()) {
                const double twentieth = twentieth_of(body, body.lying == (axis == 1));
                for (const double size_mm : {12.0, 18.0, 24.0}) {
                    for (const double step_mm : {0.2, 1.0, 2.0, 3.0}) {
                        const Dvh dvh = dvh_of(contoured(body, size_mm, step_mm), grid, dose);
                        errors.push_back(
                            std::abs(dvh.d95->dose / (16 + twentieth * size_mm / 2) - 1));
                    }
                }
            }
        }
    }
    const auto within = std::ranges::count_if(errors, [](double error) { return error <= 0.03; });
    EXPECT_GE(within, 0.9 * static_cast<double>(errors.size()));
    std::ranges::sort(errors);
    RecordProperty("cases", fmt::format("{} of {} within 3 %; median {:.4f}, worst {:.4f}", within,
                                        errors.size(), errors[errors.size() / 2], errors.back()));
}

TEST(Dvh, AStructureSmallerThanAVoxelGetsTheDoseWhereItLies) {
    const Grid grid = Grid::centered({7, 7, 7}, DVec3{5}, DVec3{0});
    const auto dose = sampled(grid, [](const DVec3& at) { return 40 + at.x - 0.5 * at.z; });
    const Dvh dvh = dvh_of(block({0.4, -1, -2.2}, {2.4, 1, -0.2}), grid, dose);
    // To a sixteenth of a voxel's rise.
    EXPECT_NEAR(dvh.mean, 42, 0.05);
    EXPECT_NEAR(dvh.min, 40.5, 0.15);
    EXPECT_NEAR(dvh.max, 43.5, 0.15);
    EXPECT_NEAR(dvh.dose_to_percent(50), 42, 0.1);
}

TEST(Dvh, AStepInDoseIsNotSmearedIntoTheOrganBesideIt) {
    const Grid grid = Grid::centered({12, 12, 12}, DVec3{2}, DVec3{0});
    const auto dose = sampled(grid, [](const DVec3& at) {
        return at.x > 6 ? 4 : at.y > 6 ? 0 : 1;
    });
    const Dvh dvh = dvh_of(block(DVec3{-6}, DVec3{6}), grid, dose);
    EXPECT_EQ(dvh.min, 1);
    EXPECT_EQ(dvh.max, 1);
}

TEST(Dvh, NoCornerOvershootsAPlateauOrFallsBelowZero) {
    const Grid grid = Grid::centered({15, 15, 15}, DVec3{2}, DVec3{0});
    const auto dose = sampled(
        grid, [](const DVec3& at) { return std::clamp((11 - glm::length(at)) / 3, 0.0, 1.0); });
    const Dvh dvh = dvh_of(block(DVec3{-14}, DVec3{14}), grid, dose);
    EXPECT_NEAR(dvh.max, 1, 1e-6);
    EXPECT_NEAR(dvh.min, 0, 1e-6);
}

class NoisyDvh : public testing::Test {
protected:
    /// Of a 30 mm cube, with normal noise of that share of each voxel's dose.
    Dvh with_noise(const Field& field, double share) {
        std::vector<float> dose = sampled(grid, field);
        std::vector<float> sigma(dose.size());
        for (std::size_t i = 0; i < dose.size(); ++i) {
            sigma[i] = static_cast<float>(share * dose[i]);
            dose[i] += sigma[i] * std::normal_distribution<float>()(random);
        }
        return make_dvhs(set, cells, grid, dose, sigma).front();
    }

    const Grid grid = Grid::centered({20, 20, 20}, DVec3{2}, DVec3{0});
    StructureSet set{{block(DVec3{-15}, DVec3{15})}};
    std::vector<StructureCells> cells = cut_into_cells(set, grid);
    std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed)
};

TEST_F(NoisyDvh, EachSigmaIsAboutTheTrueErrorBiasIncluded) {
    constexpr int runs = 20;
    const std::vector<Field> fields{
        [](const DVec3&) { return 10; }, [](const DVec3& at) { return 10 + 0.2 * at.x; },
        [](const DVec3& at) { return 10 * std::exp(-glm::dot(at, at) / 800); }};
    for (const Field& field : fields) {
        const Dvh truth = with_noise(field, 0);
        for (const double share : {0.005, 0.05}) {
            std::array<double, dvh_columns.size()> errors{};
            std::array<double, dvh_columns.size()> sigmas{};
            for (int run = 0; run < runs; ++run) {
                const Dvh dvh = with_noise(field, share);
                for (std::size_t i = 0; i < errors.size(); ++i) {
                    const DvhFigure& figure = *(dvh.*dvh_columns[i].figure);
                    errors[i] += std::pow(figure.dose - (truth.*dvh_columns[i].figure)->dose, 2);
                    sigmas[i] += std::pow(*figure.sigma, 2);
                }
            }
            for (std::size_t i = 0; i < errors.size(); ++i) {
                SCOPED_TRACE(fmt::format("{} of field {}, noise {}", dvh_columns[i].title,
                                         &field - fields.data(), share));
                // The root mean square of 20 errors is itself uncertain by 16 %.
                EXPECT_LT(std::sqrt(errors[i] / sigmas[i]), 1.5);
                // Extrapolation may overstate a bias 2.4 times; and a sigma is never less than the
                // surest voxel's, which may be a calibration's.
                const double floor = share * (truth.*dvh_columns[i].figure)->dose;
                EXPECT_LT(std::sqrt(sigmas[i] / runs),
                          3 * std::max(std::sqrt(errors[i] / runs), floor));
            }
        }
    }
}

// As where muscle meets bone or air. The slope towards a step is set by the voxels behind, so a
// corner there has their noise too.
TEST_F(NoisyDvh, AnExtremeBesideAStepHasTheNoiseOfItsSlope) {
    set = {{block(DVec3{-14}, DVec3{14})}};
    cells = cut_into_cells(set, grid);
    const Field field = [](const DVec3& at) {
        const double step = largest(at) > 14 ? 3 : smallest(at) < -14 ? 0.3 : 1;
        return step * (20 + 0.2 * (at.x + at.y + at.z));
    };
    const Dvh truth = with_noise(field, 0);
    for (const auto end : {&Dvh::least, &Dvh::greatest}) {
        double errors = 0;
        double variances = 0;
        for (int run = 0; run < 200; ++run) {
            const DvhFigure figure = *(with_noise(field, 0.001).*end);
            errors += std::pow(figure.dose - (truth.*end)->dose, 2);
            variances += std::pow(*figure.sigma, 2);
        }
        // The root mean square of 200 errors is itself uncertain by 5 %.
        EXPECT_NEAR(std::sqrt(errors / variances), 1, 0.2);
    }
}

TEST_F(NoisyDvh, AFigureIsWithheldUntilItHasTheHistoriesThatItAsksFor) {
    const Field flat = [](const DVec3&) { return 10; };
    // Noise of 1.2 % lowers D95 by 1.645 times that, and raises the greatest of 4096 by 3.6 times.
    const Dvh dvh = with_noise(flat, 0.012);
    EXPECT_NEAR(dvh.d95->shown().value(), 10, 0.3);
    EXPECT_EQ(dvh.greatest->shown(), std::nullopt);
    EXPECT_EQ(dvh.least->shown(), std::nullopt);
    EXPECT_THAT(unsettled_note({&dvh, 1}).value(),
                testing::ContainsRegex("2 figures.*of 'block' needs about . times the histories"));

    const double factor = with_noise(flat, 0.05).d2cc->histories_factor().value();
    EXPECT_TRUE(with_noise(flat, 0.05 / std::sqrt(factor)).d2cc->settled());
    EXPECT_FALSE(with_noise(flat, 0.05 / std::sqrt(factor / 4)).d2cc->settled());
}

TEST_F(NoisyDvh, WhereNothingWasScoredNoFigureClaimsZero) {
    const Dvh dvh = with_noise([](const DVec3& at) { return at.x > 0 ? 10 : 0; }, 0.001);
    EXPECT_EQ(dvh.d95->shown(), std::nullopt);
    EXPECT_THAT(dvh.d95->need(), testing::HasSubstr("nothing has been scored"));
    EXPECT_NEAR(dvh.d2cc->shown().value(), 10, 0.05);
}

} // namespace
} // namespace kerma
