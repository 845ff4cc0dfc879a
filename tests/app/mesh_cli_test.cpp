// kerma-cli's commands on meshes.
#include "compute/io/volume/volume_file.h"
#include "tests/app/cli.h"

#include <gmock/gmock.h>

namespace kerma::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

using MeshCli = Cli;

constexpr const char* tetrahedron = "v 0 0 0\nv 6 0 0\nv 0 6 0\nv 0 0 6\n"
                                    "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

TEST_F(MeshCli, InfoAndConvertSpeakInTheFilesOwnUnit) {
    folder.write("in.obj", tetrahedron);
    const json info = cli("info in.obj --json").parsed();
    const json expected{{"kind", "mesh"},
                        {"triangles", 4},
                        {"vertices", 4},
                        {"volume", 36},
                        {"euler", 2},
                        {"boundary_edges", 0},
                        {"non_manifold_edges", 0},
                        {"bounds", {{0, 0, 0}, {6, 6, 6}}}};
    for (const auto& [key, value] : expected.items()) {
        EXPECT_EQ(info.at(key), value) << key;
    }
    EXPECT_NEAR(info["area"], 54 + 18 * std::sqrt(3.0), 1e-9);
    EXPECT_EQ(cli("convert in.obj out.glb --json").parsed()["volume"], 36);
    const json metres = cli("info out.glb --json").parsed();
    EXPECT_EQ(metres["unit"], "m");
    EXPECT_NEAR(metres["volume"], 36e-9, 1e-14);
}

TEST_F(MeshCli, CrossingsAreCountedOnlyWhenAskedFor) {
    folder.write("in.obj",
                 "v 0 0 0\nv 6 0 0\nv 0 6 0\nv 1 1 -1\nv 2 1 1\nv 1 2 1\nf 1 2 3\nf 4 5 6\n");
    for (const std::string command : {"info in.obj", "convert in.obj out.stl"}) {
        const json plain = cli(command + " --json").parsed();
        EXPECT_TRUE(plain.at("crossing_triangles").is_null());
        EXPECT_EQ(plain.at("holes"), 2);
        EXPECT_THAT(cli(command).out, HasSubstr("not counted; add --flaws"));
        const json asked = cli(command + " --json --flaws").parsed();
        EXPECT_EQ(asked.at("crossing_triangles"), 2);
        EXPECT_THAT(asked["warnings"].dump(), HasSubstr("2 triangles cross another"));
    }
    EXPECT_EQ(
        cli("simplify in.obj -o out.ply --ratio 1 --json").parsed()["before"]["crossing_triangles"],
        2);

    write_volume({Grid{{2, 2, 2}}, std::vector<float>(8, 1)}, folder / "box.nrrd");
    const std::string surface = "surface box.nrrd --level 0.5 -o box.stl --json";
    EXPECT_TRUE(cli(surface).parsed().at("crossing_triangles").is_null());
    EXPECT_EQ(cli(surface + " --flaws").parsed().at("crossing_triangles"), 0);
    for (const char* command : {"info box.nrrd --flaws", "convert box.nrrd box.nii --flaws"}) {
        const Ended refused = cli(command);
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.err, HasSubstr("box.nrrd is no mesh"));
    }
}

