// A seeded user with a real mouse. After each step the screen must show what a fresh repaint does.
// KERMA_RANDOM_STEPS says for how long the user goes on.
#include "tests/gui/window_test.h"

#include "compute/lesson/lesson.h"
#include "compute/study/open_scene.h"
#include "gui/lesson/classroom.h"
#include "gui/scene/items.h"
#include "tests/support/box_stl.h"

#include <QAbstractButton>
#include <QApplication>
#include <QMessageBox>
#include <QPixmapCache>
#include <QSlider>
#include <QStyle>
#include <QStyleHints>
#include <QTabBar>
#include <QTest>
#include <malloc.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>

#include <random>

namespace kerma::gui::test {
namespace {

constexpr std::array tour_of_examples{"example:thorax", "example:markers", "example:pet-nema",
                                      "example:bare-sphere", "example:water-tank"};

double heap_mib() {
    const struct mallinfo heap = mallinfo();
    return (static_cast<double>(heap.uordblks) + heap.hblkhd) * 0x1p-20;
}

/// Adds the numbers that apply, from all tables and lists.
void collect_numbers(const Fields& fields, std::vector<double*>& numbers) {
    for (const Field& field : fields) {
        if (!field.applies) {
            continue;
        }
        std::visit(Overloaded{[&](double* number) { numbers.push_back(number); },
                              [&](DVec3* point) { numbers.push_back(&point->x); },
                              [&](const Group& group) {
                                  if (!group.present || group.present()) {
                                      collect_numbers(group.fields(), numbers);
                                  }
                              },
                              [&](const List& list) {
                                  for (std::size_t row = 0; row < list.size(); ++row) {
                                      collect_numbers(list.fields(row), numbers);
                                  }
                              },
                              [](const auto&) {}},
                   field.value);
    }
}

/// Keeps off the screen what comes and goes by the clock: tooltips, and the caret's blinking.
class StillScreen : public QObject {
public:
    StillScreen() {
        qApp->installEventFilter(this);
        QApplication::styleHints()->setCursorFlashTime(0);
    }
    ~StillScreen() override { QApplication::styleHints()->setCursorFlashTime(flash_ms_); }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        return event->type() == QEvent::ToolTip;
    }

private:
    int flash_ms_ = QApplication::cursorFlashTime();
};

/// Notes where messages and dividers have lain over other widgets. Qt repaints just that patch of
/// what is under them, and a clipped line or a scaled picture is not rounded as the whole one is.
class Patches : public QObject {
public:
    Patches() { qApp->installEventFilter(this); }

    QRegion take() { return std::exchange(region_, {}); }

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::Paint &&
            (watched->inherits("kerma::gui::Banner") || watched->inherits("QSplitterHandle") ||
             watched->objectName() == "qt_qmainwindow_extended_splitter")) {
            const auto& over = static_cast<const QWidget&>(*watched);
            region_ += QRect(over.mapTo(over.window(), QPoint()), over.size());
        }
        return false;
    }

private:
    QRegion region_;
};

class RandomUse : public testing::Test, public TestWindow {
protected:
    RandomUse() : TestWindow({1100, 680}) {
        Document& document = frame().document;
        QObject::connect(&document, &Document::changed, &document, &Document::mark_expendable);
        QObject::connect(&frame().runner, &Runner::updated, &document, [this] {
            pictures += frame().runner.latest().state == LiveState::running ? 1 : 0;
        });
        on_other_dialog = [](QDialog& dialog) {
            EXPECT_EQ(dialog.windowTitle(), "Unsaved Changes");
            dynamic_cast<QMessageBox&>(dialog).button(QMessageBox::Discard)->click();
        };
    }

    /// The run is paused, and then nothing more should happen to the screen.
    void check_screen(const QString& after) {
        frame().runner.set_paused(true);
        settle();
        on_screen(window()); // so that the last patch has been painted
        const QStringList stale = stale_widgets(window(), patches_.take());
        EXPECT_TRUE(stale.isEmpty())
            << stale.join(", ").toStdString() << " in "
            << window().workspace().objectName().toStdString() << " of "
            << frame().document.title().toStdString() << ", after " << after.toStdString();
        ++checks;
    }

    /// A drag and a turn of the wheel in each view that is seen, each of which must show.
    void use_every_view() {
        for (QWidget* view : shown_views()) {
            const QString name = window().workspace().objectName() + '/' + view->objectName();
            for (const bool wheel : {false, true}) {
                const QImage before = on_screen(*view);
                if (wheel) {
                    mouse_.wheel(*view, point_in(*view), 2);
                } else {
                    const QPoint from = point_in(*view);
                    mouse_.drag(*view, from, from + QPoint(14, 9), Qt::MiddleButton);
                }
                EXPECT_TRUE(on_screen(*view) != before) << name.toStdString();
                check_screen((wheel ? "the wheel in " : "a drag in ") + name);
            }
            used_views << name;
        }
    }

