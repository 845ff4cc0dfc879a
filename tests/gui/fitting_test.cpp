// That the window fits its screen, and a chart its frame.
#include "tests/gui/window_test.h"

#include "gui/widgets/chart.h"

#include <QApplication>
#include <QPainter>

namespace kerma::gui::test {
namespace {

/// Starts Kerma under a window manager, and prints where its window's corners are.
constexpr const char* room_left_script = R"sh(
openbox & manager=$!
until xdotool get_num_desktops >/dev/null 2>&1; do kill -0 $manager || exit; sleep 0.1; done
"$0" --device cpu "$1" & kerma=$!
window=$(timeout 60 xdotool search --sync --onlyvisible --name ' Kerma$') &&
    xwininfo -id "$window" | grep Corners >&2
kill $kerma $manager
)sh";

TEST(Fitting, TheFirstWindowAndItsFrameLieWithinTheScreen) {
    const TemporaryFolder folder;
    for (const QString screen : {"1600x900", "1366x768"}) {
        const auto [status, text] = run_program(
            "env", {"XDG_CONFIG_HOME=" + qt(folder / "config"),
                    qt(kerma::test::source_path("tests/on_virtual_screen")), screen, "sh", "-c",
                    room_left_script, QApplication::applicationDirPath() + "/kerma",
                    qt(folder.write("empty.toml", "format = 1\n"))});
        // Each corner is given from the screen's own: "+4+24 -4+24 -4-9 +4-9". One that lies
        // beyond it has two signs.
        const QString corners = text.section("Corners:", 1).section('\n', 0, 0).simplified();
        EXPECT_EQ(corners.count(' '), 3) << text.toStdString();
        EXPECT_FALSE(corners.contains("--") || corners.contains("+-")) << corners.toStdString();
    }
}

TEST(Fitting, AChartsWordsStayWithinItInALargeFont) {
    const Series line{.colour = Qt::red, .points = {{20, 1}, {1000, 100}}};
    for (const Axis& x : {Axis{"Energy (keV)", true, 20, 1000},
                          Axis{"A title that is longer than the whole chart", false, 0, 5000}}) {
        QImage page(500, 400, QImage::Format_RGB32);
        page.fill(Qt::blue);
        const QRect area(60, 60, 380, 280);
        QPainter painter(&page);
        painter.setFont(QFont(painter.font().family(), 20));
        paint_chart(painter, area, {x, {"Depth", false, 0, 100}, {line}}, QPalette(Qt::white));
        painter.fillRect(area, Qt::blue);
        painter.end();
        QImage untouched = page;
        untouched.fill(Qt::blue);
        EXPECT_TRUE(page == untouched) << x.title.toStdString();
    }
}

TEST_F(WindowTest, AWindowWithOnlyAPictureIsNamedAfterIt) {
    EXPECT_EQ(window().windowTitle(), "Untitled[*] – Kerma");
    QImage picture(40, 30, QImage::Format_Grayscale8);
    picture.fill(90);
    ASSERT_TRUE(picture.save(qt(folder / "hand.png")));
    window().files().open({qt(folder / "hand.png")});
    settle();
    EXPECT_EQ(window().windowTitle(), "hand.png[*] – Kerma");
}

} // namespace
} // namespace kerma::gui::test
