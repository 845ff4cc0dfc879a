#include "tests/gui/window_test.h"
#include "gui/widgets/theme.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMenuBar>
#include <QProcess>
#include <QScrollArea>
#include <QSettings>
#include <QTabBar>
#include <QTest>
#include <QTreeWidget>

namespace kerma::gui::test {
namespace {

QPoint in_window(const QWidget& widget, QPoint point) {
    return widget.mapTo(widget.window(), point);
}

QAction* action_named(const QWidget& menu, const QString& name) {
    for (QAction* action : menu.actions()) {
        if (action->isVisible() && action->text().remove('&') == name) {
            return action;
        }
    }
    throw std::runtime_error("no menu entry is named " + name.toStdString());
}

void scroll_to(QWidget& widget) {
    for (QWidget* above = &widget; above != nullptr; above = above->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(above)) {
            area->ensureWidgetVisible(&widget);
        }
    }
}

} // namespace

void wait_until(const std::function<bool()>& done, const char* what) {
    if (!QTest::qWaitFor(done, std::chrono::minutes(3))) {
        throw std::runtime_error(std::string("gave up waiting for ") + what);
    }
}

Scene water_box() {
    Scene scene;
    scene.run.histories = 40000;
    scene.grid.voxel_mm = {5};
    Object& box = scene.objects.emplace_back();
    box.name = "tank";
    box.shape.size_mm = DVec3{200};
    Source& beam = scene.sources.emplace_back();
    beam.name = "tube";
    beam.field_mm = {40, 40};
    beam.energy_kev = 60;
    return scene;
}

std::pair<int, QString> run_program(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    process.waitForFinished(180'000);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardError()};
}

TestWindow::TestWindow(QSize size) : size_(size) {
    QSettings().clear();
    open_window();
    QObject::connect(&dialog_watch_, &QTimer::timeout, [this] {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog == nullptr || !dialog->isVisible()) {
            return;
        }
        if (answers_.empty()) {
            on_other_dialog(*dialog);
            return;
        }
        const auto answer = answers_.front();
        answers_.pop_front();
        EXPECT_TRUE(QTest::qWaitForWindowExposed(dialog));
        save_screenshot("dialog " + dialog->windowTitle(), dialog);
        answer(*dialog);
    });
    dialog_watch_.start(50);
}

TestWindow::~TestWindow() {
    EXPECT_TRUE(answers_.empty()) << "an expected dialog never came";
}

void TestWindow::open_window() {
    window_ = std::make_unique<MainWindow>(survey_gpus().first_usable().value_or(Device{}));
    Banner& banner = frame().banner;
    QObject::connect(&banner, &Banner::said, [this, &banner](Banner::Topic topic, QString text) {
        if (topic == Banner::Topic::notice) {
            last_notice_ = std::move(text);
            banner.say(topic, {});
        }
    });
    window_->setGeometry({{}, size_});
    window_->show();
    wait_until([this] { return window_->windowHandle()->isExposed(); }, "the window");
}

void TestWindow::reopen() {
    window_->close();
    wait_until([this] { return !window_->isVisible(); }, "the window to close");
    window_.reset();
    open_window();
}

QPoint TestWindow::handle(const Viewport& view, const QString& what) {
    for (const Handle& found : view.handles()) {
        if (found.what == what) {
            return to_point(found.screen).toPoint();
        }
    }
    throw std::runtime_error("no handle does " + what.toStdString());
}

void TestWindow::load(const Scene& scene) {
    frame().document.reset(scene, "Test");
    settle();
}

void TestWindow::settle() {
    for (int pass = 0; pass < 2; ++pass) { // a result may open a panel, which has more to measure
        wait_until([this] { return window_->settled() && answers_.empty(); }, "the end of the run");
        QTest::qWait(1);
    }
}

