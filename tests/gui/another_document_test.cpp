// Nothing of one patient is seen, or can be exported, once another document is open.
#include "tests/gui/window_test.h"

#include "compute/io/volume/volume_file.h"
#include "compute/study/open_scene.h"
#include "gui/detect/detect_workspace.h"
#include "gui/widgets/chart.h"
#include "gui/widgets/result_table.h"
#include "tests/support/box_stl.h"

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSemaphore>

namespace kerma::gui::test {
namespace {

struct AnotherDocument : WindowTest {
    /// Her name is on all that has a name.
    Scene zoes_scene() {
        const Grid grid = Grid::centered(IVec3{20}, DVec3{10}, DVec3{0});
        Volume ct{grid, std::vector<float>(grid.voxel_count(), 40), "HU"};
        Volume labels{grid, std::vector<float>(grid.voxel_count())};
        for (const IVec3 voxel : {IVec3{10, 2, 10}, {10, 3, 10}, {10, 10, 10}}) {
            ct.values[grid.offset(voxel)] = 1200;
            labels.values[grid.offset(voxel)] = 1;
        }
        write_volume(ct, folder / "ct.nrrd");
        write_volume(labels, folder / "labels.nrrd");
        Scene zoe = water_box();
        zoe.objects.clear();
        zoe.phantom.ct = folder / "ct.nrrd";
        zoe.structures = {folder / "labels.nrrd",
                          folder.write("labels.csv", "label,name\n1,Zoe\n")};
        zoe.regions.push_back({{"Zoe"}, {.size_mm = {30, 30, 90}}, 3});
        zoe.detectors.push_back({{"Zoe"}, "", {0, 130, 0}, {32, 32}, 2});
        return zoe;
    }

    void open_without_its_ct() {
        window().files().open(
            {qt(kerma::test::source_path("tests/faults/runs/save/missing-ct.toml"))});
        settle();
        ASSERT_TRUE(said(Banner::Topic::run_error).contains("moved"));
    }

    void answer(QMessageBox::StandardButton button, const QString& about) {
        expect_dialog([=, this](QDialog& dialog) {
            auto& box = dynamic_cast<QMessageBox&>(dialog);
            EXPECT_TRUE(box.text().contains(about)) << box.text().toStdString();
            click(*box.button(button));
        });
    }

    /// In any widget, seen or not.
    void expect_no_figures() {
        for (QWidget* widget : window().findChildren<QWidget*>()) {
            const std::string name = widget->objectName().toStdString();
            if (const auto* tree = qobject_cast<QTreeWidget*>(widget)) {
                EXPECT_TRUE(tree->findItems("Zoe", Qt::MatchRecursive).isEmpty()) << name;
                EXPECT_TRUE(name == "scene" || name == "layers" || tree->topLevelItemCount() == 0)
                    << name;
            } else if (const auto* chart = dynamic_cast<ChartView*>(widget)) {
                EXPECT_TRUE(name == "physics" || chart->chart().series.empty()) << name;
            } else if (const auto* box = qobject_cast<QComboBox*>(widget)) {
                EXPECT_LT(box->findText("Zoe", Qt::MatchContains), 0) << name;
            } else if (const auto* label = qobject_cast<QLabel*>(widget)) {
                EXPECT_FALSE(label->text().contains("Zoe")) << name;
                EXPECT_FALSE(name == "probe" && label->text().contains("·")) << name;
            }
        }
    }

    /// Above the messages, and away from the marks in their corners.
    void expect_blank_views() {
        for (QWidget* widget : window().workspace().findChildren<QWidget*>()) {
            auto* shown = dynamic_cast<Viewport*>(widget);
            if (shown != nullptr && shown->isVisible()) {
                const QImage seen =
                    bare_picture(*shown).copy(0, 0, shown->width(), shown->height() * 2 / 3);
                QImage blank = seen;
                blank.fill(shown->ground());
                EXPECT_TRUE(seen == blank) << shown->objectName().toStdString();
            }
        }
    }

    /// An export that has something to save opens a dialog, which fails the test.
    void expect_no_exports() {
        static const QStringList of_new_scene{"&Picture…", "&Copy View",
                                              "&Snapshot to Pictures Folder",
                                              "Turntable or Sweep &Film…", "&Lists and Sinograms…"};
        for (QAction* action : window().workspace().menus().last()->actions()) {
            if (action->isEnabled() && !of_new_scene.contains(action->text())) {
                action->trigger();
                settle();
            }
        }
    }

