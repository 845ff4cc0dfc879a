#include "tests/gui/window_test.h"

#include "compute/io/mesh_file.h"
#include "compute/io/volume_file.h"
#include "compute/model/builtin_phantom.h"
#include "compute/study/open_scene.h"
#include "gui/mesh/mesh_view.h"
#include "gui/mesh/mesh_workspace.h"
#include "gui/widgets/result_table.h"
#include "tests/support/box_stl.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>

namespace kerma::gui::test {
namespace {

using kerma::test::box_stl;

struct Meshes : WindowTest {
    MeshSession& meshes() { return static_cast<MeshWorkspace&>(window().workspace()).session(); }

    void open_thorax() {
        Scene thorax = open_scene("example:thorax");
        thorax.run.histories = 2e5;
        load(thorax);
    }

    void make_surface() {
        click(find<QPushButton>("Make Surface"));
        settle();
    }

    double in_table(int row, int column) {
        return find<ResultTable>("mesh table")
            .topLevelItem(row)
            ->data(column, Qt::UserRole)
            .toDouble();
    }

    static int covered_pixels(const QImage& image) {
        int count = 0;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                count += qAlpha(image.pixel(x, y)) > 0 ? 1 : 0;
            }
        }
        return count;
    }
};

TEST_F(Meshes, FromACtToABoneSurfaceThatReloadsOntoIt) {
    // Lopsided and far from the origin, so that a mirrored or shifted mesh would miss the bone.
    Volume ct = *builtin_phantom("head").image;
    ct.grid.origin_mm += DVec3{130, -70, 400};
    write_volume(ct, folder / "head.nrrd");
    expect_file_dialog(folder / "head.nrrd");
    keys("Ctrl+O");
    wait_for_dose();
    keys("Del"); // the beam that a CT comes with
    open_tab("Mesh");
    shoot("mesh empty");
    click(find<QCheckBox>("Keep the largest piece"));
    make_surface();
    const double whole = in_table(0, 1);
    const double voxels =
        static_cast<double>(std::ranges::count_if(ct.values, [](float hu) { return hu >= 250; }));
    EXPECT_NEAR(in_table(0, 4) * 1000 / ct.grid.voxel_volume_mm3(), voxels, 0.2 * voxels);
    auto& result = find<MeshView>("Result");
    const QImage before = result.picture(1);
    EXPECT_GT(covered_pixels(before), 20000);

    auto& slider = find<QSlider>("detail");
    const int y = slider.height() / 2;
    drag(slider, {slider.width() - 6, y}, {slider.width() / 2, y});
    settle();
    const double kept = in_table(1, 1);
    EXPECT_NEAR(kept / whole, 0.03, 0.01); // the slider spans three decades
    EXPECT_GT(in_table(1, 2), 0);
    EXPECT_LT(in_table(1, 2), 0.5); // mm
    EXPECT_NE(result.picture(1), before);
    EXPECT_NEAR(covered_pixels(result.picture(1)), covered_pixels(before),
                0.02 * covered_pixels(before));

    drag(result, {200, 200}, {170, 190});
    keys("E");
    EXPECT_GT(coloured_pixels(find<MeshView>("Original").picture(1)).second, 5000);
    shoot("mesh error");
    keys("E");
    keys("W");
    shoot("mesh wireframe");
    keys("W");
    keys("R");

    keys("Ctrl+Z"); // the whole drag
    settle();
    EXPECT_EQ(find<ResultTable>("mesh table").topLevelItemCount(), 1);
    EXPECT_EQ(slider.value(), slider.maximum());
    EXPECT_EQ(result.picture(1), before);
    keys("Ctrl+Shift+Z");
    settle();
    EXPECT_EQ(in_table(1, 1), kept);

    expect_file_dialog(folder / "skull.stl");
    choose({"Export", "Mesh…"});
    settle();
    Warnings warnings;
    const Mesh saved = read_mesh(folder / "skull.stl", warnings).mesh;
    EXPECT_EQ(saved.triangles.size(), kept);

    open_tab("Dose");
    expect_file_dialog(folder / "skull.stl");
    choose({"Scene", "Add", "Mesh from File…"});
    settle();
    ASSERT_EQ(said(Banner::Topic::run_error), "");
    const LoadedScene& loaded = *session().live().loaded;
    double inside = 0;
    double on_bone = 0;
    for (std::size_t i = 0; i < ct.values.size(); i += 211) {
        if (matter_at(loaded, ct.grid.to_patient(ct.grid.voxel(i))).density_g_cm3 > 2.6) {
            ++inside; // the aluminium of a new object
            on_bone += ct.values[i] >= 250 ? 1 : 0;
        }
    }
    EXPECT_GT(inside * 211, 0.7 * voxels);
    EXPECT_GT(on_bone, 0.95 * inside);
    shoot("mesh on ct");
}

