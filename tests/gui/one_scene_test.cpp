// Dose, a mesh and markers in one scene, and a document that keeps them.
#include "tests/gui/window_test.h"

#include "compute/anatomy/builtin_phantom.h"
#include "compute/io/scene/scene_file.h"
#include "compute/io/volume/volume_file.h"
#include "compute/study/open_scene.h"
#include "gui/detect/detect_workspace.h"

#include <QCheckBox>
#include <QMessageBox>
#include <QPushButton>
#include <QSlider>

namespace kerma::gui::test {
namespace {

namespace fs = std::filesystem;
using kerma::test::file_text;

struct OneScene : WindowTest {
    static constexpr std::array<DVec3, 3> seeds_mm{{{-24, -14, 46}, {26, 18, 20}, {6, 34, 62}}};

    /// The head, with metal balls in its brain.
    void write_ct() {
        Volume ct = *builtin_phantom("head").image;
        for (std::size_t i = 0; i < ct.values.size(); ++i) {
            for (const DVec3& seed : seeds_mm) {
                const double inside_mm =
                    3.5 - glm::distance(ct.grid.to_patient(ct.grid.voxel(i)), seed);
                ct.values[i] += static_cast<float>(9000 * std::clamp(inside_mm, 0.0, 1.0));
            }
        }
        write_volume(ct, folder / "head.nrrd");
    }

    void add_panel(const QString& beam) {
        select_row(beam);
        type("field_mm 0", "220");
        type("field_mm 1", "220");
        choose({"Scene", "Add", "Detector"});
        pick("source", beam);
        const Source& source =
            *std::ranges::find(scene().sources, beam.toStdString(), &Source::name);
        const DVec3 behind =
            source.target_mm + 150.0 * glm::normalize(source.target_mm - source.position_mm);
        for (int axis = 0; axis < 3; ++axis) {
            type(QString("center_mm %1").arg(axis), QString::number(behind[axis]));
        }
        type("pixels 0", "320");
        type("pixels 1", "320");
        type("pixel_mm", "0.8");
    }

    QImage views_on_screen() {
        move(window(), {5, 5});
        return on_screen(*window().workspace().centralWidget());
    }

    /// Of the 3-D view: whether hiding a layer changes it.
    bool is_seen(const QString& layer) {
        const QImage with = on_screen(view("3-D"));
        click_eye(layer);
        const QImage without = on_screen(view("3-D"));
        click_eye(layer);
        settle();
        return with != without;
    }

    static void expect_same(const QImage& again, const QImage& saved) {
        EXPECT_TRUE(again == saved);
        if (const QString shots = qEnvironmentVariable("SHOT_DIR");
            again != saved && !shots.isEmpty()) {
            saved.save(shots + "/saved.png");
            again.save(shots + "/again.png");
        }
    }

    void save_as(const fs::path& file) {
        expect_file_dialog(file);
        keys("Ctrl+Shift+S");
        settle();
    }

