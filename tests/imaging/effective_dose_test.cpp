// The effective dose of a scan that holds only a part of the body.
#include "compute/io/volume/volume_file.h"
#include "compute/study/dose/quantity_list.h"
#include "compute/study/scene_loader.h"
#include "tests/imaging/scenes.h"

namespace kerma::test {
namespace {

class PartOfABody : public SceneRuns {
protected:
    /// The adult between two of its own heights, as a labelled CT of a person of another build, who
    /// lies elsewhere. Only the organs that `is_drawn` are labelled.
    std::string scan_of(double low_mm, double high_mm,
                        const std::function<bool(const std::string&)>& is_drawn = {}) {
        static const auto adult =
            SceneLoader().load(scene_of("phantom.builtin = 'adult'"))->phantom;
        const Grid& fine = adult->grid;
        const int first = std::max(static_cast<int>(fine.to_index({0, 0, low_mm}).z / 2), 0);
        const int end =
            std::min(static_cast<int>(fine.to_index({0, 0, high_mm}).z), fine.size.z) / 2;
        const Grid grid{{fine.size.x / 2, fine.size.y / 2, end - first},
                        2.0 * fine.spacing_mm * build,
                        placed(fine.to_patient({0, 0, 2 * first}))};
        std::vector<float> hu;
        for (const Medium& medium : adult->media) {
            hu.push_back(apparent_hu(adult->materials[medium.material], medium.density_g_cm3));
        }
        Volume ct{grid, {}, "HU"};
        Volume labels{grid};
        std::map<std::string, int> numbers;
        for (std::size_t i = 0; i < grid.voxel_count(); ++i) {
            const std::size_t from = fine.offset(2 * (grid.voxel(i) + IVec3{0, 0, first}));
            // The skull's marrow lies in denser bone, so it is a structure of its own.
            const bool is_dense = adult->media[adult->voxels[from]].density_g_cm3 > 1.3;
            std::string organ = adult->organs[adult->voxels[from]];
            organ = organ == "spongiosa" && is_dense ? "marrow" : organ;
            ct.values.push_back(hu[adult->voxels[from]]);
            labels.values.push_back(static_cast<float>(
                organ.empty() || (is_drawn && !is_drawn(organ))
                    ? 0
                    : numbers.try_emplace(organ, numbers.size() + 1).first->second));
        }
        std::string names = "label,name\n";
        for (const auto& [organ, number] : numbers) {
            names += fmt::format("{},{}\n", number, organ);
        }
        const int n = ++scans_;
        write_volume(ct, folder / fmt::format("ct{}.nrrd", n));
        write_volume(labels, folder / fmt::format("labels{}.nrrd", n));
        folder.write(fmt::format("labels{}.csv", n), names);
        return fmt::format("phantom.ct = 'ct{0}.nrrd'\n"
                           "structures = {{ file = 'labels{0}.nrrd', names = 'labels{0}.csv' }}\n",
                           n);
    }

    /// From the front, between two of the adult's heights.
    static std::string beam_over(double low_mm, double high_mm) {
        const DVec3 at = placed({0, 0, (low_mm + high_mm) / 2});
        return fmt::format("[[source]]\ntype = 'cone'\ndistance_mm = 1000\ntube.kvp = 120\n"
                           "target_mm = [{}, {}, {}]\nfield_mm = [340, {}]\nair_kerma_mgy = 1000\n",
                           at.x, at.y, at.z, (high_mm - low_mm) * build.z);
    }

    Figure effective_sv(const std::string& scene) const {
        return run(scene_of(scene), 1e6).at("effective_dose_sv");
    }

private:
    static constexpr DVec3 build{1.05, 1.2, 0.92};
    static DVec3 placed(const DVec3& point_mm) { return point_mm * build + DVec3{30, -150, 700}; }

