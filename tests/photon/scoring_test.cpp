#include "compute/core/threads.h"
#include "compute/core/units.h"
#include "compute/transport/dose_engine.h"
#include "tests/problems/problems.h"
#include "tests/problems/to_the_end.h"
#include "tests/support/devices.h"
#include "tests/support/figures.h"

#include <numeric>

namespace kerma::test {
namespace {

/// A water cube with a bone ball, in air: 5³ voxels, a region, a structure and a panel.
transport::Problem small_problem(Estimator estimator, std::int64_t seed = 1) {
    const auto phantom = voxel_cube(10, 10, {find_material("water"), find_material("fat")},
                                    [](const DVec3& p) { return p.x > 10 ? 1 : 0; });
    transport::Problem problem = problem_of(
        {.run = {.seed = seed, .estimator = estimator},
         .grid = {{20}},
         .objects = {{{}, "bone", sphere(15)}},
         .sources = {{.position_mm = {0, -300, 0}, .field_mm = {90, 90}, .energy_kev = 80}},
         .regions = {{{}, box(DVec3{100}), 5, true, 4}},
         .detectors = {{{"panel"}, "", {0, 200, 0}, {8, 4}, 20}}},
        phantom);
    Mask all{std::vector<std::uint32_t>(125), std::vector<float>(125, 1)};
    std::iota(all.voxels.begin(), all.voxels.end(), 0);
    problem.organs = {problem.grid, {"all"}, std::make_shared<std::vector<Mask>>(1, all)};
    return problem;
}

std::vector<Figure> voxel_figures(const DoseResult& result) {
    const std::vector<float> dose = result.dose().mean.to_host();
    const std::vector<float> sigma = result.dose().sigma.to_host();
    std::vector<Figure> figures(dose.size());
    for (std::size_t i = 0; i < dose.size(); ++i) {
        figures[i] = {dose[i], sigma[i]};
    }
    return figures;
}

std::vector<Figure> other_figures(const DoseResult& result) {
    std::vector<Figure> figures{result.deposited_kev, result.structures[0].deposit.kev,
                                result.structures[0].mean_gy_per_history,
                                result.detectors[0].primary_kev, result.detectors[0].scatter_kev};
    for (const MaterialDose& material : result.materials) {
        figures.push_back(material.deposit.kev);
    }
    for (const RegionBin& bin : result.regions[0].bins) {
        figures.insert(figures.end(),
                       {bin.deposit.kev, bin.fluence->total.air_kerma_gy,
                        bin.fluence->primary.per_mm2, bin.fluence->scatter.water_kerma_gy});
    }
    return figures;
}

void expect_same_bytes(const DoseResult& a, const DoseResult& b) {
    EXPECT_GT(a.dose().peak, 0);
    EXPECT_EQ(voxel_figures(a), voxel_figures(b));
    EXPECT_EQ(other_figures(a), other_figures(b));
    EXPECT_EQ(a.detectors[0].scatter_image.to_host(), b.detectors[0].scatter_image.to_host());
    EXPECT_EQ(a.dose().uncertainty_percent, b.dose().uncertainty_percent);
}

/// χ² of the voxels, per voxel, is 1 within four of its own standard errors.
void expect_same_within_statistics(const DoseResult& a, const DoseResult& b) {
    const std::vector<Figure> first = voxel_figures(a);
    const std::vector<Figure> second = voxel_figures(b);
    double chi2 = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        chi2 += std::pow((first[i].value - second[i].value) /
                             std::hypot(first[i].sigma, second[i].sigma),
                         2) /
                125;
    }
    fmt::print("χ² per voxel {:.2f}\n", chi2);
    EXPECT_NEAR(chi2, 1, 4 * std::sqrt(2.0 / 125));
    for (std::size_t i = 0; i < other_figures(a).size(); ++i) {
        EXPECT_TRUE(agree(other_figures(a)[i], other_figures(b)[i], 0)) << "figure " << i;
    }
}

constexpr std::array estimators{Estimator::collision, Estimator::track};

KERMA_DEVICE_SUITE(Scoring);

TEST_P(Scoring, OneSeedGivesTheSameBytesWithAnyThreads) {
    for (const Estimator estimator : estimators) {
        const auto run = [&](int threads, int seed) {
            const ThreadLimit limit(threads);
            return run_dose(device(), small_problem(estimator, seed), in_full() ? 1e7 : 1e5);
        };
        const DoseResult first = run(1, 1);
        expect_same_bytes(first, run(2, 1));
        EXPECT_NE(voxel_figures(first), voxel_figures(run(2, 2)));
    }
}

TEST_P(Scoring, AStoppedRunIsTheRunOfThatManyHistories) {
    const transport::Problem problem = small_problem(Estimator::track);
    transport::DoseEngine engine(device(), problem);
    kerma::Run run(engine, {.seconds = 0.05});
    advance_to_end(run);
    expect_same_bytes(engine.result(),
                      run_dose(device(), problem, static_cast<double>(run.status().histories)));
}

TEST_P(Scoring, AnEditedEngineGivesWhatANewOneGives) {
    transport::Problem problem = small_problem(Estimator::track);
    transport::DoseEngine engine(device(), problem);
    const std::vector<std::function<void()>> edits{
        [&] { problem.scene.sources[0].position_mm.x = 700; },
        [&] { problem.scene.objects[0].shape.radius_mm = 25; },
        [&] { problem.scene.objects[0].material = "iron"; },
        [&] { problem.scene.regions[0].bins = 3; },
        [&] { problem.scene.detectors[0].pixels = {16, 16}; },
        [&] { problem.grid.origin_mm.x += 5; },
        [&] {
            problem.phantom =
                voxel_cube(4, 30, {find_material("Al")}, [](const DVec3&) { return 0; });
        },
        [&] { problem.spectra[0] = Spectrum::line(1250); },
        [&] { problem.phantom = nullptr; }};
    for (const auto& edit : edits) {
        engine.advance(0, 1000); // an open block must not outlive the edit
        edit();
        engine.update(problem);
        advance_to_end(kerma::Run(engine, {2e4}));
        expect_same_bytes(engine.result(), run_dose(device(), problem, 2e4));
    }
}

TEST_P(Scoring, TheTwoEstimatorsAgree) {
    expect_same_within_statistics(run_dose(device(), small_problem(Estimator::collision, 1), 1e6),
                                  run_dose(device(), small_problem(Estimator::track, 2), 1e6));
}

TEST_P(Scoring, AgreesWithAnotherSeedOnTheCpu) {
    expect_same_within_statistics(run_dose(device(), small_problem(Estimator::collision, 3), 1e6),
                                  run_dose(Device{}, small_problem(Estimator::collision, 4), 1e6));
}

TEST_P(Scoring, TheSpreadBetweenSeedsIsTheReportedSigma) {
    constexpr int seeds = 60;
    for (const Estimator estimator : estimators) {
        std::vector<std::vector<Figure>> runs;
        for (int seed = 1; seed <= seeds; ++seed) {
            const DoseResult result =
                run_dose(device(), small_problem(estimator, seed), in_full() ? 1e6 : 5e4);
            runs.push_back(voxel_figures(result));
            std::ranges::copy(other_figures(result), std::back_inserter(runs.back()));
        }
        const auto spread_over_sigma = [&runs](std::size_t first, std::size_t end) {
            double ratios = 0;
            for (std::size_t bin = first; bin < end; ++bin) {
                double sum = 0;
                double squares = 0;
                double reported = 0;
                for (const std::vector<Figure>& run : runs) {
                    sum += run[bin].value;
                    squares += run[bin].value * run[bin].value;
                    reported += run[bin].sigma * run[bin].sigma / seeds;
                }
                ratios += (squares - sum * sum / seeds) / (seeds - 1) / reported;
            }
            return std::sqrt(ratios / static_cast<double>(end - first));
        };
        const double voxels = spread_over_sigma(0, 125);
        const double others = spread_over_sigma(125, runs[0].size());
        fmt::print("spread over sigma: {:.3f} in 125 voxels, {:.3f} in the other figures\n", voxels,
                   others);
        EXPECT_NEAR(voxels, 1, 0.1);
        EXPECT_NEAR(others, 1, 0.1);
    }
}

TEST_P(Scoring, VoxelsWithFewScoresHaveTheirDoseWithinTheirSigma) {
    // At photons' collisions, and along electrons' tracks.
    for (const double kev : {80, 2000}) {
        const auto run = [&](std::int64_t seed, double histories) {
            transport::Problem problem = problem_of(
                {.run = {.seed = seed, .estimator = Estimator::collision},
                 .grid = {{2.5}},
                 .objects = {{{}, "water", box(DVec3{50})}},
                 .sources = {
                     {.position_mm = {0, -1000, 0}, .field_mm = {60, 60}, .energy_kev = kev}}});
            problem.scene.run.electrons = kev < 100 ? Electrons::local : Electrons::follow;
            return voxel_figures(run_dose(device(), problem, histories));
        };
        const std::vector<Figure> truth = run(1, 6e6);
        for (const double histories : {2e3, 2e4, 1e5, 3e5}) {
            const std::vector<Figure> few = run(2, histories);
            const auto count = static_cast<double>(few.size());
            double far_off = 0;
            DVec3 sums{0};
            for (std::size_t i = 0; i < few.size(); ++i) {
                const double off = few[i].value - truth[i].value;
                far_off += std::abs(off) > 3 * std::hypot(few[i].sigma, truth[i].sigma) ? 1 : 0;
                sums += DVec3{off * off, few[i].sigma * few[i].sigma, few[i].sigma > 0 ? 0 : 1};
            }
            fmt::print(
                "{} keV, {} histories: {:.2f} % lie beyond 3 sigma, which is {:.2f} errors\n", kev,
                histories, 100 * far_off / count, std::sqrt(sums.y / sums.x));
            EXPECT_EQ(sums.z, 0) << "voxels have no sigma";
            EXPECT_LT(far_off / count, 0.02);
            EXPECT_THAT(
                std::sqrt(sums.y / sums.x),
                testing::AllOf(testing::Gt(0.9), testing::Lt(2))); // √3 where most are empty
        }
    }
}

TEST_P(Scoring, VoxelsMaterialsRegionsAndPixelsAddUp) {
    const DoseResult result = run_dose(device(), small_problem(Estimator::collision), 3e5);
    Deposit in_cube;
    for (const char* name : {"water", "fat", "bone"}) {
        in_cube.kev.value += deposit_in(result, name).kev.value;
        in_cube.mass_g += deposit_in(result, name).mass_g;
    }
    EXPECT_NEAR(in_cube.kev.value + deposit_in(result, "air").kev.value, result.deposited_kev.value,
                1e-9);
    EXPECT_NEAR(result.structures[0].deposit.kev.value / in_cube.kev.value, 1, 1e-5);
    EXPECT_NEAR(result.structures[0].deposit.mass_g / in_cube.mass_g, 1, 1e-3);
    const std::vector<float> dose = result.dose().mean.to_host();
    EXPECT_NEAR(std::accumulate(dose.begin(), dose.end(), 0.0) / 125 /
                    result.structures[0].mean_gy_per_history.value,
                1, 1e-5);

    double in_region = 0;
    for (const RegionBin& bin : result.regions[0].bins) {
        in_region += bin.deposit.kev.value;
        const auto& [total, primary, scatter] = *bin.fluence;
        EXPECT_NEAR((primary.per_mm2.value + scatter.per_mm2.value) / total.per_mm2.value, 1, 1e-9);
        EXPECT_EQ(primary.spectrum_per_mm2[3], primary.per_mm2);
        // NIST's mu_en at 80 keV, in cm²/g.
        const double gy = primary.energy_kev_per_mm2.value * 100 * gy_per_kev_per_g;
        EXPECT_NEAR(primary.air_kerma_gy.value / (gy * 0.02407), 1, 0.01);
        EXPECT_NEAR(primary.water_kerma_gy.value / (gy * 0.02597), 1, 0.01);
    }
    EXPECT_TRUE(agree({in_region}, result.structures[0].deposit.kev));
    const std::vector<float> pixels = result.detectors[0].primary_image.to_host();
    EXPECT_NEAR(std::accumulate(pixels.begin(), pixels.end(), 0.0) /
                    result.detectors[0].primary_kev.value,
                1, 1e-5);
}

TEST_P(Scoring, RegionsAndPanelsAlterNoHistory) {
    transport::Problem problem = small_problem(Estimator::collision);
    problem.scene.world = {"air", true, box(DVec3{1000})};
    const DoseResult watched = run_dose(device(), problem, 1e5);
    problem.scene.regions[0].shape = sphere(30);
    problem.scene.detectors.clear();
    EXPECT_EQ(voxel_figures(run_dose(device(), problem, 1e5)), voxel_figures(watched));
}

TEST_P(Scoring, ARadiographIsUprightAndSeesItsOwnSourceOnly) {
    Source front{{"front"}, SourceType::parallel, {0, -100, 0}, DVec3{0}, {40, 40}};
    front.energy_kev = 30;
    Source other = front;
    other.name = "other";
    const Scene scene{
        .world = {"vacuum"},
        .grid = {{100}},
        .objects = {{{}, "lead", box({20, 5, 20}, {10, 0, 10})}}, // left, and towards the head
        .sources = {other, front},
        .detectors = {{{"panel"}, "front", {0, 100, 0}, {2, 2}, 20}}};
    const DoseResult result = run_dose(device(), problem_of(scene), 1e5);
    const DetectorReading& panel = result.detectors[0];
    EXPECT_EQ(panel.grid.voxel_at({10, 100, 10}), IVec3(1, 1, 0));
    EXPECT_EQ(panel.primary_image.read(3), 0);
    EXPECT_TRUE(agree(panel.primary_kev, {30 * 0.5 * 0.75}));
}

TEST_P(Scoring, ARunEndsAtTheUncertaintyThatWasAskedFor) {
    transport::DoseEngine engine(device(), small_problem(Estimator::collision));
    kerma::Run run(engine, {.uncertainty_percent = 2});
    advance_to_end(run);
    const DoseResult result = engine.result();
    double sum = 0;
    int voxels = 0;
    for (const Figure& voxel : voxel_figures(result)) {
        sum += voxel.value > result.dose().peak / 2 ? 100 * voxel.sigma / voxel.value : 0;
        voxels += voxel.value > result.dose().peak / 2 ? 1 : 0;
    }
    EXPECT_NEAR(sum / voxels, result.dose().uncertainty_percent.value(), 1e-4);
    EXPECT_LE(sum / voxels, 2);
    EXPECT_GT(sum / voxels, 1.5);
}

} // namespace
} // namespace kerma::test
