// A workspace is a subfolder of gui/ with one class that derives from Workspace, and one line:
//     const bool registered = register_workspace<MeshWorkspace>("Mesh", 20);
//
// On Document::replaced, a workspace drops all that it holds of the last document. By then the
// runner has no result, and the jobs that were under way are cancelled.
#pragma once

#include "gui/frame/banner.h"
#include "gui/frame/graphics.h"
#include "gui/frame/jobs.h"
#include "gui/frame/keeping.h"
#include "gui/frame/markers.h"
#include "gui/frame/meshes.h"
#include "gui/frame/runner.h"
#include "gui/widgets/controls.h"

#include <QMainWindow>

namespace kerma::gui {

class Session;

/// What the window lends to its workspaces. It all outlives them.
struct Frame {
    Document& document;
    Runner& runner;
    Jobs& jobs;
    Banner& banner;
    Graphics& graphics;
    Meshes& meshes;
    Markers& markers;
    /// That of the workspace in which the scenes of each study are at home. Others show its 3-D
    /// scene.
    std::map<Study, Session*>& homes;

    /// Runs `write` on a worker thread, and then says that `file` is saved, or why not.
    void save(const std::filesystem::path& file, std::function<void()> write) const;

    /// Draws a photo between events, and then calls `then`.
    std::stop_source expose(const QString& title, const std::shared_ptr<Photo>& photo,
                            const std::function<void()>& then) const;
    /// As ask_to_save; but empty too where another document has opened behind the dialog.
    std::filesystem::path ask_to_export(QWidget* parent, const QString& title, const QString& name,
                                        const QStringList& filters) const;
    /// Asks for a file named after `name`, and saves what `write` puts into it.
    void export_as(QWidget* parent, const QString& name, const QStringList& filters,
                   const std::function<void(const std::filesystem::path&)>& write) const;
    void export_csv(QWidget* parent, const QString& name, const std::string& csv) const;
    void say_nothing_to_export(const QString& name) const;

    /// Says the cause, and offers the CPU where the GPU is at fault.
    void report(Banner::Topic topic, const Failure& failure) const;

    /// Runs `draw`, and says why if it throws: an exception must not unwind through Qt.
    void while_painting(const std::function<void()>& draw) const;
};

/// Its docks are remembered between sessions.
class Workspace : public QMainWindow {
    Q_OBJECT

public:
    Workspace();

    /// Shown in the window's menu bar and tool bar while the workspace is in front.
    virtual QList<QMenu*> menus() const = 0;
    virtual QList<QAction*> tools() const = 0;

    /// Whether it has caught up with the run, so that a screenshot shows the run's result.
    virtual bool settled() const = 0;

    /// It comes to the front when the scene becomes one of this study.
    virtual std::optional<Study> study() const { return std::nullopt; }

    /// The files that it opens itself, for the Open dialog: "Meshes (*.stl *.obj)".
    virtual QString file_filter() const { return {}; }
    /// Starts to read files that were chosen or dropped, if they are its kind; it then comes to the
    /// front. `in_front` lets it take those, such as a DICOM image, that could also be a CT.
    virtual bool open(const QStringList& /*names*/, bool /*in_front*/) { return false; }

    /// Takes a dose file to compare with, if that is its work; it then comes to the front.
    virtual bool open_dose(const std::filesystem::path& /*file*/) { return false; }
    /// The name of a file of its own that it shows; it titles a window that has no scene.
    virtual QString subject() const { return {}; }
    /// Adds what it has of the document, for Save. It takes that from `Scene::kept` again.
    virtual void keep(Keeping& /*keeping*/) {}
    /// Does what a lesson's `window.KEY = VALUE` says, or returns false to be asked again later.
    /// Throws InputError.
    virtual bool set_option(const std::string& key, const QString& value);
    /// What lessons can read besides the run's results; nothing while that lags behind.
    virtual std::optional<Figures> figures() const { return Figures{}; }

    /// The open panels, each by the title of the tab in front or else by its own name.
    QStringList panels() const;
    /// Shows these, and hides the others. Throws InputError for a name that none has.
    void show_panels(const QStringList& names);
    /// Whether the user has opened or closed one since the document came.
    bool panels_chosen() const { return panels_chosen_; }
    void forget_choice_of_panels() { panels_chosen_ = false; }

    /// While it is so, no panel opens by itself.
    bool bare() const { return bare_layout_.has_value(); }
    /// Puts the panels away, for a lesson or a presentation; or brings them back as they were.
    void set_bare(bool bare);

signals:
    /// Asks the window to bring the workspace of this name to the front.
    void switch_wanted(const QString& name);
    /// Asks it to open files or an example, as File > Open does.
    void open_wanted(const QStringList& names);
    void subject_changed();

protected:
    /// A dock with no title bar, and the command that hides and shows it.
    QDockWidget* add_dock(QWidget* content, Qt::DockWidgetArea area, const Command& command);
    /// The one on the left, which every workspace has.
    QDockWidget* add_side_dock(QWidget* content);
    /// For the destructor: Qt would delete the widgets only after the session that they use.
    void delete_widgets_of(QObject& session);

private:
    std::optional<QByteArray> bare_layout_;
    bool panels_chosen_ = false;
};

struct WorkspaceKind {
    QString name;
    std::function<Workspace*(const Frame&)> make;
};

/// By their place in the window.
std::map<int, WorkspaceKind>& workspace_kinds();

template <class Kind>
bool register_workspace(const char* name, int place) {
    const auto make = [](const Frame& frame) { return new Kind(frame); };
    return workspace_kinds().emplace(place, WorkspaceKind{name, make}).second;
}

} // namespace kerma::gui
