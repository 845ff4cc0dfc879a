// The classroom's controls, and writing a lesson.
#include "tests/gui/lessons.h"

#include "compute/study/open_scene.h"
#include "gui/widgets/theme.h"
#include "tests/support/figures.h"

#include <QAbstractButton>
#include <QLabel>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSlider>
#include <QTextBrowser>

namespace kerma::gui::test {
namespace {

using kerma::test::agree;

TEST_F(Lessons, ALockedScaleHoldsWhateverWasOpenBefore) {
    for (const bool in_gray : {true, false}) {
        Scene before = water_box();
        before.sources[0].air_kerma_mgy = in_gray ? std::optional{1.0} : std::nullopt;
        load(before);
        session().change_display([](Display& display) { display.locked_top = 1; });
        start("attenuation");
        EXPECT_EQ(session().legend().scale.top, 6e-14) << in_gray;
    }
}

TEST_F(Lessons, TheMeshOnTheScreenIsThatOfThePresentStep) {
    start("simplifying");
    const QImage first = on_screen(find<QWidget>("Result"));
    RealMouse mouse;
    auto& slider = find<QSlider>("Triangles");
    const QPoint middle = slider.rect().center();
    mouse.drag(slider, middle + QPoint((slider.width() - 16) / 10, 0), {0, middle.y()});
    settle();
    EXPECT_EQ(player().values().at("triangles"), 50);
    EXPECT_NE(on_screen(find<QWidget>("Result")), first);
    EXPECT_EQ(stale_widgets(window()).join(", "), "");
}

TEST_F(Lessons, ASliderIsOneUndoStepAndHomeResets) {
    start("attenuation");
    const Scene first = scene();
    auto& slider = find<QSlider>("Thickness");
    drag(slider, {8, slider.height() / 2}, {slider.width() / 2, slider.height() / 2});
    settle();
    EXPECT_NEAR(scene().objects[0].shape.size_mm.x, 40, 5);
    EXPECT_TRUE(agree(reading("Passes untouched"), {textbook("Passes untouched")}, 0.01));
    EXPECT_FALSE(frame().document.modified()); // so the next lesson opens with no question
    keys("Ctrl+Z");
    EXPECT_EQ(scene(), first);
    EXPECT_EQ(player().values().at("thickness"), 2);

    View& axial = view("Axial");
    drag(axial, handle(axial, "Move slab"), handle(axial, "Move slab") + QPoint(0, 60));
    EXPECT_TRUE(player().scene_differs());
    EXPECT_TRUE(frame().document.modified());
    keys("Home");
    EXPECT_EQ(scene(), first);

    const int line = window().fontMetrics().height();
    keys("F8");
    settle();
    EXPECT_GT(find<QLabel>("lesson text").fontMetrics().height(), 1.25 * line);
    EXPECT_EQ(line_weight(), 2);
    save_screenshot("presenting");
    keys("F8");
    EXPECT_EQ(find<QLabel>("lesson text").fontMetrics().height(), line);
    choose({"Learn", "Close Lesson"});
    EXPECT_NO_THROW(find<QWidget>("side tabs"));
}

TEST_F(Lessons, ATeachersCopyOpensAndItsFaultsAreNamed) {
    start("attenuation");
    expect_file_dialog(folder / "mine.lesson");
    choose({"Learn", "Edit the Lesson…"});
    settle();
    QString text = qt(kerma::test::file_text(folder / "mine.lesson"));
    text.replace("Attenuation and half-value layer", "<i>Mine</i>").replace('\n', "\r\n");
    window().files().open({qt(folder.write("Mine.LESSON", "\xEF\xBB\xBF" + text.toStdString()))});
    settle();
    EXPECT_EQ(frame().document.title(), "<i>Mine</i>");

    window().files().open(
        {qt(folder.write("typo.lesson", text.replace("counter[0]", "counter[1]").toStdString()))});
    settle();
    EXPECT_TRUE(said(Banner::Topic::error).contains("Did you mean 'regions.counter[0]"));

    // Any job makes the open lesson measure again. Its old fault must not replace the newer one.
    window().files().open({"lesson:atenuation"});
    frame().jobs.run_in_steps({}, [this] { return player().settled() ? 0.0 : 1.0; }, [] {});
    settle();
    EXPECT_TRUE(said(Banner::Topic::error).contains("Did you mean 'attenuation'"));
}

TEST_F(Lessons, TheGalleryAndTheManualAreOneClickAway) {
    load(water_box());
    keys("Ctrl+G");
    save_screenshot("gallery");
    for (const Example& example : examples()) {
        EXPECT_TRUE(QFile::exists(":/gallery/example-" + qt(example.name) + ".jpg"))
            << example.name;
    }
    for (const std::string& name : builtin_lesson_names()) {
        EXPECT_TRUE(QFile::exists(":/gallery/lesson-" + qt(name) + ".jpg")) << name;
    }
    click(find<QAbstractButton>("example:water-tank"));
    wait_for_dose();
    EXPECT_EQ(scene().sources.at(0).nuclide, "Cs-137");
    frame().runner.cancel();

    keys("F1");
    auto& manual = find<QWidget>("manual");
    auto* pages = manual.findChild<QTextBrowser*>();
    EXPECT_TRUE(pages->toPlainText().contains("not for clinical use"));
    save_screenshot("manual", &manual);
    pages->setSource({"docs/window.md#measuring"});
    EXPECT_GT(pages->verticalScrollBar()->value(), 1000);
    EXPECT_FALSE(pages->document()
                     ->resource(QTextDocument::ImageResource, {"images/organs.png"})
                     .value<QImage>()
                     .isNull());
    save_screenshot("manual page", &manual);
}

TEST_F(Lessons, ATeacherMakesStepsFromTheViewAndAStudentPredicts) {
    load(water_box());
    settle();
    expect_file_dialog(folder / "mine.lesson");
    choose({"Learn", "Add a Step from This View…"});
    settle();
    auto& editor = find<QDialog>("lesson editor");
    Scene softer = scene();
    softer.sources.at(0).energy_kev = 33;
    frame().document.edit("Soften", softer);
    session().change_display([](Display& display) { display.logarithmic = true; });
    choose({"Learn", "Add a Step from This View…"});
    settle();
    ASSERT_EQ(player().lesson()->steps.size(), 2U);
    EXPECT_EQ(setup_at(*player().lesson(), 1, {}).scene.sources.at(0).energy_kev, 33);
    EXPECT_EQ(setup_at(*player().lesson(), 0, {}).scene.sources.at(0).energy_kev,
              water_box().sources.at(0).energy_kev);
    EXPECT_TRUE(session().display().logarithmic);

    auto& source = find<QPlainTextEdit>("lesson source");
    source.insertPlainText("Is μ_{en} <b>higher</b>?");
    source.appendPlainText("predict = 'Left'");
    click(find<QAbstractButton>("Save and Reload"));
    EXPECT_TRUE(find<QLabel>("lesson fault").text().contains("no reading labelled 'Left'"));
    source.appendPlainText("[[reading]]\nlabel = 'Left'\nmeasured = 'deposited_kev'");
    click(find<QAbstractButton>("Save and Reload"));
    editor.close();
    settle();
    EXPECT_EQ(find<QLabel>("lesson text").text(), "Is μ<sub>en</sub> &lt;b&gt;higher&lt;/b&gt;?");
    EXPECT_EQ(find<QLabel>("measured Left").text(), "?");
    type("prediction", "20");
    EXPECT_EQ(find<QLabel>("prediction text").text(), "You predicted 20.");
    EXPECT_GT(reading("Left").value, 0);
}

} // namespace
} // namespace kerma::gui::test
