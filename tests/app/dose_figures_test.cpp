// The numbers that a run with default settings gives, and the figures that `dvh` reads off it.
#include "compute/io/dicom/dicom_file.h"
#include "compute/io/volume/volume_file.h"
#include "compute/study/dose/scatter_fraction.h"
#include "compute/study/open_scene.h"
#include "compute/study/outcome.h"
#include "tests/app/cli.h"

#include <gmock/gmock.h>

namespace kerma::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string beam = R"([[source]]
name = "beam"
type = "cone"
position_mm = [0, -600, 0]
target_mm = [0, 0, 0]
field_mm = [40, 40]
energy_kev = 60
)";

class DoseFigures : public Cli {
protected:
    static std::string fault(const std::string& name) {
        return "'" + source_path("tests/faults/" + name).string() + "'";
    }

    /// 20 mm of water at a thousandth of its density, in a wider beam: the kerma is the same all
    /// through. It is label 1.
    void write_even_field() const {
        write_volume(
            {Grid::centered({10, 10, 10}, DVec3{2}, DVec3{0}), std::vector<float>(1000, 1)},
            folder / "labels.nrrd");
        folder.write("even.toml", R"(world.material = "vacuum"
run.electrons = "local"
material = [{ name = "mist", formula = "H2O", density_g_cm3 = 0.001 }]
phantom = { labels = "labels.nrrd", materials = { 1 = "mist" } }
[[source]]
type = "parallel"
position_mm = [0, -50, 0]
field_mm = [20, 20]
target_mm = [0, 0, 0]
energy_kev = 1000
particles = 4e12
)");
    }
};

TEST_F(DoseFigures, ADoseInCoarseVoxelsIsNoStaircase) {
    const json all = cli(fmt::format("dvh {} {} --json", fault("files/dvh-steps/dose.dcm"),
                                     fault("files/dvh-steps/rs.dcm")))
                         .parsed();
    // The dose is 22 + 0.8 y, in a cylinder of radius 9 round y = 0.7.
    const json& cylinder = all["structures"].front();
    EXPECT_NEAR(cylinder["d95_gy"], 16.76, 0.1);
    EXPECT_NEAR(cylinder["v20_percent"], 72.1, 1);
    EXPECT_NEAR(cylinder["min_gy"], 22.56 - 7.2, 0.15);
    EXPECT_NEAR(cylinder["max_gy"], 22.56 + 7.2, 0.15);
    EXPECT_TRUE(cylinder["d95_sigma_gy"].is_null());
}

TEST_F(DoseFigures, HeadersAndHeadingsSayWhichDoseIsMeant) {
    write_even_field();
    const auto header = [this](const std::string& name) {
        return file_text(folder / "out" / name).substr(0, 500);
    };
    const std::string run = "run even.toml -o out --histories 1000";
    EXPECT_THAT(cli(run).out, HasSubstr("Kerma, mean by mass, Gy"));
    EXPECT_THAT(cli("dvh out/dose.nrrd labels.nrrd").out, HasSubstr("Mean by volume, Gy"));
    EXPECT_THAT(header("dose.nrrd"), HasSubstr("\nquantity:=Kerma to medium\n"));
    EXPECT_THAT(header("uncertainty.nrrd"), HasSubstr(":=Kerma to medium, standard error\n"));
    ASSERT_EQ(cli(run + " --set run.dose_to=water").status, 0);
    EXPECT_THAT(header("dose.nrrd"), HasSubstr("\nquantity:=Kerma to water\n"));
    ASSERT_EQ(cli(run + " --set run.electrons=follow").status, 0);
    EXPECT_THAT(header("dose.nrrd"), HasSubstr("\nquantity:=Absorbed dose to medium\n"));
}

TEST_F(DoseFigures, ARunsFiguresAreEmptyUntilTheyAreRight) {
    // 1e12 photons of 1 MeV on each cm², and NIST's 0.03110 cm²/g of energy transfer in water.
    constexpr double kerma_gy = 1e12 * 1.602177e-13 * 31.10;
    write_even_field();
    const auto figures = [this](const std::string& histories) {
        EXPECT_EQ(cli("run even.toml -o out --histories " + histories).status, 0);
        return cli("dvh out/dose.nrrd labels.nrrd --json").parsed();
    };
    const json early = figures("1e4");
    EXPECT_THAT(early["warnings"].dump(), HasSubstr("4 figures uncertain by over 3 %"));
    const json late = figures("3e6")["structures"]["label 1"];
    for (const std::string key : {"min", "max", "d95", "d2cc"}) {
        SCOPED_TRACE(key);
        const json& noisy = early["structures"]["label 1"];
        EXPECT_TRUE(noisy[key + "_gy"].is_null());
        EXPECT_THAT(noisy["needs"][key + "_gy"].get<std::string>(),
                    HasSubstr("times the histories"));
        const double sigma = late[key + "_sigma_gy"];
        EXPECT_LT(sigma, 0.03 * kerma_gy);
        EXPECT_NEAR(late[key + "_gy"], kerma_gy, 2 * sigma + 0.005 * kerma_gy);
    }
    EXPECT_TRUE(late["needs"].empty());
}

