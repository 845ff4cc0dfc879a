// Making and opening a treatment plan, by mouse and dialogs.
#include "tests/gui/window_test.h"

#include "compute/analysis/dvh.h"
#include "compute/io/scene/scene_file.h"
#include "compute/io/volume/volume_file.h"
#include "compute/scene/aperture.h"
#include "compute/study/open_scene.h"
#include "gui/dose/plan/beams_eye_view.h"
#include "gui/widgets/chart.h"
#include "gui/widgets/result_table.h"

#include <QAbstractButton>
#include <QLabel>
#include <QListWidget>
#include <QSlider>
#include <QTableWidget>
#include <QTest>

namespace kerma::gui::test {
namespace {

struct Planning : testing::Test, TestWindow {
    Planning() : TestWindow({1280, 720}) {}

    void press_button(const char* name) {
        click(find<QAbstractButton>(name));
        settle();
    }

    void type_into_table(int row, int column, const QString& text) {
        auto& table = find<QTableWidget>("beams");
        const QPoint cell = table.visualItemRect(table.item(row, column)).center();
        click(*table.viewport(), cell);
        QTest::keyClick(&table, Qt::Key_F2);
        QTest::keyClicks(table.focusWidget(), text);
        QTest::keyClick(table.focusWidget(), Qt::Key_Return);
        settle();
    }

    TemporaryFolder folder;
};

TEST_F(Planning, FourBeamsAreFittedPrescribedAndExported) {
    write_volume({Grid::centered(IVec3{24}, DVec3{6}, DVec3{0}), std::vector<float>(13824), "HU"},
                 folder / "ct.nrrd");
    load(parse_scene(R"(run.histories = 4e6
        grid.voxel_mm = 12
        phantom.ct = "ct.nrrd"
        structures.edit = [{ name = "PTV", step = "paint", points_mm = [[15, -9, 3]], radius_mm = 16 }])",
                     "scene", folder.path()));
    settle();
    keys("F6");
    for (int beam = 0; beam < 4; ++beam) {
        click(find<QAbstractButton>("Add Beam"));
    }
    click(find<QAbstractButton>("Aim"));
    type("Margin (mm)", "8");
    press_button("Fit Leaves");
    ASSERT_EQ(scene().sources.size(), 4U);
    for (std::size_t i = 0; const double degrees : {0, 180, 90, 270}) {
        const Source& beam = scene().sources[i++];
        EXPECT_EQ(beam.linac.gantry_deg, degrees);
        EXPECT_LT(glm::distance(beam.target_mm, DVec3{15, -9, 3}), 2);
        EXPECT_NEAR(std::sqrt(mean_aperture_mm2(beam) / std::numbers::pi), 16 + 8 + 2,
                    2); // leaves stop outside it
    }

    const auto fewest_histories =
        std::make_shared<std::uint64_t>(session().live().status.histories);
    QObject::connect(&session(), &Session::changed, [this, fewest_histories] {
        *fewest_histories = std::min(*fewest_histories, session().live().status.histories);
    });
    type_into_table(0, 3, "40");
    EXPECT_NEAR(scene().sources[0].mu.value_or(0), 160, 0.01);
    type("Prescribed Gy", "50");
    type("Prescribed fractions", "25");
    pick("Prescribed figure", "as its D95");
    press_button("Prescribe");
    EXPECT_EQ(said(Banner::Topic::error), "");
    EXPECT_EQ(*fewest_histories, 4'000'000U); // no new transport
    EXPECT_EQ(scene().sources[3].fractions, 25);
    open_tab("Organs");
    settle();
    const auto& organs = find<ResultTable>("organs");
    int column = 0;
    while (column < organs.columnCount() && !organs.headerItem()->text(column).startsWith("D95")) {
        ++column;
    }
    EXPECT_NEAR(organs.topLevelItem(0)->text(column).section(' ', 0, 0).toDouble(), 50, 0.5);

