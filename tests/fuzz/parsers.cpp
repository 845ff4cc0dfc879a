#include "tests/fuzz/parsers.h"

#include "compute/core/text.h"
#include "compute/data/nuclides.h"
#include "compute/io/ace/ace_library.h"
#include "compute/io/image/image_file.h"
#include "compute/io/linac/iaea_file.h"
#include "compute/io/linac/scan_file.h"
#include "compute/io/mesh/mesh_file.h"
#include "compute/io/pet/gpet_file.h"
#include "compute/io/pet/phase_space_file.h"
#include "compute/io/scene/scene_file.h"
#include "compute/io/structures/structure_file.h"
#include "compute/io/table/curve_files.h"
#include "compute/io/table/spectrum_file.h"
#include "compute/io/volume/volume_file.h"
#include "compute/lesson/lesson.h"
#include "compute/study/detect/match_files.h"
#include "tests/support/box_stl.h"
#include "tests/support/gltf_sample.h"
#include "tests/support/gpet_sample.h"
#include "tests/support/iaea_sample.h"
#include "tests/support/made_up_ace.h"
#include "tests/support/raw_files.h"

#include <algorithm>

namespace kerma::test {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;
using Folder = const TemporaryFolder&;
using Seeds = std::vector<std::string>;
using SeedMaker = decltype(Parser::seeds);

/// For a parser of one file, whose extension is also its name.
template <class Read>
Parser of_file(const std::string& name, const SeedMaker& seeds, Read read) {
    return {name, seeds, [name, read](Folder folder, std::string_view bytes) {
                Warnings warnings;
                read(folder.write("input." + name, bytes), warnings);
            }};
}

SeedMaker given(const Seeds& seeds) {
    return [seeds](Folder) { return seeds; };
}

/// Files under tests/, after any other seeds.
SeedMaker stored(const Seeds& names, const SeedMaker& others = given({})) {
    return [names, others](Folder folder) {
        Seeds texts = others(folder);
        for (const std::string& name : names) {
            texts.push_back(file_text(source_path("tests/" + name)));
        }
        return texts;
    };
}

/// The header, a zero byte, and the records.
Parser of_iaea() {
    const IaeaSample sample(
        {{1, 2, {0.1F, 0.2F}, {0.01F, 0}, 1}, {-2, -0.5F, {1, 0}, {0, 0.1F}, 0.5F}});
    return {"iaea", given({sample.header + '\0' + sample.records}),
            [](Folder folder, std::string_view bytes) {
                const std::size_t end = std::min(bytes.find('\0'), bytes.size());
                folder.write("input.IAEAphsp", bytes.substr(std::min(end + 1, bytes.size())));
                Warnings warnings;
                read_iaea(folder.write("input.IAEAheader", bytes.substr(0, end)), warnings);
            }};
}

std::string volume_bytes(Folder folder, const std::string& extension) {
    const DMat3 axes = Shape{.rotate_deg = {10, 0, 100}}.axes();
    write_volume({{{2, 2, 2}, {1, 2, 3}, {4, 5, 6}, axes}, {0, 1, 1, 2, 0, 1, 3, 3}, "Gy"},
                 folder / ("seed." + extension));
    return file_text(folder / ("seed." + extension));
}

std::string dicom_bytes(Folder folder, const DicomData& data) {
    write_dicom(data, folder / "seed.dcm");
    return file_text(folder / "seed.dcm");
}

Parser of_volumes(const std::string& extension, const SeedMaker& more) {
    const auto seeds = [extension, more](Folder folder) {
        Seeds all = more(folder);
        all.push_back(volume_bytes(folder, extension));
        return all;
    };
    return of_file(extension, seeds, [](const fs::path& file, Warnings& warnings) {
        read_volume(file, warnings);
        read_stored_volume(file, warnings);
    });
}

/// A header, and for its voxels any gzip stream that is long enough.
SeedMaker compressed(const std::string& header, const SeedMaker& others = given({})) {
    return [header, others](Folder folder) {
        Seeds all = others(folder);
        all.push_back(header + volume_bytes(folder, "nii.gz"));
        return all;
    };
}

void read_any_mesh(const fs::path& file, Warnings& warnings) {
    read_mesh(file, warnings);
}

void read_any_structures(const fs::path& file, Warnings& warnings) {
    read_structures(file, {}, warnings);
}

Parser of_meshes(const std::string& extension, const Seeds& by_hand) {
    const auto seeds = [extension, by_hand](Folder folder) {
        const fs::path file = folder / (extension == "gltf" ? "seed.glb" : "seed." + extension);
        Warnings warnings;
        write_mesh({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                    {{0, 1, 2}, {0, 3, 1}},
                    {{"floor", Colour{255, 0, 0}, 1}, {"wall", {}, 1}}},
                   file, warnings);
        Seeds all = by_hand;
        all.push_back(file_text(file));
        return all;
    };
    return of_file(extension, seeds, read_any_mesh);
}

/// The four text files, each ended by a form feed.
Parser of_gpet() {
    static constexpr std::array names{"scan.in", "ring.geo", "rods.txt", "data/isotopes.txt"};
    const auto seeds = [](Folder folder) {
        lay_out_gpet(folder);
        std::string all;
        for (const char* name : names) {
            all += file_text(folder / name) + '\f';
        }
        return Seeds{all};
    };
    return {"gpet", seeds, [](Folder folder, std::string_view bytes) {
                std::vector<std::string_view> texts = split(bytes, '\f');
                texts.resize(names.size());
                for (std::size_t i = 0; i < names.size(); ++i) {
                    folder.write(names.at(i), texts[i]);
                }
                Warnings warnings;
                import_gpet(folder / "scan.in", folder / "scene", warnings);
            }};
}

Seeds ace_seeds(Folder /*folder*/) {
    const Numbers cosines{2, 2, -1, 1, 0, 1, 0, 1};
    const double after = MadeUp::law_place + static_cast<double>(triangle().size()) + 2;
    const std::string thermal = "  lwtr.20t    0.999167  2.5301E-08   12/17/12\n\n";
    const Numbers inelastic{2, 1e-11, 4e-6, 50, 20};
    const Numbers outgoing{1e-8, 1e7, 0.5, 0, 2e-8, 1e7, 1, 0};
    return {MadeUp{.elastic_angles = Numbers{1, 1, -4} + cosines, .version_2 = true}.text(),
            MadeUp{.law = 44, .law_data = triangle() + Numbers{0.5, 0.5, 2, 2}}.text(),
            MadeUp{.law = 61, .law_data = triangle() + Numbers{after, after} + cosines}.text(),
            MadeUp{.mt = 18,
                   .type = 19,
                   .law = 11,
                   .law_data = constant(0.9) + constant(3) + Numbers{-30},
                   .nu = {1, 2, 2.4, 0.1}}
                .text(),
            thermal + ace_arrays({16, 3, 0, 1, 4, 0, 0}, {1, 4, 6, 10, 13},
                                 inelastic + Numbers{1e-8, 0, 2e-8, 0} +
                                     Numbers{3, 1e-9, 2e-9, 3e-9, 1e-9, 2e-9, 3e-9}),
            thermal + ace_arrays({17, 3, 2, 0, 0, 0, 2}, {1, 4, 6},
                                 inelastic + Numbers{9, 9, 2, 2} + outgoing)};
}

void read_library(const fs::path& file, Warnings& /*warnings*/) {
    AceLibrary library(file);
    if (const AceEntry* entry = library.find_nuclide(92235, 0)) {
        library.nuclide(*entry);
    }
    if (const AceEntry* entry = library.find_thermal("HinH2O", 0)) {
        library.thermal(*entry);
    }
}

std::string phase_space_seed() {
    const std::array<double, 16> records{1, 2, 3, 5, 0, 0, 1, 511e3, 1, 2, 3, 5, 0, 0, -1, 511e3};
    return {reinterpret_cast<const char*>(records.data()), sizeof records};
}

Seeds picture_seeds(Folder folder) {
    // A JPEG of one grey block: each Huffman table has a single code.
    const std::string codes = '\1' + std::string(16, '\0');
    Seeds seeds{"\xFF\xD8\xFF\xDB\0\x43\0"s + std::string(64, '\1') +
                "\xFF\xC0\0\x0B\x08\0\x08\0\x08\1\1\x11\0\xFF\xC4\0\x14\0"s + codes +
                "\xFF\xC4\0\x14\x10"s + codes + "\xFF\xDA\0\x08\1\1\0\0\x3F\0\x3F\xFF\xD9"s};
    for (const char* name : {"seed.png", "seed.tif"}) {
        write_image(Image::blank({3, 2}), folder / name);
        seeds.push_back(file_text(folder / name));
    }
    return seeds;
}

constexpr std::string_view vtp_triangle = R"(<VTKFile type="PolyData"><PolyData>
<Piece NumberOfPoints="3" NumberOfPolys="1"><Points>
<DataArray type="Float32" NumberOfComponents="3" format="ascii">0 0 0 1 0 0 0 1 0</DataArray>
</Points><Polys><DataArray type="Int32" Name="connectivity" format="ascii">0 1 2</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">3</DataArray></Polys></Piece>
</PolyData></VTKFile>)";