void TestWindow::wait_for_dose() {
    wait_until(
        [this] {
            return frame().jobs.foremost() == nullptr && session().legend().scale.top > 0 &&
                   session().measurement().request.revision == frame().runner.revision();
        },
        "a dose");
    QApplication::processEvents();
}

void TestWindow::save_screenshot(const QString& name, QWidget* widget) {
    const QString folder = qEnvironmentVariable("SHOT_DIR");
    if (folder.isEmpty()) {
        return;
    }
    // The theme that the test is in comes last, so that it is left as it was.
    const bool light = QApplication::palette().window().color().lightness() > 128;
    for (const Theme theme :
         {light ? Theme::dark : Theme::light, light ? Theme::light : Theme::dark}) {
        const QDir own(folder + (theme == Theme::light ? "/light" : "/dark"));
        own.mkpath(".");
        apply_theme(theme);
        QApplication::sendPostedEvents();
        save_image(frame().graphics.photograph(widget != nullptr ? *widget : *window_, 1)->take(),
                   to_path(own.filePath(name.toLower().replace(' ', '_') + ".png")));
    }
}

void TestWindow::move(QWidget& widget, QPoint to) {
    QTest::mouseMove(widget.window()->windowHandle(), in_window(widget, to));
}

void TestWindow::press(QWidget& widget, QPoint at, Qt::MouseButton button) {
    move(widget, at);
    QTest::mousePress(widget.window()->windowHandle(), button, {}, in_window(widget, at));
}

void TestWindow::release(QWidget& widget, QPoint at, Qt::MouseButton button) {
    QTest::mouseRelease(widget.window()->windowHandle(), button, {}, in_window(widget, at));
}

void TestWindow::click(QWidget& widget, QPoint at) {
    scroll_to(widget);
    QTest::mouseClick(widget.window()->windowHandle(), Qt::LeftButton, {}, in_window(widget, at));
}

void TestWindow::drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button) {
    constexpr int steps = 4;
    press(widget, from, button);
    for (int step = 1; step <= steps; ++step) {
        move(widget, from + (to - from) * step / steps);
    }
    release(widget, to, button);
}

void TestWindow::keys(const char* sequence) {
    wait_until(
        [this] {
            window_->activateWindow(); // with no window manager, nothing else does after a dialog
            return window_->isActiveWindow();
        },
        "the keyboard");
    QTest::keySequence(window_->windowHandle(), QKeySequence(sequence));
}

void TestWindow::type(const QString& name, const QString& text, QWidget* within) {
    QApplication::processEvents();
    auto& edit = find<QLineEdit>(name, within);
    click(edit);
    QTest::keyClick(&edit, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&edit, Qt::Key_Delete);
    for (const QChar letter : text) {
        QTest::sendKeyEvent(QTest::Click, &edit, Qt::Key_unknown, QString(letter), {});
    }
    QTest::keyClick(&edit, Qt::Key_Return);
}

void TestWindow::pick(const QString& name, const QString& entry, QWidget* within) {
    QApplication::processEvents();
    auto& box = find<QComboBox>(name, within);
    const int row = box.findText(entry);
    ASSERT_GE(row, 0) << entry.toStdString();
    scroll_to(box);
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(row, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    QApplication::processEvents();
}

void TestWindow::open_tab(const QString& title) {
    for (auto* bar : window_->findChildren<QTabBar*>()) {
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->isVisible() && bar->tabText(tab) == title) {
                click(*bar, bar->tabRect(tab).center());
            }
        }
    }
}

void TestWindow::select_row(const QString& name) {
    auto& tree = find<QTreeWidget>("scene");
    const QTreeWidgetItem* row = tree.findItems(name, Qt::MatchExactly).value(0);
    tree.scrollToItem(row);
    click(*tree.viewport(), tree.visualItemRect(row).center());
}