TEST_F(Meshes, ALeadShieldCastsItsShadow) {
    Scene open_field = water_box();
    open_field.sources[0].field_mm = {120, 120};
    open_field.grid.size_mm = DVec3{200};
    open_field.grid.center_mm = DVec3{0};
    load(open_field);
    const auto right_over_left = [this] {
        const Volume& dose = *session().measurement().dose->without_air;
        std::array<double, 2> sums{};
        for (std::size_t i = 0; i < dose.values.size(); ++i) {
            const DVec3 at = dose.grid.to_patient(dose.grid.voxel(i));
            if (at.y < -70 && std::abs(at.x) > 10) {
                sums.at(at.x < 0 ? 0 : 1) += dose.values[i];
            }
        }
        return sums[0] / sums[1];
    };
    EXPECT_NEAR(right_over_left(), 1, 0.1);

    // 3 mm of lead over the right half of the field: 17 free paths at 60 keV.
    expect_file_dialog(folder.write("shield.stl", box_stl({-70, -118, -70}, {0, -115, 70})));
    choose({"Scene", "Add", "Mesh from File…"});
    settle();
    pick("material", "Pb");
    settle();
    EXPECT_LT(right_over_left(), 0.15); // what is left is scatter
    View& axial = view("Axial");
    EXPECT_GT(coloured_pixels(bare_picture(axial)).first.x(),
              axial.projection().to_screen({15, 0, 0}).x);
    shoot("mesh shield");

    const QPoint grip = handle(axial, "Move shield");
    drag(axial, grip, grip + QPoint(qRound(70 / axial.projection().mm_per_unit()), 0));
    settle();
    EXPECT_GT(right_over_left(), 1 / 0.15);
}

TEST_F(Meshes, BadMeshesAreNamedAndKeepTheLastOne) {
    window().files().open({qt(folder.write("<b>tube.STL", box_stl(DVec3{0}, DVec3{10}, 4)))});
    settle();
    EXPECT_EQ(in_table(0, 1), 8);
    EXPECT_EQ(in_table(0, 8), 2); // holes
    const std::string whole = box_stl(DVec3{0}, DVec3{10});
    window().files().open({qt(folder.write("cut.stl", whole.substr(0, whole.size() / 2)))});
    settle();
    EXPECT_TRUE(said(Banner::Topic::error).contains("cut.stl"));
    EXPECT_EQ(meshes().choice().original->name, "<b>tube");

    make_surface();
    EXPECT_TRUE(said(Banner::Topic::error).contains("no CT"));
    expect_file_dialog(folder / "pipe.stl");
    choose({"Mesh", "Add to Scene…"});
    settle();
    EXPECT_TRUE(said(Banner::Topic::error).contains("2 holes"));
    EXPECT_TRUE(scene().objects.empty());
}

TEST_F(Meshes, IsodoseSurfacesFollowTheSource) {
    load(water_box());
    keys("U");
    settle();
    ASSERT_EQ(session().layers().surfaces.size(), 2);
    EXPECT_LT(session().layers().surfaces[0].origin_mm.y, -50);
    session().change_display([](Display& display) { display.cloud = false; });
    EXPECT_GT(coloured_pixels(bare_picture(view("3-D"))).second, 100);

    View& axial = view("Axial");
    drag(axial, handle(axial, "Move tube"), {axial.width() - 20, axial.height() / 2});
    settle();
    EXPECT_GT(session().layers().surfaces[0].origin_mm.x, 50);
    keys("U");
    EXPECT_EQ(coloured_pixels(bare_picture(view("3-D"))).second, 0);
}

TEST_F(Meshes, AnIsodoseAndAStructureBecomeSurfaces) {
    open_thorax();
    keys("U");
    settle();
    shoot("isodose surfaces");
    open_tab("Mesh");
    pick("Of", "Dose");
    make_surface();
    EXPECT_EQ(meshes().choice().original->name, "Isodose");
    EXPECT_TRUE(meshes().choice().original->census.closed());

    Volume labels{{{6, 6, 6}}, std::vector<float>(216)};
    std::fill_n(labels.values.begin(), 108, 3.0F);
    write_volume(labels, folder / "labels.nrrd");
    Scene with_labels = scene();
    with_labels.structures.file = folder / "labels.nrrd";
    frame().document.edit("Load", with_labels);
    settle();
    pick("Of", "Structure");
    make_surface();
    EXPECT_NEAR(in_table(0, 4), 0.108, 0.02);
    keys("Ctrl+Z");
    EXPECT_EQ(meshes().choice().original->name, "Isodose");
}

TEST_F(Meshes, UndoingTheMeshWhileALimitIsHalfTypedDoesNoHarm) {
    window().files().open({qt(folder.write("box.stl", box_stl(DVec3{0}, DVec3{10})))});
    settle();
    auto& keep = find<QLineEdit>("Keep (%)");
    click(keep);
    keys("5");
    meshes().history().undo();
    settle();
    EXPECT_FALSE(meshes().choice().original);
}

TEST_F(Meshes, InteropAndUploadGiveTheSamePixels) {
    const bool required = qEnvironmentVariableIntValue("REQUIRE_INTEROP") == 1;
    if (!frame().runner.device().is_cuda()) {
        ASSERT_FALSE(required) << survey_gpus().why_none();
        GTEST_SKIP() << "there is no GPU";
    }
    open_thorax();
    open_tab("Mesh");
    make_surface();
    keys("E");
    for (const char* percent : {"30", "10"}) { // the second reuses registered buffers
        type("Keep (%)", percent);
        settle();
    }
    const auto pictures = [this] {
        QList<QImage> both;
        for (const char* name : {"Result", "Original"}) {
            find<MeshView>(name).discard_picture();
            both << find<MeshView>(name).picture(1);
        }
        return both;
    };
    render::Canvas& canvas = frame().graphics.canvas();
    const QList<QImage> direct = pictures();
    EXPECT_GT(coloured_pixels(direct[0]).second, 5000);
    shoot("mesh interop");
    if (!canvas.surface_used_interop()) {
        ASSERT_FALSE(required) << "OpenGL is on " << canvas.renderer_name();
        GTEST_SKIP() << "OpenGL is not on the CUDA device";
    }
    canvas.allow_interop(false);
    EXPECT_TRUE(pictures() == direct);
    EXPECT_FALSE(canvas.surface_used_interop());
}

} // namespace
} // namespace kerma::gui::test
