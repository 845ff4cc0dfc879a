// The Mesh workspace.
#include "tests/gui/meshes.h"

#include "compute/anatomy/builtin_phantom.h"
#include "compute/io/mesh/mesh_file.h"
#include "compute/io/volume/volume_file.h"
#include "gui/mesh/mesh_view.h"
#include "tests/support/box_stl.h"

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QSlider>

namespace kerma::gui::test {
namespace {

using kerma::test::box_stl;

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
    save_screenshot("mesh empty");
    keys("C"); // the mesh alone
    click(find<QCheckBox>("Keep the largest piece"));
    make_surface();
    const double whole = in_table(0, 1);
    const double voxels =
        static_cast<double>(std::ranges::count_if(ct.values, [](float hu) { return hu >= 250; }));
    EXPECT_NEAR(in_table(0, 4) * 1000 / ct.grid.voxel_volume_mm3(), voxels, 0.2 * voxels);
    auto& result = find<MeshView>("Result");
    const QImage before = on_screen(result);
    EXPECT_GT(covered_pixels(before), 20000);

    auto& slider = find<QSlider>("detail");
    const int y = slider.height() / 2;
    drag(slider, {slider.width() - 6, y}, {slider.width() / 2, y});
    settle();
    const double kept = in_table(1, 1);
    EXPECT_NEAR(kept / whole, 0.03, 0.01); // the slider spans three decades
    EXPECT_GT(in_table(1, 2), 0);
    EXPECT_LT(in_table(1, 2), 0.5); // mm
    EXPECT_NE(on_screen(result), before);
    EXPECT_NEAR(covered_pixels(on_screen(result)), covered_pixels(before),
                0.02 * covered_pixels(before));

    drag(result, {200, 200}, {170, 190});
    keys("E");
    EXPECT_GT(coloured_pixels(on_screen(find<MeshView>("Original"))).second, 5000);
    save_screenshot("mesh error");
    keys("E");
    keys("W");
    save_screenshot("mesh wireframe");
    keys("W");
    keys("R");

    keys("Ctrl+Z"); // the whole drag
    settle();
    EXPECT_EQ(find<ResultTable>("mesh table").topLevelItemCount(), 1);
    EXPECT_EQ(slider.value(), slider.maximum());
    EXPECT_EQ(on_screen(result), before);
    keys("Ctrl+Shift+Z");
    settle();
    EXPECT_EQ(in_table(1, 1), kept);

    expect_file_dialog(folder / "skull.stl");
    choose({"Export", "Mesh…"});
    settle();
    Warnings warnings;
    const Mesh saved = read_mesh(folder / "skull.stl", warnings).mesh;
    EXPECT_EQ(saved.triangles.size(), kept);

