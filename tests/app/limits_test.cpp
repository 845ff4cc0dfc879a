// The limits of docs/scenes.md, and headers that claim more than their files hold.
#include "compute/io/dicom/dicom_file.h"
#include "compute/io/image/image_file.h"
#include "compute/io/mesh/mesh_file.h"
#include "compute/io/volume/volume_file.h"
#include "tests/app/cli.h"
#include "tests/support/raw_files.h"

#include <gmock/gmock.h>

#include <fstream>
#include <numeric>
#include <random>

namespace kerma::test {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr const char* caps = ""; // a sanitizer maps terabytes
#else
constexpr const char* caps = "ulimit -d 200000; ulimit -t 1;"; // kB, and s of processor time
#endif

class Limits : public Cli {
protected:
    void expect_refusal(const std::string& arguments, const std::string& cause) const {
        const Ended ended = shell(fmt::format("({} kerma-cli {})", caps, arguments));
        EXPECT_EQ(ended.status, 2) << arguments << ": " << ended.err;
        EXPECT_THAT(ended.err, testing::HasSubstr(cause)) << arguments;
    }

    void expect_refusal(const std::string& name, const std::string& bytes,
                        const std::string& cause) const {
        folder.write(name, bytes);
        expect_refusal(name.ends_with(".toml") ? "run " + name + " -o out --device cpu --threads 1"
                       : names_a_picture(name) ? "convert " + name + " out.png"
                                               : "info " + name,
                       cause);
    }
};

std::string nrrd_header(const std::string& sizes, const std::string& more) {
    return fmt::format("NRRD0004\ntype: uchar\ndimension: 3\nsizes: {}\n{}\n\n", sizes, more);
}

TEST_F(Limits, Voxels) {
    // 1024³ is allowed, so there the fault is that the voxels are missing.
    for (const auto& [slices, cause] :
         {std::pair<short, const char*>{1025, "from 1 to 1073741824"}, {1024, "is cut off"}}) {
        const std::string sizes = fmt::format("1024 1024 {}", slices);
        expect_refusal("a.nii", NiftiBytes().put<short>(42, {1024, 1024, slices}).bytes, cause);
        expect_refusal("a.nrrd", nrrd_header(sizes, "encoding: raw") + "1234", cause);
        expect_refusal("a.mha",
                       "NDims = 3\nDimSize = " + sizes +
                           "\nElementType = MET_INT\nElementDataFile = LOCAL\n1234",
                       cause);
        DicomData image = ct_slice();
        image.set_word(Tag::rows, 1024);
        image.set_word(Tag::columns, 1024);
        image.set_numbers(Tag::number_of_frames, {1.0 * slices});
        write_dicom(image, folder / "a.dcm");
        expect_refusal("info a.dcm", cause);
    }
    expect_refusal("a.toml",
                   "grid = { voxel_mm = 1, size_mm = [512, 512, 513] }\n"
                   "source = [{ type = 'point', position_mm = [0, 0, 0], energy_kev = 60 }]",
                   "the limit is 134217728");
}

TEST_F(Limits, CompressedVoxelsTakeMemoryOnlyAsTheyArrive) {
    Volume noise{Grid{{100, 100, 40}}, std::vector<float>(400'000)};
    std::ranges::generate(noise.values, std::mt19937(1)); // NOLINT(bugprone-random-generator-seed)
    write_volume(noise, folder / "a.nii.gz");
    const std::string packed = file_text(folder / "a.nii.gz");
    ASSERT_GT(1032 * packed.size(), 1U << 30) << "its size alone would give it away";
    expect_refusal("a.nrrd", nrrd_header("1024 1024 1024", "encoding: gzip") + packed, "cut off");
}

TEST_F(Limits, CompressedDicomClaimsNoMoreThanItsFragmentsHold) {
    const std::string padding(100, '\0');
    for (const auto& [syntax, fragment] :
         {std::pair{"1.2.840.10008.1.2.5", "\1\0\0\0\x40\0\0\0"s},
          {"1.2.840.10008.1.2.4.70", "\xFF\xD8\xFF\xE0\0\4ab\xFF\xC3\0\x0B\x10\0\2\0\2\1"s},
          {"1.2.840.10008.1.2.4.80", "\xFF\xD8\xFF\xF7\0\x0B\x10\0\2\0\2\1"s},
          {"1.2.840.10008.1.2.4.90", "\xFF\x4F\xFF\x51\0\x29\0\0\0\0\0\2\0\0\0\2"s}}) {
        expect_refusal("a.dcm", compressed_dicom(syntax, 32000, fragment + padding),
                       "fewer than the 32000 x 32000 x 1 pixels");
    }
}

TEST_F(Limits, ADicomAttributeIsNoLongerThanItsFile) {
    expect_refusal("a.dcm", "\2\0\x81\0\xF0\xFF\xFF\x7F\0\0"s, "damaged");
    // The two letters of a kind are lost, so GDCM tries its other ways to read the length.
    std::string bytes = compressed_dicom("1.2.840.10008.1.2.5", 8, "");
    expect_refusal("a.dcm", bytes.replace(bytes.find("CS"), 4, "\xF0\xFF\xFF\x7F"), "damaged");
    // A wrong length has led into the pixels, which pass for an attribute that follows them.
    bytes = compressed_dicom("1.2.840.10008.1.2.5", 8, "");
    expect_refusal(
        "a.dcm",
        bytes.replace(bytes.find("\xE0\x7F\x10"), 12, "\xE1\x7F\1\0OB\0\0\xF0\xFF\xFF\xEF"s),
        "damaged");
}

TEST_F(Limits, ResamplingMakesNoGiantOfASmallFile) {
    expect_refusal("a.nrrd",
                   nrrd_header("2 2 2", "encoding: raw\nspace: LPS\nspace directions: (1,0,0) "
                                        "(0,1,0) (20000,20000,1)") +
                       "12345678",
                   "8 voxels would become");
}

TEST_F(Limits, Triangles) {
    for (const auto& [count, cause] :
         {std::pair{(1 << 27) + 1, "the limit is 134217728"}, {1 << 27, "is cut off"}}) {
        expect_refusal("a.off", fmt::format("OFF\n1 {} 0\n0 0 0\n", count), cause);
        expect_refusal("a.ply",
                       fmt::format("ply\nformat binary_little_endian 1.0\nelement face {}\n"
                                   "property list uchar int vertex_indices\nend_header\n",
                                   count),
                       cause);
    }
    expect_refusal("a.stl", std::string(80, ' ') + "\0\0\0\x08"s + std::string(50, '\0'),
                   "1 of its 134217728 triangles");
    std::string empty_items = "ply\nformat ascii 1.0\n";
    for (int i = 0; i < 20; ++i) {
        empty_items += "element note 400000000\n";
    }
    expect_refusal("a.ply", empty_items + "end_header\n", "no triangles");

    Warnings warnings;
    write_mesh({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}}, folder / "a.gltf", warnings);
    auto gltf = nlohmann::json::parse(file_text(folder / "a.gltf"));
    gltf["accessors"][0]["count"] = 300'000'000;
    expect_refusal("a.gltf", gltf.dump(), "is damaged");
}

TEST_F(Limits, CornersStructuresAndLongAxes) {
    std::string polygon = "v 0 0 0\nf";
    for (int i = 0; i < 10001; ++i) {
        polygon += " 1";
    }
    expect_refusal("a.obj", polygon, "10001 corners; the limit is 10000");

    Volume row{Grid{{65536, 1, 1}}, std::vector<float>(65536)};
    std::iota(row.values.begin(), row.values.begin() + 4097, 1.0F);
    write_volume(row, folder / "a.nrrd");
    expect_refusal("dvh a.nrrd a.nrrd", "from 1 to 4096");
    expect_refusal("convert a.nrrd a.nii", "at most 32767");
    expect_refusal("convert a.nrrd a.dcm", "at most 65535");
}

TEST_F(Limits, Pixels) {
    for (const auto& [rows, cause] : {std::pair{8193, "at most 134217728"}, {8192, "is cut off"}}) {
        expect_refusal("a.bmp", bmp_header(16384, rows), cause);
        write_image(Image::blank({8, 8}), folder / "a.png");
        expect_refusal("a.png", png_claiming(file_text(folder / "a.png"), 16384, rows), cause);
        folder.write("a.nrrd", nrrd_header(fmt::format("16384 {} 1", rows), "encoding: raw"));
        expect_refusal("convert a.nrrd out.png", cause);
    }
    expect_refusal("a.bmp", bmp_header(32769, 1), "32768 along a side");
    const std::string panel =
        "[[detector]]\ncenter_mm = [0, 99, 0]\npixel_mm = 1\npixels = [4096, 4096]\n";
    expect_refusal("a.toml", panel + panel + panel, "the limit is 33554432");
}

TEST_F(Limits, Objects) {
    std::string text;
    for (int i = 0; i < 2001; ++i) {
        text += "[[object]]\nmaterial = 'water'\nshape = 'sphere'\nradius_mm = 1\n";
    }
    expect_refusal("a.toml", text, "2001 of 'object'; the limit is 2000");
}

TEST_F(Limits, Lattices) {
    const auto lattice = [](const std::string& more) {
        return "run.study = 'neutron'\n[[lattice]]\ntype = 'square'\npitch_mm = 1\n" + more +
               "\n[[lattice.part]]\nmaterial = 'water'\nshape = 'sphere'\nradius_mm = 0.4\n";
    };
    expect_refusal("a.toml", lattice("count = [2049, 2048]"), "from 1 to 2048");
    expect_refusal("a.toml", lattice("count = [2, 2]\nlayer_mm = 1\nlayers = 10001"),
                   "from 1 to 10000");
    std::string map = "map = [";
    for (int row = 0; row < 2049; ++row) {
        map += '"' + std::string(2048, 'a') + "\",";
    }
    expect_refusal("a.toml", lattice(map + ']'), "the limit is 4194304");
    expect_refusal("a.toml", lattice("count = [2, 2]") + "[[lattice.part.lattice]]\n",
                   "lattice is a list of tables; it must be a text");
}

TEST_F(Limits, FilesInAFolder) {
    fs::create_directory(folder / "many");
    for (int i = 0; i < 100'001; ++i) {
        std::ofstream(folder / "many" / std::to_string(i));
    }
    expect_refusal("info many", "over 100000 files");
    expect_refusal("run example:godiva -o out --device cpu --threads 1 --set neutron.ace=many",
                   "many: holds over 100000 files");
}

TEST_F(Limits, FileSizes) {
    const auto sparse = [this](const char* name, std::uintmax_t bytes) {
        fs::resize_file(folder.write(name, ""), bytes);
    };
    sparse("a.toml", (64 << 20) + 1);
    expect_refusal("run a.toml -o out --device cpu", "the limit for such a file is 64 MiB");
    sparse("a.csv", (64 << 20) + 1);
    expect_refusal("triangulate example:markers a.csv a.csv --device cpu", "is 64 MiB");
    sparse("a.in", (1 << 20) + 1);
    expect_refusal("import-gpet a.in -o b.toml", "the limit for such a file is 1 MiB");
    sparse("a.obj", (std::uintmax_t{8} << 30) + 1);
    expect_refusal("info a.obj", "the limit for such a file is 8192 MiB");
    sparse("a.dat", std::uintmax_t{64} * 50'000'001);
    expect_refusal("b.toml",
                   "run.study = 'pet'\nscanner.preset = 'inveon'\n"
                   "source = [{ type = 'phase_space', file = 'a.dat' }]",
                   "the limit is 50000000");
}

} // namespace
} // namespace kerma::test