    void expect_nothing_left() {
        expect_no_figures();
        for (Workspace* page : window().workspaces()) {
            SCOPED_TRACE(page->objectName().toStdString());
            window().switch_to(page->objectName());
            settle();
            expect_blank_views();
            expect_no_exports();
            EXPECT_EQ(page->subject(), "");
        }
        expect_no_figures();
    }
};

TEST_F(AnotherDocument, ThatFailsToLoadShowsAndExportsNothingOfTheLastPatient) {
    load(zoes_scene());
    keys("Ctrl+P");
    keys("U");
    open_tab("Profile");
    click(find<QWidget>("Depth"));
    for (const char* tab : {"Materials and regions", "Detector", "Organs", "Detect"}) {
        open_tab(tab);
        settle();
    }
    auto& found = static_cast<DetectWorkspace&>(window().workspace()).session();
    found.cut_template(0, {{8, 8}, {12, 12}});
    settle();
    ASSERT_FALSE(found.matches(0).empty());
    open_tab("Mesh");
    click(find<QPushButton>("Make Surface"));
    settle();

    answer(QMessageBox::Discard, "Save the changes");
    open_without_its_ct();
    EXPECT_EQ(session().reference(), nullptr);
    EXPECT_EQ(session().legend().scale.top, 0);
    EXPECT_TRUE(found.sheets().empty());
    expect_nothing_left();
}

TEST_F(AnotherDocument, TakesAwayPetAndNeutronResultsAndTheFilesThatWereOpened) {
    for (const char* name : {"example:pet-nema", "example:bare-sphere"}) {
        SCOPED_TRACE(name);
        Scene brief = open_scene(name);
        brief.run.histories = 2e4;
        load(brief);
        ASSERT_FALSE(frame().runner.latest().result.empty());
        QImage picture(40, 30, QImage::Format_Grayscale8);
        picture.fill(90);
        ASSERT_TRUE(picture.save(qt(folder / "Zoe.png")));
        folder.write("Zoe.stl", kerma::test::box_stl(DVec3{0}, DVec3{10}));
        for (const char* file : {"Zoe.png", "Zoe.stl"}) {
            window().files().open({qt(folder / file)});
            settle();
        }
        brief.phantom.ct = folder / "gone.nrrd";
        load(brief);
        ASSERT_NE(said(Banner::Topic::run_error), "");
        expect_nothing_left();
    }
}

TEST_F(AnotherDocument, ThatIsStillLoadingGetsNoLateResultOfTheLast) {
    Scene endless = zoes_scene();
    endless.run.histories = 1e12;
    frame().document.reset(endless, "Zoe");
    wait_for_dose();
    const auto gate = std::make_shared<QSemaphore>();
    frame().save(folder / "kept.txt", [gate] {
        gate->acquire();
        throw InputError("the disk is full");
    });
    session().pin();

    frame().document.reset(water_box(), "Next");
    EXPECT_EQ(session().layers().ct.values, nullptr);
    EXPECT_EQ(session().layers().wash.voxels.values, nullptr);
    expect_no_figures();
    const QObject watcher;
    QObject::connect(&frame().runner, &Runner::updated, &watcher, [this] {
        const auto& loaded = frame().runner.latest().loaded;
        EXPECT_TRUE(!loaded || !loaded->phantom);
    });
    gate->release();
    settle();
    EXPECT_EQ(session().reference(), nullptr);
    EXPECT_TRUE(said(Banner::Topic::error).contains("full")) << "a save's failure must be told";
}

TEST_F(AnotherDocument, ThatOpensBehindADialogStopsTheExport) {
    for (const char* entry : {"Dose…", "Radiograph…"}) {
        load(zoes_scene());
        expect_dialog([this](QDialog& dialog) {
            frame().document.reset(water_box(), "Next");
            type("fileNameEdit", qt(folder / "late.nrrd"), &dialog);
        });
        choose({"Export", entry});
        settle();
        EXPECT_FALSE(exists(folder / "late.nrrd")) << entry;
        EXPECT_TRUE(said(Banner::Topic::error).startsWith("Not exported")) << entry;
    }
}

TEST_F(AnotherDocument, AsksBeforeAPinIsDropped) {
    load(water_box());
    keys("Ctrl+P");
    settle();
    type("energy_kev", "70");
    settle();
    frame().document.mark_expendable();
    answer(QMessageBox::Cancel, "Save the changes");
    keys("Ctrl+N");
    answer(QMessageBox::Cancel, "Save the changes");
    window().close();
    settle();
    EXPECT_TRUE(window().isVisible());
    EXPECT_NE(session().reference(), nullptr);

    expect_file_dialog(folder / "pinned.toml");
    keys("Ctrl+S");
    settle();
    keys("Ctrl+N");
    EXPECT_EQ(scene(), Scene{});
}

TEST_F(AnotherDocument, AsksAboutASurfaceUntilItIsSaved) {
    load(zoes_scene());
    open_tab("Mesh");
    click(find<QPushButton>("Make Surface"));
    settle();
    answer(QMessageBox::Cancel, "Save the changes");
    window().files().open({"lesson:attenuation"});
    settle();
    EXPECT_EQ(window().workspace().subject(), "Bone");

    expect_file_dialog(folder / "bone.toml");
    keys("Ctrl+S");
    settle();
    keys("Ctrl+N");
    EXPECT_EQ(scene(), Scene{});
}

} // namespace
} // namespace kerma::gui::test