    expect_file_dialog(folder / "rtdose.dcm");
    choose({"Export", "Dose…"});
    settle();
    Warnings warnings;
    const Volume dose = read_volume(folder / "rtdose.dcm", warnings);
    const StructureSet& set = *session().live().loaded->structures;
    EXPECT_EQ(dose.unit, "Gy");
    EXPECT_NEAR(make_dvhs(set, std::array{cut_into_cells(set.structures[0], dose.grid)}, dose.grid,
                          dose.values)[0]
                    .dose_to_percent(95),
                50, 0.5);
}

TEST_F(Planning, OrgansMeansAreSeenBesideTheBeamsOnASmallScreen) {
    Scene plan = open_scene("example:four-field-box");
    plan.run.histories = 1e5;
    load(plan);
    keys("F10");
    settle();
    ASSERT_EQ(window().workspace().panels().join(", "), "Scene, Organs, Beams");
    const auto& organs = find<ResultTable>("organs");
    const int mean = 3;
    ASSERT_TRUE(organs.headerItem()->text(mean).startsWith("Mean"));
    EXPECT_LE(organs.columnViewportPosition(mean) + organs.columnWidth(mean),
              organs.viewport()->width());
}

TEST_F(Planning, LeavesJawsAndTheGantryAreDragged) {
    window().files().open({"example:lung-arc"});
    wait_for_dose();
    auto& eye = find<BeamsEyeView>("beam's-eye view");
    const auto pull = [&](const glm::dvec2& from, const glm::dvec2& to) {
        drag(eye, eye.place_of(from).toPoint(), eye.place_of(to).toPoint());
    };
    pull({21, 2.5}, {5, 2.5});
    EXPECT_NEAR(scene().sources[0].linac.leaves[0].positions_mm[0][15], 5, 1);
    pull({0, -21}, {0, -10});
    EXPECT_NEAR(scene().sources[0].field_mm[1], 31, 1);
    keys("Ctrl+Z");
    keys("Ctrl+Z");
    EXPECT_EQ(scene(), frame().document.first_scene());

    View& axial = view("Axial");
    const QPoint isocentre =
        to_point(axial.projection().to_screen(scene().sources[0].target_mm)).toPoint();
    drag(axial, handle(axial, "Turn the gantry of arc"), isocentre + QPoint(50, 0));
    EXPECT_NEAR(scene().sources[0].linac.gantry_deg, 90, 3);
    click(find<QAbstractButton>("Play"));
    wait_until([this] { return session().display().delivered > 0.01; }, "the arc to play");
    click(find<QAbstractButton>("Play"));
    click(find<QAbstractButton>("Room"));
    QTest::mouseDClick(&view("3-D"), Qt::LeftButton, {}, {60, 60});
    keys("F10");
    wait_until([&] { return eye.settled() && session().live().status.histories > 300'000; },
               "the radiograph");
    save_screenshot("linac");
}

TEST_F(Planning, APlanWithItsDoseShowsGammaAndTheScale) {
    KERMA_NEED_DATA("radiotherapy/brain_vmat");
    QStringList files;
    for (const char* name : {"rtdose.dcm", "rtplan.dcm", "standin_ct.nrrd", "rtstruct.dcm"}) {
        files << qt(data_path("radiotherapy/brain_vmat") / name);
    }
    window().files().open(files);
    wait_until([this] { return session().live().status.histories > 300'000; }, "a rough dose");
    keys("Shift+F5");
    settle();
    EXPECT_FALSE(session().measurement().reference_dvhs.empty());
    EXPECT_EQ(scene().sources.size(), 8U);
    EXPECT_TRUE(find<QLabel>("pass rate").text().startsWith("Pass rate"));
    EXPECT_TRUE(find<QLabel>("best scale").text().contains("fits the reference best"));
    EXPECT_NEAR(session().measurement().scale.value_or(0), 1, 0.15);
}

TEST_F(Planning, AMachineIsCommissionedInItsDialog) {
    KERMA_NEED_DATA("radiotherapy/beams/varian_6mev.csv");
    Scene tank = water_box();
    tank.sources = {{{"beam"}, SourceType::linac}};
    load(tank);
    click(find<QAbstractButton>("Commission…"));
    expect_file_dialog(data_path("radiotherapy/beams/varian_6mev.csv"));
    press_button("Choose Scans and Fit…");
    EXPECT_EQ(find<QListWidget>("fitted scans").count(), 3);
    EXPECT_EQ(find<ChartView>("fit chart").chart().series.size(), 2U);
    expect_file_dialog(folder / "mine.toml");
    press_button("Save, and Use for the Beams…");
    EXPECT_EQ(scene().sources[0].linac.machine, folder / "mine.toml");
    EXPECT_TRUE(session().live().loaded->spectra[0].has_charged());
}

} // namespace
} // namespace kerma::gui::test