    choose({"Mesh", "Delete Mesh"});
    open_tab("Dose");
    expect_file_dialog(folder / "skull.stl");
    expect_mesh_role("Al");
    choose({"Scene", "Add", "Mesh from File…"});
    settle();
    ASSERT_EQ(said(Banner::Topic::run_error), "");
    const LoadedScene& loaded = *session().live().loaded;
    double inside = 0;
    double on_bone = 0;
    for (std::size_t i = 0; i < ct.values.size(); i += 211) {
        if (matter_at(loaded, ct.grid.to_patient(ct.grid.voxel(i))).density_g_cm3 > 2.6) {
            ++inside; // it is aluminium
            on_bone += ct.values[i] >= 250 ? 1 : 0;
        }
    }
    EXPECT_GT(inside * 211, 0.7 * voxels);
    EXPECT_GT(on_bone, 0.95 * inside);
    save_screenshot("mesh on ct");
}

TEST_F(Meshes, TheScreenFollowsTheMouseAndEveryCommand) {
    window().files().open({qt(folder.write("brick.stl", box_stl(DVec3{0}, {10, 20, 30})))});
    settle();
    EXPECT_EQ(window().windowTitle(), "brick[*] – Kerma");
    RealMouse mouse;
    auto& original = find<QWidget>("Original");
    auto& result = find<QWidget>("Result");
    mouse.drag(result, {90, 90}, {91, 90}); // a change of focus repaints, so it comes first
    const auto changes_both = [&](const std::function<void()>& act) {
        const QImage left = on_screen(original);
        const QImage right = on_screen(result);
        act();
        return on_screen(original) != left && on_screen(result) != right;
    };
    EXPECT_TRUE(changes_both([&] { mouse.drag(result, {200, 200}, {260, 230}); }));
    EXPECT_TRUE(changes_both([&] { mouse.wheel(result, {200, 200}, -2); }));
    EXPECT_TRUE(changes_both([&] { mouse.drag(result, {99, 200}, {60, 230}, Qt::MiddleButton); }));
    EXPECT_TRUE(changes_both([&] { keys("W"); }));
    EXPECT_TRUE(changes_both([&] { keys("R"); }));
    EXPECT_TRUE(changes_both([&] {
        window().files().open({qt(folder.write("tile.stl", box_stl(DVec3{0}, {30, 30, 2})))});
    }));
    EXPECT_EQ(window().windowTitle(), "tile[*] – Kerma");
}

TEST_F(Meshes, AnIsodoseLevelIsAShareOfTheLockedScale) {
    Scene tank = water_box();
    tank.run.estimator = Estimator::track;
    load(tank);
    DoseSession& dose = session();
    const Volume values = *dose.measurement().dose->without_air;
    const double automatic = dose.legend().scale.top;
    open_tab("Mesh");
    pick("Of", "Dose");
    for (const double top : {0.5 * automatic, 1.3 * automatic}) {
        dose.change_display([top](Display& display) { display.locked_top = top; });
        make_surface();
        const auto voxels =
            std::ranges::count_if(values.values, [top](float value) { return value >= top / 2; });
        const double cm3 = static_cast<double>(voxels) * values.grid.voxel_volume_mm3() / 1000;
        EXPECT_NEAR(in_table(0, 4), cm3, 0.2 * cm3) << top / automatic;
    }
    dose.change_display([=](Display& display) { display.locked_top = 10 * automatic; });
    make_surface();
    EXPECT_TRUE(said(Banner::Topic::error).contains("no voxel reaches"));
}

TEST_F(Meshes, TheOriginalsCrossingsAreToldBeforeTheResults) {
    const auto notes_of = [this](const std::string& stl) {
        window().files().open({qt(folder.write("two.stl", stl))});
        settle();
        return find<QLabel>("mesh notes").text();
    };
    const std::string box = box_stl(DVec3{0}, DVec3{10});
    const QString crossed = notes_of(box + box_stl({5, 4, 3}, {15, 16, 17}));
    EXPECT_TRUE(crossed.contains(QRegularExpression("In the original, \\d+ triangles cross")))
        << crossed.toStdString();
    type("Triangles", "22");
    settle();
    EXPECT_TRUE(find<QLabel>("mesh notes").text().contains(crossed));
    EXPECT_FALSE(notes_of(box + box_stl(DVec3{20}, DVec3{30})).contains("cross"));
}

TEST_F(Meshes, TheCrossingsOfALiverAreThoseThatTheCommandLineCounts) {
    KERMA_NEED_DATA("mesh/VH_F_Liver.glb");
    window().files().open({qt(data_path("mesh/VH_F_Liver.glb"))});
    settle();
    Warnings warnings;
    const std::size_t count = count_crossings(
        to_device(Device{}, read_mesh(data_path("mesh/VH_F_Liver.glb"), warnings).mesh));
    EXPECT_GT(count, 40000);
    EXPECT_TRUE(find<QLabel>("mesh notes")
                    .text()
                    .contains(QString("In the original, %1 triangles cross").arg(count)));
}

TEST_F(Meshes, PartsAreLeftOutTheUnitIsChosenAndABoxIsDraggedToCrop) {
    window().files().open({qt(folder.write(
        "two.obj",
        "o left\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
        "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\no right\nv 2 0 0\nv 3 0 0\nv 2 1 0\nv 2 0 1\n"
        "f 5 7 6\nf 5 6 8\nf 6 7 8\nf 7 5 8\n"))});
    settle();
    open_tab("Edit");
    pick("Unit", "cm");
    settle();
    EXPECT_NEAR(in_table(0, 4), 2.0 / 6, 1e-6); // cm³
    auto& parts = find<QListWidget>("parts");
    click(*parts.viewport(), parts.visualItemRect(parts.item(1)).topLeft() + QPoint(10, 10));
    settle();
    EXPECT_NEAR(in_table(0, 4), 1.0 / 6, 1e-6);

    click(find<QCheckBox>("Crop with a box"));
    click(find<QCheckBox>("fill_holes"));
    settle();
    auto& result = find<MeshView>("Result");
    move(result, {30, 60});
    keys("1");
    keys("R");
    keys("1");
    const Handle top =
        std::ranges::max(result.handles(), {}, [](const Handle& one) { return one.position_mm.z; });
    const QPoint grip = to_point(top.screen).toPoint();
    drag(result, grip, {grip.x(), result.height() / 2});
    settle();
    const double cut_off = 1 - scene().meshes[0].recipe.crop_to_mm.value().z;
    EXPECT_NEAR(cut_off, 0.5, 0.1);
    EXPECT_NEAR(in_table(0, 4), (1 - std::pow(cut_off, 3)) / 6, 1e-6);
    save_screenshot("mesh edit");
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
    EXPECT_EQ(meshes().mesh()->name, "<b>tube");

    make_surface();
    EXPECT_TRUE(said(Banner::Topic::error).contains("no CT"));
    expect_mesh_role("water");
    choose({"Mesh", "Use as Matter or Region…"});
    settle();
    EXPECT_TRUE(said(Banner::Topic::error).contains("2 holes"));
    EXPECT_FALSE(scene().meshes.at(0).is_matter());

    const auto marked = [this] {
        return coloured_pixels(on_screen(find<MeshView>("Result"))).second;
    };
    frame().banner.say(Banner::Topic::error, {});
    const int with_holes = marked();
    choose({"Mesh", "Fill Holes"});
    settle();
    EXPECT_EQ(in_table(0, 8), 0);
    EXPECT_NEAR(in_table(0, 4), 1, 1e-9); // cm³
    EXPECT_LT(marked(), with_holes - 1000);
}

TEST_F(Meshes, IsodoseSurfacesFollowTheSource) {
    load(water_box());
    keys("U");
    settle();
    ASSERT_EQ(session().isodose_surfaces().size(), 2);
    EXPECT_LT(session().isodose_surfaces()[0].triangles->origin.y, -50);
    session().change_display([](Display& display) { display.cloud = false; });
    EXPECT_GT(coloured_pixels(bare_picture(view("3-D"))).second, 100);

    View& axial = view("Axial");
    drag(axial, handle(axial, "Move tube"), {axial.width() - 20, axial.height() / 2});
    settle();
    EXPECT_GT(session().isodose_surfaces()[0].triangles->origin.x, 50);
    keys("U");
    EXPECT_EQ(coloured_pixels(bare_picture(view("3-D"))).second, 0);
}

TEST_F(Meshes, AnIsodoseAndAStructureBecomeSurfaces) {
    open_thorax();
    keys("U");
    settle();
    save_screenshot("isodose surfaces");
    open_tab("Mesh");
    pick("Of", "Dose");
    make_surface();
    EXPECT_EQ(meshes().mesh()->name, "Isodose");
    EXPECT_TRUE(meshes().original()->census.closed());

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
    EXPECT_EQ(meshes().mesh()->name, "Isodose");
}

TEST_F(Meshes, UndoingTheMeshWhileALimitIsHalfTypedDoesNoHarm) {
    window().files().open({qt(folder.write("box.stl", box_stl(DVec3{0}, DVec3{10})))});
    settle();
    auto& keep = find<QLineEdit>("Keep (%)");
    click(keep);
    keys("5");
    frame().document.history().undo();
    settle();
    EXPECT_FALSE(meshes().original());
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
            both << on_screen(find<MeshView>(name));
        }
        return both;
    };
    render::Canvas& canvas = frame().graphics.canvas();
    const QList<QImage> direct = pictures();
    EXPECT_GT(coloured_pixels(direct[0]).second, 5000);
    save_screenshot("mesh interop");
    const auto by_interop = [this] {
        return find<MeshView>("Result").screen_state().by_interop(
            meshes().result()->triangles->positions.data.get());
    };
    if (!by_interop()) {
        ASSERT_FALSE(required) << "OpenGL is on " << canvas.renderer_name();
        GTEST_SKIP() << "OpenGL is not on the CUDA device";
    }
    canvas.store().allow_interop(false);
    EXPECT_TRUE(pictures() == direct);
    EXPECT_FALSE(by_interop());
}

} // namespace
} // namespace kerma::gui::test