    void open_again(const fs::path& file) {
        reopen();
        expect_file_dialog(file);
        keys("Ctrl+O");
        settle();
    }
};

TEST_F(OneScene, FromACtToAFigureThatOpensAgainTheSame) {
    write_ct();
    expect_file_dialog(folder / "head.nrrd");
    keys("Ctrl+O");
    wait_for_dose();
    select_row("Run");
    type("histories", "2e5");
    choose({"Scene", "Add", "120 kVp Beam"});
    const DVec3 beside = scene().sources.at(1).target_mm + DVec3{500, 0, 0};
    for (int axis = 0; axis < 3; ++axis) {
        type(QString("position_mm %1").arg(axis), QString::number(beside[axis]));
    }
    add_panel("tube");
    add_panel(qt(scene().sources[1].name));
    settle();
    ASSERT_EQ(said(Banner::Topic::run_error), "");

    open_tab("Mesh");
    click(find<QCheckBox>("Keep the largest piece"));
    click(find<QPushButton>("Make Surface"));
    settle();
    const std::size_t whole = frame().meshes.newest("Bone")->count();
    auto& slider = find<QSlider>("detail");
    drag(slider, {slider.width() - 6, slider.height() / 2}, slider.rect().center());
    settle();
    const auto skull = frame().meshes.newest("Bone");
    EXPECT_LT(skull->count(), whole / 10);

    open_tab("Detect");
    settle();
    auto& found = static_cast<DetectWorkspace&>(window().workspace()).session();
    const Grid& panel = found.sheets().at(0).panel.value();
    const DVec3 tube = scene().sources[0].position_mm;
    const DVec3 shadow = panel.to_index(
        glm::mix(tube, seeds_mm[0], (panel.center_mm().y - tube.y) / (seeds_mm[0].y - tube.y)));
    auto& image = find<ImageView>("image 1");
    const auto at = [&](double aside) {
        return image.placement().map(QPointF(shadow.x + aside, 319 - shadow.y + aside)).toPoint();
    };
    drag(image, at(-10), at(10));
    type("Count", "3");
    settle();
    const std::vector<Marker> markers = frame().markers.all();
    ASSERT_EQ(markers.size(), 3U);
    for (const Marker& marker : markers) {
        EXPECT_TRUE(std::ranges::any_of(seeds_mm, [&marker](const DVec3& seed) {
            return glm::distance(seed, marker.position_mm) < 1; // of voxels of 1 mm and more
        }));
    }
    save_screenshot("one scene detect");

    open_tab("Dose");
    open_tab("Layers");
    pick("Anatomy", "None");
    select_layer("Bone");
    auto& opacity = find<QSlider>("Layer opacity");
    drag(opacity, {opacity.width() - 6, opacity.height() / 2},
         {opacity.width() / 4, opacity.height() / 2});
    click(find<QCheckBox>("Colour by wash"));
    drag(view("3-D"), {30, 200}, {50, 190});
    settle();
    const QImage before = on_screen(view("3-D"));
    const auto first_dose = session().quantity();

    View& axial = view("Axial");
    const QPoint grip = handle(axial, "Move tube");
    drag(axial, grip, grip + QPoint(-25, 0));
    settle();
    EXPECT_NE(session().quantity(), first_dose);
    EXPECT_NE(on_screen(view("3-D")), before);
    EXPECT_EQ(frame().meshes.newest("Bone"), skull);
    ASSERT_EQ(frame().markers.all().size(), 3U); // found again, in the new radiographs
    for (const Marker& marker : frame().markers.all()) {
        EXPECT_TRUE(std::ranges::any_of(markers, [&marker](const Marker& first) {
            return glm::distance(first.position_mm, marker.position_mm) < 1;
        }));
    }
    for (const char* layer : {"Dose cloud", "Bone", "Markers"}) {
        EXPECT_TRUE(is_seen(layer)) << layer;
    }

    save_as(folder / "study.toml");
    select_layer("Bone");
    session().select({"source"}); // as it is when a scene opens
    const QImage saved = views_on_screen();
    save_screenshot("one scene");
    EXPECT_FALSE(frame().document.modified());
    EXPECT_LT(std::ranges::count(file_text(folder / "study.toml"), '\n'), 120);

    open_again(folder / "study.toml");
    EXPECT_TRUE(session().live().is_kept);
    EXPECT_EQ(said(Banner::Topic::error) + said(Banner::Topic::warning), "");
    session().set_dragging(false); // or a newcomer is invited to drag
    const QImage again = views_on_screen();
    const QRect above_probe(0, 0, saved.width(), saved.height() - 30);
    expect_same(again.copy(above_probe), saved.copy(above_probe));
}

TEST_F(OneScene, APinAProfileAndAnIsodoseMeshComeBackAfterTheFolderMoves) {
    fs::create_directory(folder / "here");
    load(water_box());
    keys("Ctrl+P");
    settle();
    EXPECT_TRUE(frame().document.modified());
    const std::vector<float> pinned = session().reference()->whole->values;
    type("energy_kev", "90");
    keys("P");
    drag(view("Axial"), {60, 60}, {200, 150});
    open_tab("Compare");
    pick("Show", "Difference");
    open_tab("Mesh");
    pick("Of", "Dose");
    settle();
    click(find<QPushButton>("Make Surface"));
    settle();
    const std::size_t triangles = frame().meshes.newest("Isodose")->count();
    open_tab("Dose");
    save_as(folder / "here/tank.toml");
    const Display saved = session().display();
    const QImage slice = bare_picture(view("Coronal"));

    fs::rename(folder / "here", folder / "there");
    open_again(folder / "there/tank.toml");
    ASSERT_EQ(said(Banner::Topic::error), "");
    EXPECT_TRUE(session().live().is_kept);
    EXPECT_EQ(session().reference()->whole->values, pinned);
    EXPECT_EQ(session().display().profile_line, saved.profile_line);
    EXPECT_EQ(session().display().locked_top, saved.locked_top);
    EXPECT_EQ(session().legend().title, "Dose − reference");
    EXPECT_EQ(frame().meshes.newest("Isodose")->count(), triangles);
    expect_same(bare_picture(view("Coronal")), slice);

    choose({"Compare", "Forget"});
    EXPECT_TRUE(frame().document.modified());
    keys("Ctrl+S");
    settle();
    EXPECT_FALSE(exists(folder / "there/tank.kerma/pinned.bin"));
    EXPECT_TRUE(exists(folder / "there/tank.kerma/result.bin"));
}

TEST_F(OneScene, EachStudysResultIsKeptUnlessTheSceneHasChangedOrItIsDamaged) {
    for (const char* name : {"example:pet-nema", "example:bare-sphere", "example:water-tank"}) {
        SCOPED_TRACE(name);
        Scene brief = open_scene(name);
        brief.run.histories = 2e4;
        load(brief);
        const std::vector<float> computed = home_session(frame()).quantity()->mean.to_host();
        fs::remove(folder / "brief.toml");
        save_as(folder / "brief.toml");
        open_again(folder / "brief.toml");
        EXPECT_TRUE(frame().runner.latest().is_kept);
        EXPECT_EQ(home_session(frame()).quantity()->mean.to_host(), computed);
    }
    const std::string result = file_text(folder / "brief.kerma/result.bin");
    folder.write("brief.kerma/result.bin", result.substr(0, result.size() / 2));
    open_again(folder / "brief.toml");
    EXPECT_FALSE(frame().runner.latest().is_kept);
    EXPECT_TRUE(said(Banner::Topic::warning).contains("computed again"));

    folder.write("brief.kerma/result.bin", result);
    Scene changed = read_scene(folder / "brief.toml");
    changed.run.seed = 7;
    write_scene(changed, folder / "brief.toml");
    open_again(folder / "brief.toml");
    EXPECT_FALSE(frame().runner.latest().is_kept);
    EXPECT_FALSE(frame().runner.latest().result.empty());
}

TEST_F(OneScene, AResultIsKeptWhenStructuresWereEditedAfterItsRun) {
    Scene head = open_scene("example:head");
    head.run.histories = 2e4;
    head.structures.edits = {
        {.name = "spot"},
        {.name = "spot", .kind = EditKind::paint, .points_mm = {{0, 0, 0}}, .radius_mm = 5}};
    load(head);
    const std::vector<float> computed = session().quantity()->mean.to_host();
    head.structures.edits.back().radius_mm = 10;
    frame().document.edit("Paint", head);
    settle();
    const fs::path file = folder / "head.toml";
    for (int time = 0; time < 2; ++time) { // a kept result is saved again too
        fs::remove(file);
        save_as(file);
        open_again(file);
        EXPECT_TRUE(session().live().is_kept);
        EXPECT_EQ(session().quantity()->mean.to_host(), computed);
        const StructureSet& shown = *session().live().loaded->structures;
        EXPECT_NEAR(shown.structures.at(shown.find("spot").value()).volume_cm3, 4.19, 0.2);
    }

    head.structures.overrides = {{.name = "spot", .material = "Pb"}}; // now its size matters
    load(head);
    save_as(folder / "lead.toml");
    head.structures.edits.back().radius_mm = 5;
    write_scene(head, folder / "lead.toml");
    open_again(folder / "lead.toml");
    EXPECT_FALSE(session().live().is_kept);
}

TEST_F(OneScene, APanelThatOpensByItselfStaysClosedOnceTheUserHasClosedIt) {
    Scene tank = water_box();
    Region& chamber = tank.regions.emplace_back();
    chamber.name = "chamber";
    chamber.shape.size_mm = DVec3{20};
    load(tank);
    ASSERT_TRUE(window().workspace().panels().contains("Materials and regions"));
    keys("F10");
    settle();
    const fs::path file = folder / "tank.toml";
    for (int time = 0; time < 2; ++time) { // the choice outlasts a save that does not repeat it
        fs::remove(file);
        save_as(file);
        open_again(file);
        EXPECT_EQ(window().workspace().panels().join(", "), "Scene") << time;
    }
}

TEST_F(OneScene, AMarkerBecomesAnObjectAndATarget) {
    Scene marked = water_box();
    marked.kept.markers = {{"M1", {0, -130, 20}}};
    load(marked);
    open_tab("Dose");
    View& volume = view("3-D");
    on_screen(volume);
    click(volume, to_point(volume.projection().to_screen({0, -130, 20})).toPoint());
    ASSERT_NE(frame().markers.selected(), nullptr);
    open_tab("Detect");
    choose({"Detect", "Make an Object of the Marker"});
    choose({"Detect", "Aim at the Marker", "tube"});
    EXPECT_EQ(scene().objects.at(1).shape.center_mm, (DVec3{0, -130, 20}));
    EXPECT_EQ(scene().sources[0].target_mm, (DVec3{0, -130, 20}));
}

} // namespace

} // namespace kerma::gui::test