    void use_every_workspace() {
        for (const auto& [example, workspace] : {std::pair{"example:water-tank", "Dose"},
                                                 {"example:thorax", "Mesh"},
                                                 {"example:markers", "Detect"},
                                                 {"example:pet-nema", "PET"},
                                                 {"example:bare-sphere", "Neutron"}}) {
            open(example);
            window().switch_to(workspace);
            if (workspace == std::string("Mesh")) {
                keys("Ctrl+M");
            }
            check_screen("opening");
            use_every_view();
        }
    }

    void use_every_lesson() {
        for (const std::string& name : builtin_lesson_names()) {
            open("lesson:" + qt(name));
            check_screen("opening");
            keys("PgDown");
            check_screen(drag_a_slider() + " in the next step");
            check_screen(use_a_view());
        }
    }

    /// Up to three things, done during a run with no waiting for it.
    void step() {
        frame().runner.set_paused(false);
        // Or the last pause could be taken for the next.
        wait_until([this] { return frame().runner.latest().state != LiveState::paused; },
                   "the run");
        QStringList done;
        for (std::size_t count = 1 + below(3); count > 0; --count) {
            done << act();
            QTest::qWait(static_cast<int>(below(100)));
        }
        check_screen(done.join(", "));
    }

    /// The heap after each example has been shown in each workspace.
    double heap_after_a_tour() {
        frame().runner.set_paused(true);
        settle();
        frame().runner.set_paused(false);
        for (const char* name : tour_of_examples) {
            Scene brief = open_scene(name);
            brief.run.histories = 2e4;
            frame().document.reset(brief, name);
            for (const Workspace* page : window().workspaces()) {
                window().switch_to(page->objectName());
                settle();
            }
            EXPECT_FALSE(frame().runner.latest().result.empty()) << name;
            EXPECT_EQ(said(Banner::Topic::run_error), "") << name;
        }
        // What is held for a scene depends on the views that the user has left open, so the last
        // is empty. OpenGL keeps what it last drew from, even once deleted, so it draws a small
        // mesh.
        frame().document.reset({}, "empty");
        window().switch_to("Dose");
        settle();
        on_screen(window());
        const TemporaryFolder folder;
        window().files().open(
            {qt(folder.write("box.stl", kerma::test::box_stl(DVec3{0}, DVec3{9})))});
        settle();
        on_screen(window());
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        // Software OpenGL keeps megabytes of code for each shader that each view has met.
        for (Viewport* view : window().findChildren<Viewport*>()) {
            view->discard_picture();
            if (view->isValid()) {
                view->makeCurrent();
                auto* gl = vtkOpenGLRenderWindow::SafeDownCast(view->renderWindow());
                gl->GetShaderCache()->ReleaseGraphicsResources(gl);
            }
        }
        QPixmapCache::clear(); // Qt keeps up to 10 MiB of drawn controls
        return heap_mib();
    }

    double heap_after(qint64 steps) {
        open(tour_of_examples[0]);
        random_.seed(2718); // NOLINT(bugprone-random-generator-seed)
        pictures = 0;
        for (qint64 done = 0; done < steps && !HasFailure(); ++done) {
            step();
        }
        return heap_after_a_tour();
    }

    int pictures = 0; ///< of runs that were under way
    int checks = 0;
    QStringList used_views;

private:
    std::size_t below(std::size_t count) { return random_() % count; }
    int within(int reach) { return static_cast<int>(below(2 * reach + 1)) - reach; }

    template <class Range>
    Range::value_type one_of(const Range& range) {
        return range[below(range.size())];
    }

    template <class Widget>
    QList<Widget*> shown() {
        QList<Widget*> all = window().findChildren<Widget*>();
        all.removeIf(
            [](const Widget* one) { return !one->isEnabled() || one->visibleRegion().isEmpty(); });
        return all;
    }

    QList<QWidget*> shown_views() {
        const QList<Viewport*> views = shown<Viewport>();
        return {views.begin(), views.end()};
    }

    /// In its upper part, which no message covers.
    QPoint point_in(const QWidget& view) {
        const int x = view.width() / 2 + within(view.width() / 3);
        return {x, view.height() / 4 + within(view.height() / 8)};
    }

    QPoint near(QPoint point) {
        const int across = within(20);
        return point + QPoint(across, within(20));
    }

    void open(const QString& name) {
        frame().runner.set_paused(true);
        window().files().open({name});
        settle();
    }

    /// Does one thing, and says what.
    QString act() {
        const std::size_t choice = below(32);
        if (choice < 4) {
            change_a_number();
            return "a changed number";
        }
        if (choice < 6) {
            add_or_remove_an_object();
            return "an object more or less";
        }
        if (choice < 9) {
            drag_a_handle();
            return "a dragged handle";
        }
        if (choice < 15) {
            return use_a_view();
        }
        if (choice < 17) {
            return drag_a_slider();
        }
        if (choice < 22) {
            return click_a_tab();
        }
        if (choice < 30) {
            const char* key = one_of(std::array{"Ctrl+Z",   "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "F5",
                                                "Shift+F5", "Ctrl+P", "Ctrl+M", "W",      "E",
                                                "S",        "U",      "I",      "T",      "D",
                                                "M",        "R",      "F10",    "PgDown", "Home"});
            keys(key);
            return key;
        }
        const QString name =
            choice < 31 ? one_of(tour_of_examples) : "lesson:" + qt(one_of(builtin_lesson_names()));
        window().files().open({name});
        return name;
    }

