// Tilted phantoms, maps and segmentations, as scenes and commands take them.
#include "tests/app/cli.h"

#include <gmock/gmock.h>

namespace kerma::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::string fault(const std::string& name) {
    return fmt::format("'{}'", source_path("tests/faults/" + name).string());
}

class VolumesCli : public Cli {
protected:
    Ended run(const std::string& scene, const std::string& options = "") {
        return cli(fmt::format("run {} -o out{} --json {}", scene, runs_++, options));
    }

private:
    int runs_ = 0;
};

TEST_F(VolumesCli, ATiltedNiftiCtWeighsAndAbsorbsAsItsDicomDoes) {
    EXPECT_NEAR(run(fault("files/sheared/ct.toml")).parsed()["regions"]["all"][0]["mass_g"], 402,
                20);
    const json ball =
        run(fault("formats/volume/tilted.toml"), "--set phantom.calibration=schneider2000")
            .parsed()["regions"]["ball"][0];
    EXPECT_NEAR(ball["dose_gy_per_history"]["value"], 6.66e-16, 0.05 * 6.66e-16);
}

// Voxels of 1 cm³ in two slices, the second shifted by 7 mm. Label 0 is matter here.
TEST_F(VolumesCli, ATiltedPhantomsDensitiesStayWithItsLabelsAndItsCornersAreAir) {
    const std::string header = "NRRD0004\ntype: float\ndimension: 3\nencoding: text\nsizes: 1 2 2\n"
                               "space: LPS\nspace directions: (10,0,0) (0,10,0) (0,7,10)\n\n";
    folder.write("labels.nrrd", header + "0 4 0 4");
    folder.write("densities.nrrd", header + "1.5 3 1.5 3");
    folder.write("a.toml", R"(run.histories = 100
        world.material = "vacuum"
        source = [{ type = "point", position_mm = [0, 0, 0], energy_kev = 60 }]
        [phantom]
        labels = "labels.nrrd"
        densities = "densities.nrrd"
        materials = { 0 = "water", 4 = "aluminium" })");
    const json materials = run("a.toml").parsed()["materials"];
    EXPECT_NEAR(materials["water"]["mass_g"], 3, 1e-3);
    EXPECT_NEAR(materials["aluminium"]["mass_g"], 6, 1e-3);
    EXPECT_NEAR(materials["air"]["mass_g"], 2 * 1.2e-3, 1e-4);
}

TEST_F(VolumesCli, LabelsThatNoFloatHoldsAreConvertedAndDescribedExactly) {
    const std::string voxels("\1\0\0\1\7\0\0\0", 8); // 2²⁴ + 1, and 7
    folder.write("a.nrrd", "NRRD0004\ntype: uint\ndimension: 3\nendian: little\nencoding: raw\n"
                           "sizes: 2 1 1\n\n" +
                               voxels);
    EXPECT_EQ(cli("convert a.nrrd b.nii.gz --json").parsed()["max"], 16'777'217);
    EXPECT_EQ(cli("info b.nii.gz --probe=0,0,0 --json").parsed()["probes"][0], 16'777'217);
    EXPECT_EQ(cli("convert b.nii.gz c.mhd").status, 0);
    EXPECT_EQ(file_text(folder / "c.raw"), voxels);
}

TEST_F(VolumesCli, ThePhantomTakesAFoldersCtAndTheMapItsPet) {
    const Ended ended = run(fault("files/dicom-objects/study.toml"));
    EXPECT_NEAR(ended.parsed()["decays"], 10'000, 400);
    EXPECT_THAT(ended.err, testing::Not(HasSubstr("frame of reference")));
}

TEST_F(VolumesCli, AMapInAnotherFrameOfReferenceThanTheCtIsWarnedOf) {
    for (const char* scene :
         {"files/no-warning/other-frame.toml", "formats/dicom/pet_other_frame.toml"}) {
        const Ended ended = run(fault(scene));
        EXPECT_EQ(ended.status, 0);
        EXPECT_THAT(ended.err, HasSubstr("another frame of reference in the map"));
    }
}

TEST_F(VolumesCli, AMapThatIsOneOfSeveralIsNamedByItsSeries) {
    shell(fmt::format("mkdir maps && cp -r {} {} maps", fault("formats/dicom/pet_cnts"),
                      fault("files/dicom-objects/spect.dcm")));
    folder.write("a.toml", R"(run = { study = "pet", histories = 100 }
        scanner.preset = "inveon"
        reconstruction.enabled = false
        source = [{ name = "m", type = "map", file = "maps", nuclide = "F-18", activity_mbq = 1 }])");
    const Ended ended = run("a.toml");
    EXPECT_EQ(ended.status, 2);
    EXPECT_THAT(ended.err, HasSubstr("2.25.7311000000001039  NM"));
    EXPECT_EQ(run("a.toml", "--set source.m.series=2.25.7311000000001039").status, 0);
}

TEST_F(VolumesCli, DvhTakesTheDoseThatLiesAmongImagesButNoPet) {
    shell(fmt::format("mkdir all && cp -r {} {} all", fault("formats/dicom/plain"),
                      fault("formats/dicom/dose.dcm")));
    const std::string box = fault("formats/dicom/rs_box.dcm");
    EXPECT_NEAR(cli("dvh all --json " + box).parsed()["structures"]["box"]["mean_gy"], 2, 1e-6);
    EXPECT_THAT(cli(fmt::format("dvh {} {}", fault("formats/dicom/pet_cnts"), box)).err,
                HasSubstr("values in counts"));
}

TEST_F(VolumesCli, EveryCommandThatTakesStructuresTakesSegmentations) {
    for (const std::string name : {"seg.dcm", "layers.seg.nrrd"}) {
        const std::string file = fault("files/segmentations/" + name);
        const std::string dose = fault("files/segmentations/dose.nrrd");
        const std::string scene =
            "--histories 100 --set grid.voxel_mm=8 --set structures.file=" + file;
        for (const Ended& ended : {cli(fmt::format("info {} --json", file)),
                                   cli(fmt::format("dvh {} {} --json", dose, file))}) {
            const json structures = ended.parsed()["structures"];
            EXPECT_NEAR(structures["liver"]["volume_cm3"], 13.824, 1e-3) << name;
            EXPECT_NEAR(structures["tumour"]["volume_cm3"], 0.384, 1e-3) << name;
        }
        const json in_brain = run("example:head", scene).parsed()["structures"]["liver"];
        EXPECT_NEAR(in_brain["mass_g"], 13.824 * 1.03, 0.1) << name;
        const json liver =
            cli(fmt::format("surface {} --structure liver -o {}.stl --json", file, name)).parsed();
        EXPECT_NEAR(liver["volume"], 13'824, 700) << name; // its edges are rounded
    }
}

} // namespace
} // namespace kerma::test