std::vector<Parser> text_parsers() {
    return {
        of_file(
            "toml",
            stored({"study/format1.toml", "study/format1-pet.toml", "study/format1-neutron.toml"}),
            [](const fs::path& file, Warnings&) { read_scene(file); }),
        of_file("saving", stored({"faults/runs/save/notes.toml", "study/format1-neutron.toml"}),
                [](const fs::path& file, Warnings&) {
                    Scene scene = read_scene(file);
                    scene.run.seed = 7;
                    std::ranges::reverse(scene.objects);
                    scene.sources.resize(scene.sources.size() / 2);
                    revised_scene_text(scene, file.parent_path(), file_text(file));
                }),
        of_file("lesson", stored({"study/format1.lesson"}),
                [](const fs::path& file, Warnings&) { open_lesson(file.string()); }),
        of_file("spectrum",
                given({"Title\r\nEnergy (keV);Weight\r\n59,5;0,25\r\n\"662\";3\r\n",
                       "6 MV beam\n# from 1.5 MeV, per keV\nenergy,weight\nMeV,1\n1.5,3\n4,1\n",
                       "# SpekPy, energy [keV]\n0;0;0\n1;2;0\n2;0;0\n3;5;4\n4;0;0\n5;1;0\n"}),
                [](const fs::path& file, Warnings&) { read_spectrum(file); }),
        of_file(
            "calibration",
            given(
                {"Scanner 2\nHU;Density (g/cm3);Material\n-1000;0,0012;air\n0;1\n1500;1,9;bone\n"}),
            [](const fs::path& file, Warnings&) {
                const CtCurve curve = read_ct_calibration(file, {});
                for (int hu = lowest_hu; hu <= curve.highest_hu; hu += 331) {
                    curve.at(hu);
                }
            }),
        of_file("bowtie", given({"angle_deg,thickness_mm\n0,1\n10,4.5\n25,30\n"}),
                [](const fs::path& file, Warnings&) { read_bowtie(file); }),
        of_file("matches", given({matches_csv(std::vector<detect::Match>(2), DVec2{0.5})}),
                [](const fs::path& file, Warnings&) { read_match_positions(file); }),
        of_file(
            "labels",
            [](Folder folder) {
                volume_bytes(folder, "nrrd");
                return Seeds{"label,name\n1,\"spleen, left\"\n3,Rückenmark\n"};
            },
            [](const fs::path& file, Warnings& warnings) {
                read_structures(file.parent_path() / "seed.nrrd", file, warnings);
            }),
        of_gpet(),
        of_iaea(),
        of_file(
            "scans",
            given(
                {"Tank 2\nscan;field_x_mm;field_y_mm;ssd_cm;depth_mm;detector;position_mm;percent\n"
                 "depth;100;100;100;;chamber;15;100\ndepth;100;100;100;;chamber;100;66,6\n"
                 "x;100;50;90;50;diode;0;100\nx;100;50;90;50;diode;60;8\n",
                 "beam,quantity,field,ssd_mm,depth_mm,value\na,total,40,900,100,0.87\n"
                 "a,total,100,900,100,1\n"}),
            [](const fs::path& file, Warnings&) { read_scans(file); }),
        of_file("ace", ace_seeds, read_library),
        of_file(
            "xsdir",
            [](Folder folder) {
                folder.write("tables/u235", MadeUp{}.text());
                return Seeds{"datapath = tables\n92235.80c 233 u235 0 1 +\n 1 40 0 0 2.5e-8\n"};
            },
            read_library),
        of_meshes("obj", {"v 0 0 0 1 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\ng a\nf 1/1 2//2 -2 \\\n4\n"}),
        of_meshes("off", {"NOFF 3 1 0\n0 0 0 0 0 1\n1 0 0 0 0 1\n0 1 0 0 0 1\n3 0 1 2 0.5 0 1\n"}),
        of_meshes("ply", {"ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty "
                          "float y\nproperty float z\nelement face 1\nproperty list uchar int "
                          "vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"}),
        of_meshes("stl", {box_stl(DVec3{0}, DVec3{1}, 1)}),
        of_meshes("gltf", {std::string(gltf_square)}),
        of_file("posed.gltf",
                stored({"faults/formats/mesh/skinned_scaled.gltf",
                        "faults/formats/mesh/morph_weight.gltf",
                        "faults/formats/mesh/sparse_without_view.gltf"}),
                read_any_mesh),
        of_file("3mf", stored({"faults/files/mesh-formats/box.3mf"}), read_any_mesh),
        of_file("vtk", stored({"faults/files/mesh-formats/box.vtk"}), read_any_mesh),
        of_file("vtp", given({std::string(vtp_triangle)}), read_any_mesh)};
}

