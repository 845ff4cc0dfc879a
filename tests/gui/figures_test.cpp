// Pictures, films and scenes for a paper.
#include "tests/gui/window_test.h"

#include "compute/io/mesh/mesh_file.h"
#include "gui/scene/export/picture.h"
#include "gui/widgets/inputs.h"

#include <QPushButton>
#include <QSpinBox>

namespace kerma::gui::test {
namespace {

struct PaperFigures : WindowTest {
    void save_with(const std::function<void(QDialog&)>& set_up, const std::filesystem::path& file) {
        expect_dialog([this, set_up](QDialog& dialog) {
            set_up(dialog);
            click(find<QPushButton>("Save…", &dialog));
        });
        expect_file_dialog(file);
    }

    void set(const char* name, const QString& value, QDialog& dialog) {
        find<QSpinBox>(name, &dialog).setValue(value.toInt());
    }
};

TEST_F(PaperFigures, APictureHasItsSizeInMillimetresALightGroundAndNoHandles) {
    load(water_box());
    save_with(
        [this](QDialog& dialog) {
            pick("Subject", "All views", &dialog);
            pick("Ground", "Light, for print", &dialog);
            set("Width", "127", dialog);
            set("Resolution", "200", dialog);
        },
        folder / "figure.png");
    keys("Ctrl+E");
    wait_until([this] { return frame().jobs.foremost() != nullptr; }, "the drawing");
    frame().document.reset({}, "Another"); // the window is alive, and the picture is still made
    settle();
    const QImage figure(qt(folder / "figure.png"));
    EXPECT_EQ(figure.width(), 1000);
    EXPECT_EQ(figure.dotsPerMeterX(), 7874);
    EXPECT_EQ(figure.pixelColor(2, 100), Qt::white);
    EXPECT_EQ(figure.pixelColor(998, 2), Qt::white);
    EXPECT_GT(coloured_pixels(figure).second, 3000);

    // Only a handle is filled with the source's own yellow.
    load(water_box());
    const auto has_handle = [](const QImage& image) {
        return image.createMaskFromColor(item_colour("source").rgb()) !=
               image.createMaskFromColor(0xFF123456);
    };
    EXPECT_TRUE(has_handle(on_screen(view("Axial"))));
    EXPECT_FALSE(has_handle(make_picture(frame(), {&view("Axial")}, {{480, 400}})->take()));
}

TEST_F(PaperFigures, ATurntableIsAFilmAndLeavesTheViewAlone) {
    load(water_box());
    const render::Camera before = view("3-D").camera();
    for (const char* name : {"turn.ogv", "turn.png"}) {
        save_with(
            [this](QDialog& dialog) {
                set("Width", "243", dialog);
                set("Height", "201", dialog);
                set("Frames", "3", dialog);
            },
            folder / name);
        choose({"Export", "Turntable or Sweep Film…"});
        settle();
        EXPECT_EQ(said(Banner::Topic::error), "");
    }
    EXPECT_EQ(view("3-D").camera(), before);
    const std::string film = kerma::test::file_text(folder / "turn.ogv");
    EXPECT_TRUE(film.starts_with("OggS"));
    EXPECT_NE(film.find("theora"), std::string::npos);
    EXPECT_GT(film.size(), 5000U);
    EXPECT_NE(QImage(qt(folder / "turn-0001.png")), QImage(qt(folder / "turn-0003.png")));
}

TEST_F(PaperFigures, TheSceneIsOneGltfWithAPartForEachLayer) {
    Scene head = water_box();
    head.phantom.builtin = "head";
    head.objects[0] = {{"bead"}, "gold", {.kind = ShapeKind::sphere, .center_mm = {0, 150, 0}}};
    head.kept.markers = {{"M1", {10, 0, 40}}};
    load(head);
    keys("U");
    settle();
    expect_file_dialog(folder / "scene.glb");
    choose({"Export", "3-D Scene…"});
    settle();
    Warnings warnings;
    const Mesh mesh = read_mesh(folder / "scene.glb", warnings).mesh;
    for (const char* name :
         {"anatomy", "skin", "isodoses", "markers", "object.bead", "source.tube"}) {
        EXPECT_TRUE(std::ranges::any_of(mesh.parts, [name](const MeshPart& part) {
            return part.name.starts_with(name);
        })) << name;
    }
    EXPECT_NEAR(mesh.bounds().high.y, 170, 0.5); // the bead's back
}

TEST_F(PaperFigures, LevelsAreTypedAsDosesAndAThresholdClearsTheWash) {
    Scene tank = water_box();
    tank.sources[0].air_kerma_mgy = 10;
    load(tank);
    open_tab("Display");
    keys("I");
    type("100 % is", "20 mGy");
    type("Lines at", "500 µGy, 2, 5 mGy");
    EXPECT_EQ(session().legend().lines, (std::vector{0.025F, 0.1F, 0.25F}));
    EXPECT_EQ(find<QLineEdit>("Lines at").text(), "0.5, 2, 5 mGy");
    type("Lines at", "10, 50");
    EXPECT_EQ(session().legend().lines, (std::vector{0.1F, 0.5F}));
    keys("I");
    const int all = coloured_pixels(bare_picture(view("Axial"))).second;
    type("Hide below (%)", "30");
    const int hottest = coloured_pixels(bare_picture(view("Axial"))).second;
    EXPECT_TRUE(hottest > 50 && hottest < all / 2) << hottest << " of " << all;
    EXPECT_EQ(parse_amounts("3 fGy/history", "Gy/history"), std::vector{3e-15});
    EXPECT_THROW(parse_amounts("3 mSv", "Gy"), InputError);
}

TEST_F(PaperFigures, NoDifferenceLeavesTheAnatomyAsItIs) {
    load(water_box());
    keys("D");
    const QImage anatomy = bare_picture(view("Axial"));
    keys("D");
    keys("Ctrl+P");
    settle();
    open_tab("Compare");
    pick("Show", "Difference");
    settle();
    EXPECT_TRUE(bare_picture(view("Axial")) == anatomy);
}

} // namespace

} // namespace kerma::gui::test