    int scans_ = 0;
};
INSTANTIATE_TEST_SUITE_P(, PartOfABody, testing::Values(Backend::cpu, Backend::cuda), backend_name);

TEST_P(PartOfABody, HasTheWholeBodysEffectiveDose) {
    const std::string whole = scan_of(-2000, 2000);
    struct Case {
        const char* name;
        double low_mm, high_mm; ///< of the beam
        double margin_mm;       ///< from there to the scan's ends
    };
    for (const auto& [name, low, high, margin] : {Case{"chest", -80, 110, 10},
                                                  {"abdomen", -230, -90, 10},
                                                  {"pelvis", -440, -290, 10},
                                                  {"head", 250, 430, 10},
                                                  {"beyond the ends", -260, -40, -40}}) {
        const Figure expected = effective_sv(whole + beam_over(low, high));
        const Figure found =
            effective_sv(scan_of(low - margin, high + margin) + beam_over(low, high));
        fmt::print("{}: {:.4f} ± {:.4f} of the whole body's\n", name, ratio(found, expected).value,
                   ratio(found, expected).sigma);
        EXPECT_TRUE(agree(found, expected, 0.05)) << name;
    }
}

TEST_P(PartOfABody, TissuesThatAreNotDrawnAreEstimated) {
    const std::string beam = beam_over(-130, 110);
    const Figure expected = effective_sv(scan_of(-2000, 2000) + beam);
    const Figure found = effective_sv(
        scan_of(-150, 150,
                [](const std::string& organ) { return organ == "lung" || organ == "heart"; }) +
        beam);
    fmt::print("{:.4f} of the whole body's\n", ratio(found, expected).value);
    EXPECT_TRUE(agree(found, expected, 0.1));
}

TEST(EffectiveDose, TellsTheShareOfTissuesWithNoStructure) {
    using enum TissueDose::Coverage;
    const PatientDose patient{
        .effective_sv = Figure{1},
        .tissues = {{.name = "lungs", .weight = 0.12, .coverage = whole, .gy = {2}},
                    {.name = "liver", .weight = 0.04, .coverage = cut_off, .gy = {1}},
                    {.name = "breasts", .weight = 0.12, .coverage = missing, .gy = {6}}}};
    EXPECT_NEAR(estimated_percent(patient), 72, 1e-9);
}

TEST_P(PartOfABody, WithNoOrgansEndInItHasNone) {
    const Outcome outcome = outcome_of(
        scene_of(scan_of(-10, 50, [](const std::string& organ) { return organ == "lung"; }) +
                 beam_over(0, 40)),
        1e4);
    const Json fields = report_of(outcome).fields;
    EXPECT_FALSE(fields.contains("effective_dose_sv"));
    EXPECT_THAT(fields.at("no_effective_dose"), testing::HasSubstr("only a part of the body"));
    EXPECT_FALSE(fields.at("tissues").at("lungs").contains("dose_gy"));
}

TEST_P(PartOfABody, ALiveRunEndsWithTheSameFigure) {
    Scene scene = scene_of("run.histories = 2e5\n" + scan_of(-240, -80) + beam_over(-230, -90));
    const auto simulation = make_simulation(Study::dose, device());
    simulation->expect_edits();
    ASSERT_TRUE(simulation->start(*SceneLoader().load(scene), {}));
    while (simulation->covered_histories() == 0) {
        simulation->advance_for(1e-3);
    }
    const PatientDose early = simulation->snapshot({}).dose->patient;
    EXPECT_FALSE(early.effective_sv); // rather than a low one
    EXPECT_TRUE(early.awaits_body);
    while (!simulation->status().complete) {
        simulation->advance_for(0.01);
    }
    const std::optional<Figure> live = simulation->snapshot({}).dose->patient.effective_sv;
    ASSERT_TRUE(live);
    EXPECT_EQ(live, run_study(scene, device()).result.dose->patient.effective_sv);
}

} // namespace
} // namespace kerma::test