TEST_F(MeshCli, AnOrganAndABoneComeOutOfARealCt) {
    KERMA_NEED_DATA("ct/abdomen_labels");
    const std::string data = data_path("ct/abdomen_labels").string();
    const json spleen =
        cli(fmt::format("surface '{}/labels.nii.gz' --structure spleen -o spleen.ply --json", data))
            .parsed();
    EXPECT_NEAR(spleen["volume"].get<double>() / 261'036, 1, 0.01); // that of its voxels
    EXPECT_EQ(spleen["parts"][0]["name"], "spleen");
    const Ended typo =
        cli(fmt::format("surface '{}/labels.nii.gz' --structure splen -o spleen.ply", data));
    EXPECT_THAT(typo.err, HasSubstr("did you mean 'spleen'"));

    const json bone = cli(fmt::format("surface '{}/ct.nii.gz' --level 200 --fill-cavities "
                                      "--largest-piece -o bone.stl --json",
                                      data))
                          .parsed();
    EXPECT_EQ(bone["pieces"], 1);
    const json light = cli("simplify bone.stl -o light.stl --max-error-mm 1.5 --json").parsed();
    EXPECT_EQ(light["before"]["triangles"], bone["triangles"]);
    EXPECT_LT(light["after"]["triangles"], bone["triangles"].get<int>() / 2);
    EXPECT_LE(light["max_error"], 1.5);
    EXPECT_LT(light["mean_error"], light["max_error"]);
    EXPECT_GT(light["seconds"], 0);
    const json saved = cli("info light.stl --json").parsed();
    EXPECT_EQ(saved["euler"], bone["euler"]);
    EXPECT_EQ(saved["boundary_edges"], 0);
    EXPECT_EQ(saved["non_manifold_edges"], 0);
    EXPECT_NEAR(saved["volume"].get<double>() / bone["volume"].get<double>(), 1, 5e-4);
}

TEST_F(MeshCli, AMissedTargetIsAWarning) {
    folder.write("in.obj", tetrahedron);
    const Ended ended = cli("simplify in.obj -o out.off --triangles 2e0 --json");
    const json result = ended.parsed();
    EXPECT_EQ(result["target_met"], false);
    EXPECT_EQ(result["after"]["triangles"], 4);
    EXPECT_THAT(result["warnings"].dump(), HasSubstr("Stopped at 4 triangles, not 2"));
    EXPECT_THAT(ended.err, HasSubstr("Stopped at 4"));
}

TEST_F(MeshCli, BadInputIsNamedAndLeavesTheOutputWhole) {
    folder.write("in.obj", tetrahedron);
    folder.write("cloud.obj", "v 0 0 0\n");
    ASSERT_EQ(cli("convert in.obj out.stl").status, 0);
    const std::string earlier = file_text(folder / "out.stl");
    folder.write("ct.nrrd", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 1 1\nspacings: 1 1 1\n"
                            "encoding: raw\n\n\x05\x46");
    write_volume({Grid{{3, 1, 1}}, {std::nanf(""), 5, 70}}, folder / "gaps.nrrd");
    for (const auto& [command, cause] : std::map<std::string, std::string>{
             {"simplify in.obj -o out.stl", "--ratio"},
             {"simplify in.obj -o out.stl --ratio 0.5 --triangles 9", "--ratio"},
             {"simplify in.obj -o out.stl --ratio 50", "such as 0.1"},
             {"simplify in.obj -o out.stl --triangles -4", "1 or more"},
             {"simplify in.obj -o out.nrrd --ratio 0.5", "no mesh format"},
             {"simplify cloud.obj -o out.stl --ratio 0.5", "point cloud"},
             {"simplify absent.obj -o out.stl --ratio 0.5", "absent.obj"},
             {"surface ct.nrrd -o out.stl --level 300", "from 5 to 70"},
             {"surface gaps.nrrd -o out.stl --level 300", "from 5 to 70"},
             {"surface ct.nrrd -o out.stl --level 0 --crop-mm 7,7,7,9,9,9", "outside the crop box"},
             {"surface in.obj -o out.stl --level 1", "a mesh already"},
             {"convert ct.nrrd out.stl", "kerma-cli surface"},
             {"info in.obj --probe=0,0,0", "--probe"}}) {
        const Ended ended = cli(command);
        EXPECT_EQ(ended.status, 2) << command;
        EXPECT_THAT(ended.err, HasSubstr(cause)) << command;
    }
    EXPECT_EQ(file_text(folder / "out.stl"), earlier);
}

} // namespace
} // namespace kerma::test