TEST_F(DoseFigures, TheUncertaintyIsFoundForAConvertedDoseOrNamed) {
    write_even_field();
    ASSERT_EQ(
        shell("kerma-cli run even.toml -o out --histories 1e4 && "
              "kerma-cli convert out/dose.nrrd out/dose.nii.gz && cp out/dose.nrrd moved.nrrd")
            .status,
        0);
    for (const char* dose : {"out/dose.nii.gz", "moved.nrrd --uncertainty out/uncertainty.nrrd"}) {
        EXPECT_THAT(cli(fmt::format("dvh {} labels.nrrd", dose)).out, HasSubstr("(needs ")) << dose;
    }
    ASSERT_EQ(shell("kerma-cli convert out/dose.nrrd out/copy.dcm").status, 0);
    EXPECT_THAT(cli("dvh out/copy.dcm labels.nrrd").out, HasSubstr("(needs "));
    ASSERT_EQ(cli("run even.toml -o out --histories 2e4").status, 0);
    EXPECT_THAT(cli("dvh out/dose.nii.gz labels.nrrd").err, HasSubstr("is of another dose"));

    const Ended other =
        cli("dvh moved.nrrd labels.nrrd --uncertainty " + fault("formats/dicom/dose.dcm"));
    EXPECT_EQ(other.status, 2);
    EXPECT_THAT(other.err, HasSubstr("does not have the voxels"));
}

TEST_F(DoseFigures, WhatIsNoDoseIsRefused) {
    for (const char* image : {"formats/dicom/pet_other_frame", "formats/dicom/plain"}) {
        const Ended ended =
            cli(fmt::format("dvh {} {}", fault(image), fault("formats/dicom/rs_box.dcm")));
        EXPECT_EQ(ended.status, 2);
        EXPECT_THAT(ended.err, HasSubstr("not a dose"));
    }
}

TEST_F(DoseFigures, TracksAreScoredUnlessAVoxelIsOpaque) {
    folder.write(
        "tank.toml",
        R"(object = [{ name = "tank", material = "water", shape = "box", size_mm = [60, 60, 60] }]
grid.voxel_mm = 3
)" + beam);
    const auto chosen = [this](const std::string& settings) {
        return cli("run tank.toml -o out --histories 1e3 --json " + settings).parsed()["estimator"];
    };
    EXPECT_EQ(chosen(""), "track");
    EXPECT_EQ(chosen("--set run.estimator=auto --set object.tank.material=air"), "track");
    EXPECT_EQ(chosen("--set object.tank.material=lead"), "collision");
    EXPECT_EQ(chosen("--set source.beam.energy_kev=8"), "collision");
    EXPECT_EQ(chosen("--set run.estimator=collision"), "collision");
}

TEST_F(DoseFigures, ABolusHasTheDensityOfItsFileUnlessThatIsSwitchedOff) {
    const std::string run = "run " + fault("formats/dicom/bolus.toml") + " -o out --json ";
    const json with = cli(run).parsed();
    EXPECT_NEAR(with["structures"]["bolus"]["mass_g"], 24, 0.01);
    EXPECT_THAT(with["warnings"].dump(), HasSubstr("overridden with water of 1 g/cm³"));
    EXPECT_THAT(file_text(folder / "out/scene.toml"), HasSubstr("name = \"bolus\""));

    const json without =
        cli(run + R"(--set 'structures.override=[{name="Bolus", enabled=false}]')").parsed();
    EXPECT_NEAR(without["structures"]["bolus"]["mass_g"], 24 * 1.21e-3, 1e-3);
    const json own =
        cli(run + R"(--set 'structures.override=[{name="bolus", material="Al"}]')").parsed();
    EXPECT_NEAR(own["structures"]["bolus"]["mass_g"], 24 * 2.699, 0.1);
}