std::vector<Parser> binary_parsers() {
    const auto read_picture = [](const fs::path& file, Warnings& warnings) {
        read_image(file, warnings);
    };
    return {
        of_file("phase_space", given({phase_space_seed()}),
                [](const fs::path& file, Warnings&) { read_phase_space(file, {}); }),
        of_volumes(
            "nrrd",
            stored({"faults/formats/volume/ascii.nrrd", "faults/formats/volume/units_cm.nrrd"},
                   compressed(
                       "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nspacings: 1 1 1\nbyte "
                       "skip: 3\nencoding: gzip\n\n",
                       given({"NRRD0004\ntype: short\ndimension: 2\nsizes: 2 1\nspacings: 1 "
                              "2\nendian: big\nbyte skip: 1\nencoding: raw\n\n-abcd",
                              "NRRD0005\n# a\ntype: uchar\ndimension: 4\nsizes: 1 1 1 1\nspace: "
                              "RAST\nspace directions: (1,0,0,0) (0,1,0,0) (0,0,1,0) none\n"
                              "space units: \"cm\"\nline skip: 1\nbyte skip: -1\nencoding: "
                              "raw\ndata file: seed.nrrd\n"})))),
        of_volumes("mha",
                   compressed("NDims = 3\nDimSize = 2 2 2\nElementSpacing = 1 1 1\nElementType = "
                              "MET_UCHAR\nCompressedData = True\nElementDataFile = LOCAL\n")),
        of_volumes("nii",
                   [](Folder folder) {
                       return Seeds{NiftiBytes().bytes, volume_bytes(folder, "nii.gz")};
                   }),
        of_volumes(
            "dcm",
            stored({"faults/files/dicom-objects/spect.dcm", "faults/formats/dicom/enhanced_pet.dcm",
                    "faults/formats/dicom/dose.dcm", "faults/formats/dicom/modality_lut/0.dcm",
                    "faults/formats/dicom/ct_japanese/0.dcm", "io/samples/signed_rle_11.dcm"},
                   [](Folder folder) {
                       Seeds all = compressed_slices();
                       all.push_back(dicom_bytes(folder, ct_slice()));
                       return all;
                   })),
        of_file(
            "rtstruct",
            stored({"faults/formats/dicom/rs_overlap.dcm", "faults/formats/dicom/rs_bolus.dcm",
                    "faults/formats/dicom/rs_korean.dcm", "faults/formats/dicom/rs_two_seeds.dcm"},
                   [](Folder folder) { return Seeds{dicom_bytes(folder, square_rtstruct())}; }),
            read_any_structures),
        of_file("seg",
                stored({"faults/formats/dicom/seg_binary_two.dcm",
                        "faults/formats/dicom/seg_labelmap_gap.dcm", "io/samples/seg_rle_bits.dcm",
                        "io/samples/seg_deflated_frames.dcm"}),
                read_any_structures),
        of_file("seg.nrrd", stored({"faults/formats/volume/two_layers.seg.nrrd"}),
                read_any_structures),
        of_file(
            "radiograph",
            [](Folder folder) {
                write_image(Image::blank({3, 2}), folder / "seed.dcm");
                Seeds all = compressed_slices();
                all.push_back(file_text(folder / "seed.dcm"));
                return all;
            },
            read_picture),
        of_file("picture",
                stored({"faults/files/pictures/palette.png", "faults/formats/picture/exif6.jpg",
                        "faults/formats/picture/half.tif", "faults/formats/picture/orient6.tif",
                        "faults/formats/picture/imagej_mm.tif", "faults/formats/picture/phys.png"},
                       picture_seeds),
                read_picture),
        of_file("bmp", given({bmp_header(2, 2) + std::string(16, 'x')}), read_picture)};
}

} // namespace

const std::vector<Parser>& parsers() {
    static const std::vector<Parser> all = [] {
        std::vector<Parser> both = text_parsers();
        std::ranges::move(binary_parsers(), std::back_inserter(both));
        return both;
    }();
    return all;
}

} // namespace kerma::test
