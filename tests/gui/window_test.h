// The real window, and a user's hands.
#pragma once

#include "gui/dose/dose_workspace.h"
#include "gui/window/main_window.h"
#include "tests/gui/x_server.h"
#include "tests/support/files.h"

#include <QDialog>

#include <ostream>

inline void PrintTo(const QString& text, std::ostream* out) {
    *out << text.toStdString();
}

namespace kerma::gui::test {

using kerma::test::data_path;
using kerma::test::TemporaryFolder;

/// Handles events until `done`. Throws if that takes minutes, which ends the test.
void wait_until(const std::function<bool()>& done, const char* what);

/// A water box in a narrow beam from the front; it is computed in a moment.
Scene water_box();

/// The exit status, and what went to standard error.
std::pair<int, QString> run_program(const QString& program, const QStringList& arguments);

/// A window that is open on nothing, with settings of its own.
class TestWindow {
public:
    explicit TestWindow(QSize size = {1366, 768});
    ~TestWindow();

    /// Closes the window as a user would, and opens another.
    void reopen();

    MainWindow& window() { return *window_; }
    const Frame& frame() { return window_->frame(); }
    const Scene& scene() { return frame().document.scene(); }
    DoseWorkspace& workspace() { return static_cast<DoseWorkspace&>(window_->workspace()); }
    DoseSession& session() { return workspace().session(); }
    /// A notice would leave the screen at any moment. So it is taken off at once, and kept here.
    QString said(Banner::Topic topic) {
        return topic == Banner::Topic::notice ? last_notice_ : frame().banner.text(topic);
    }

    /// The visible widget that has this object name. Throws if there is none.
    template <class Widget>
    Widget& find(const QString& name, QWidget* within = nullptr) {
        for (QWidget* named :
             (within != nullptr ? within : window_.get())->findChildren<QWidget*>(name)) {
            auto* found = dynamic_cast<Widget*>(named);
            if (found != nullptr && found->isVisible()) {
                return *found;
            }
        }
        throw std::runtime_error("no visible widget is named " + name.toStdString());
    }
    View& view(const QString& name) { return find<View>(name); }
    QPoint handle(const Viewport& view, const QString& what);

    void load(const Scene& scene);
    /// Waits for the end of the run, and for all that follows from it.
    void settle();
    void wait_for_dose();
    /// Saves a picture in $SHOT_DIR, if that is set.
    void save_screenshot(const QString& name, QWidget* widget = nullptr);

    void move(QWidget& widget, QPoint to);
    void press(QWidget& widget, QPoint at, Qt::MouseButton button = Qt::LeftButton);
    void release(QWidget& widget, QPoint at, Qt::MouseButton button = Qt::LeftButton);
    void click(QWidget& widget, QPoint at = {8, 8});
    void drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton);
    void keys(const char* sequence);
    /// Replaces the text of the line edit that has this object name, and presses Enter.
    void type(const QString& name, const QString& text, QWidget* within = nullptr);
    /// Chooses from the combo box that has this object name.
    void pick(const QString& name, const QString& entry, QWidget* within = nullptr);
    void open_tab(const QString& title);
    /// In the scene's tree.
    void select_row(const QString& name);
    /// In the list of layers.
    void select_layer(const QString& title, int column = 0);
    void click_eye(const QString& title) { select_layer(title, 2); }
    /// Goes through the menu bar, as in {"File", "Open"}.
    void choose(const QStringList& path);

    /// Has `answer` deal with the next modal dialog, after those that are already expected.
    void expect_dialog(const std::function<void(QDialog&)>& answer);
    /// Types a path into the next file dialog.
    void expect_file_dialog(const std::filesystem::path& path);
    /// Makes the next mesh that is added matter, or with no material a scoring region.
    void expect_mesh_role(const QString& material);

    /// Deals with the dialogs that are not expected. By default they fail the test.
    std::function<void(QDialog&)> on_other_dialog = [](QDialog& dialog) {
        ADD_FAILURE() << "an unexpected dialog: " << dialog.windowTitle().toStdString();
        dialog.reject();
    };

private:
    void open_window();

    QSize size_;
    QString last_notice_;
    std::unique_ptr<MainWindow> window_;
    std::list<std::function<void(QDialog&)>> answers_;
    QTimer dialog_watch_;
};

/// Less what Save adds to it.
inline Scene without_view(Scene scene) {
    scene.kept = {};
    return scene;
}

struct WindowTest : testing::Test, TestWindow {
    TemporaryFolder folder;
};

/// The dose-weighted middle of the voxels above half the peak.
DVec3 hot_spot(const Volume& dose);

/// A view as it is on the screen. Only where marks cover its picture is that painted afresh.
QImage bare_picture(Viewport& view);
/// As it is drawn off the screen, with or without its lines and labels.
QImage drawn_afresh(const Viewport& view, bool marks);

/// The middle of the pixels that are not grey, and how many they are.
std::pair<QPointF, int> coloured_pixels(const QImage& image);

int drag_benchmark();
int turning_benchmark();
int large_ct_benchmark();

} // namespace kerma::gui::test