    QString use_a_view() {
        const QList<QWidget*> views = shown_views();
        if (views.isEmpty()) {
            return "nothing";
        }
        const QWidget& view = *one_of(views);
        QString name = view.objectName(); // the view may be gone afterwards
        const QPoint at = point_in(view);
        if (below(3) == 0) {
            mouse_.wheel(view, at, one_of(std::array{-2, -1, 1, 2}));
            return "the wheel in " + name;
        }
        const QPoint to = near(at);
        mouse_.drag(
            view, at, to,
            one_of(std::array{Qt::LeftButton, Qt::LeftButton, Qt::MiddleButton, Qt::RightButton}));
        return "a drag in " + name;
    }

    QString drag_a_slider() {
        const QList<QSlider*> sliders = shown<QSlider>();
        if (sliders.isEmpty()) {
            return "nothing";
        }
        const QSlider& slider = *one_of(sliders);
        QString what = "the slider " + slider.objectName();
        constexpr int knob = 16;
        const QPoint at(knob / 2 + QStyle::sliderPositionFromValue(slider.minimum(),
                                                                   slider.maximum(), slider.value(),
                                                                   slider.width() - knob),
                        slider.height() / 2);
        mouse_.drag(slider, at, at + QPoint(at.x() > slider.width() / 2 ? -30 : 30, 0));
        return what;
    }

    /// Those of the workspaces are among them.
    QString click_a_tab() {
        const QTabBar& bar = *one_of(shown<QTabBar>());
        const int tab = static_cast<int>(below(bar.count()));
        mouse_.drag(bar, bar.tabRect(tab).center(), bar.tabRect(tab).center());
        return "the tab " + bar.tabText(tab);
    }

    void change_a_number() {
        Scene edited = scene();
        std::vector<double*> numbers;
        collect_numbers(fields(edited), numbers);
        if (!numbers.empty()) { // some of these values are refused, which is part of the test
            double& number = *one_of(numbers);
            number = number * one_of(std::array{0.8, 1.25, 1.0, -1.0}) + 1;
            frame().document.edit("Change", edited);
        }
    }

    void add_or_remove_an_object() {
        Scene edited = scene();
        if (below(2) == 0 && !edited.objects.empty()) {
            edited.objects.pop_back();
        } else {
            Object& object = edited.objects.emplace_back();
            object.name = "object " + std::to_string(random_());
            object.material = one_of(std::array{"water", "lead", "no such matter"});
            object.shape.size_mm = DVec3{20};
        }
        frame().document.edit("Add or remove", edited);
    }

    void drag_a_handle() {
        std::vector<std::pair<View*, QPoint>> handles;
        for (QWidget* widget : window().findChildren<QWidget*>()) {
            auto* shown = dynamic_cast<View*>(widget);
            if (shown != nullptr && shown->isVisible()) {
                for (const Handle& found : shown->handles()) {
                    const QPoint at = to_point(found.screen).toPoint();
                    if (window().childAt(shown->mapTo(&window(), at)) == shown) {
                        handles.emplace_back(shown, at);
                    }
                }
            }
        }
        if (!handles.empty()) {
            const auto [where, from] = one_of(handles);
            mouse_.drag(*where, from, near(from));
        }
    }

    StillScreen still_;
    Patches patches_;
    RealMouse mouse_;
    std::mt19937 random_{2718}; // NOLINT(bugprone-random-generator-seed)
};

TEST_F(RandomUse, LeavesNoStalePixelAndHoldsNoMoreMemory) {
    const qint64 steps = qEnvironmentVariableIntegerValue("KERMA_RANDOM_STEPS").value_or(50);
    use_every_workspace();
    EXPECT_EQ(used_views.size(), 4 + 3 + 3 + 4 + 4) << used_views.join(", ").toStdString();
    use_every_lesson();
    // Drivers keep each kernel from its first use, and which ones a pass meets depends on timing.
    // So the same steps are taken again, up to three times: a cache fills once, and a leak grows
    // each time.
    double warm_mib = heap_after(std::min<qint64>(steps, 100));
    double end_mib = heap_after(steps);
    for (int again = 0; again < 2 && end_mib >= warm_mib + 8 && !HasFailure(); ++again) {
        warm_mib = std::exchange(end_mib, heap_after(steps));
    }
    fmt::print("{} steps, {} live updates and {} looks at the screen; the heap went from {:.1f} to "
               "{:.1f} MiB\n",
               steps, pictures, checks, warm_mib, end_mib);
    EXPECT_GT(pictures, steps / 20);
    EXPECT_LT(end_mib, warm_mib + 8);
}

} // namespace
} // namespace kerma::gui::test