TEST_F(DoseFigures, ACouchsCoreReplacesItsShellAndAMassDensityComesFirst) {
    DicomData data{{{Tag::sop_class_uid, "1.2.840.10008.5.1.4.1.1.481.3"},
                    {Tag::sop_instance_uid, "1.2.3"},
                    {Tag::modality, "RTSTRUCT"}}};
    const auto add = [&data](const std::string& name, double half,
                             const std::map<std::string, std::string>& properties) {
        const std::string number = std::to_string(static_cast<int>(half));
        data.sequences[Tag::structure_set_roi_sequence].push_back(
            {{{Tag::roi_number, number}, {Tag::roi_name, name}}});
        DicomData item{{{Tag::referenced_roi_number, number}}};
        DicomData observation = item;
        for (const double z : {-5, 5}) {
            DicomData& contour = item.sequences[Tag::contour_sequence].emplace_back();
            contour.values[Tag::contour_geometric_type] = "CLOSED_PLANAR";
            contour.set_numbers(Tag::contour_data,
                                {-half, -half, z, half, -half, z, half, half, z, -half, half, z});
        }
        for (const auto& [property, value] : properties) {
            observation.sequences[Tag::roi_physical_properties_sequence].push_back(
                {{{Tag::roi_physical_property, property},
                  {Tag::roi_physical_property_value, value}}});
        }
        data.sequences[Tag::roi_contour_sequence].push_back(item);
        data.sequences[Tag::rt_roi_observations_sequence].push_back(observation);
    };
    add("core", 10, {{"REL_ELEC_DENSITY", "0.05"}});
    add("shell", 20, {{"REL_ELEC_DENSITY", "1.5"}, {"REL_MASS_DENSITY", "1.6"}});
    add("outline", 30, {{"EFFECTIVE_Z", "7"}, {"REL_ELEC_DENSITY", "-1"}});
    write_dicom(data, folder / "rs.dcm");
    write_volume({Grid::centered({6, 6, 2}, DVec3{10}, DVec3{0}), std::vector<float>(72, -1000)},
                 folder / "ct.nrrd");
    folder.write("couch.toml", "phantom.ct = 'ct.nrrd'\nstructures.file = 'rs.dcm'\n" + beam);
    const json found = cli("run couch.toml -o out --histories 1e3 --json").parsed()["structures"];
    EXPECT_NEAR(found["core"]["mass_g"], 8 * 0.05, 1e-4);
    EXPECT_NEAR(found["shell"]["mass_g"], 8 * 0.05 + 24 * 1.6, 1e-4);
    EXPECT_NEAR(found["outline"]["mass_g"], 8 * 0.05 + 24 * 1.6 + 40 * 1.21e-3, 1e-3);
}

TEST_F(DoseFigures, ACtsTissuesGoByTheirCtNumbersAndAPhantomsOrgansByName) {
    write_volume({Grid::centered({3, 1, 1}, DVec3{30}, DVec3{0}), {-700, 40, 7000}},
                 folder / "ct.nrrd");
    folder.write("gas.toml", "phantom.ct = 'ct.nrrd'\n" + beam);
    const std::string table = cli("run gas.toml -o out --histories 1e3").out;
    EXPECT_THAT(table, HasSubstr("−950 to −121 HU (as lung)"));
    EXPECT_THAT(table, HasSubstr("4500 to 12,400 HU, or clipped (as titanium)"));
    EXPECT_EQ(
        json::parse(file_text(folder / "out/result.json"))["materials"]["soft_tissue"]["title"],
        "18 to 79 HU (as soft_tissue)");
    EXPECT_THAT(cli("run example:thorax -o chest --histories 1e3").out,
                testing::ContainsRegex("material +lung "));
}

TEST_F(DoseFigures, TheScatterFractionInAShadowIsThatOfAPanelWhollyInIt) {
    for (const char* type : {"cone", "parallel"}) {
        // A block to one side of a wide beam, a panel that takes all the beam, and one behind it.
        folder.write("block.toml",
                     fmt::format(R"(run = {{ histories = 3e5, estimator = "collision" }}
world.material = "vacuum"
object = [{{ material = "water", shape = "box", center_mm = [30, 0, 40], size_mm = [60, 150, 60] }}]
source = [{{ type = "{}", position_mm = [0, -9000, 0], target_mm = [0, 0, 0], field_mm = [200, 200], energy_kev = 60 }}]
detector = [{{ name = "wide", center_mm = [0, 90, 0], pixels = [64, 64], pixel_mm = 4 }},
            {{ name = "small", center_mm = [30, 90, 40], pixels = [4, 4], pixel_mm = 12 }}]
)",
                                 type));
        const Outcome outcome = run_study(open_scene(folder / "block.toml"), Device{});
        const auto whole = [&](std::size_t i) {
            const DetectorReading& panel = outcome.result.dose->detectors.at(i);
            return panel.scatter_kev.value / (panel.scatter_kev.value + panel.primary_kev.value);
        };
        const double shadow =
            scatter_fraction_in_shadow(develop(outcome.result.dose->detectors[0]), *outcome.loaded)
                .value();
        EXPECT_NEAR(shadow, whole(1), 0.3 * whole(1)) << type; // of some 200 smoothed photons
        EXPECT_GT(shadow, 5 * whole(0)) << type;
    }
}

} // namespace
} // namespace kerma::test