void TestWindow::select_layer(const QString& title, int column) {
    auto& list = find<QTreeWidget>("layers");
    const QTreeWidgetItem* row = list.findItems(title, Qt::MatchRecursive).value(0);
    if (row == nullptr) {
        throw std::runtime_error("no layer is called " + title.toStdString());
    }
    list.scrollToItem(row);
    click(*list.viewport(), {list.columnViewportPosition(column) + list.columnWidth(column) / 2,
                             list.visualItemRect(row).center().y()});
}

void TestWindow::choose(const QStringList& path) {
    // While one is open, a click would only close it.
    wait_until([] { return QApplication::activePopupWidget() == nullptr; }, "a list to close");
    QMenuBar& bar = *window_->menuBar();
    QAction* action = action_named(bar, path.first());
    click(bar, bar.actionGeometry(action).center());
    for (const QString& name : path.mid(1)) {
        QMenu& menu = *action->menu();
        wait_until([&menu] { return menu.isVisible(); }, "a menu");
        action = action_named(menu, name);
        menu.setActiveAction(action); // which opens a submenu
        if (action->menu() == nullptr) {
            QTest::keyClick(&menu, Qt::Key_Return);
        }
    }
    QApplication::processEvents();
}

void TestWindow::expect_dialog(const std::function<void(QDialog&)>& answer) {
    answers_.push_back(answer);
}

void TestWindow::expect_file_dialog(const std::filesystem::path& path) {
    expect_dialog([this, path](QDialog& dialog) { type("fileNameEdit", qt(path), &dialog); });
}

void TestWindow::expect_mesh_role(const QString& material) {
    expect_dialog([this, material](QDialog& dialog) {
        if (!material.isEmpty()) {
            pick("mesh material", material, &dialog);
        } else {
            click(find<QWidget>("as region", &dialog));
        }
        dialog.accept();
    });
}

DVec3 hot_spot(const Volume& dose) {
    const float half = std::ranges::max(dose.values) / 2;
    DVec3 sum{0};
    double weight = 0;
    for (std::size_t i = 0; i < dose.values.size(); ++i) {
        if (dose.values[i] > half) {
            sum += dose.grid.to_patient(dose.grid.voxel(i)) * double{dose.values[i]};
            weight += dose.values[i];
        }
    }
    return sum / weight;
}

QImage drawn_afresh(const Viewport& view, bool marks) {
    const Frame& frame = dynamic_cast<const MainWindow&>(*view.window()).frame();
    Photo photo(frame.graphics, view.size());
    QPainter painter(&photo.marks());
    view.expose(photo, painter, view.rect(), view.camera(), {.lines = marks, .labels = marks});
    painter.end();
    return photo.take().convertToFormat(QImage::Format_RGB32);
}

QImage bare_picture(Viewport& view) {
    QImage seen = on_screen(view);
    const QImage marked = drawn_afresh(view, true);
    const QImage bare = drawn_afresh(view, false);
    for (int y = 0; y < seen.height(); ++y) {
        for (int x = 0; x < seen.width(); ++x) {
            if (marked.pixel(x, y) == bare.pixel(x, y)) {
                continue;
            }
            // On the screen, a line's dashes may lie a little further along.
            const QRect round = QRect(x - 3, y - 3, 7, 7) & seen.rect();
            for (int row = round.top(); row <= round.bottom(); ++row) {
                std::copy_n(bare.constScanLine(row) + sizeof(QRgb) * round.left(),
                            sizeof(QRgb) * round.width(),
                            seen.scanLine(row) + sizeof(QRgb) * round.left());
            }
        }
    }
    return seen;
}

std::pair<QPointF, int> coloured_pixels(const QImage& image) {
    QPointF sum;
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const QRgb rgb = image.pixel(x, y);
            const auto [least, most] = std::minmax({qRed(rgb), qGreen(rgb), qBlue(rgb)});
            if (most - least > 60) {
                sum += QPointF(x + 0.5, y + 0.5);
                ++count;
            }
        }
    }
    return {sum / std::max(count, 1), count};
}

} // namespace kerma::gui::test
