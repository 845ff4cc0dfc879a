#include "gui/window/main_window.h"

#include "gui/frame/field_values.h"
#include "gui/frame/help.h"
#include "gui/frame/status_bar.h"
#include "gui/lesson/classroom.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/text.h"
#include "gui/widgets/theme.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>

namespace kerma::gui {
namespace {

Theme chosen_theme() {
    return QSettings().value("light_theme").toBool() ? Theme::light : Theme::dark;
}

} // namespace

MainWindow::MainWindow(Device device, Use use)
    : runner_(document_, jobs_, device),
      frame_{document_, runner_, jobs_, *new Banner(this), graphics_, meshes_, markers_, homes_},
      files_(new SceneFiles(frame_, this)), workspaces_(new QStackedWidget),
      tabs_(new QTabBar(this)), classroom_(new Classroom(*this, *workspaces_)) {
    connect(files_, &SceneFiles::collecting, this, &MainWindow::keep);
    // Before the workspaces are made, so that it comes before they start on the new document.
    connect(&document_, &Document::replaced, this, &MainWindow::leave_document);
    apply_theme(chosen_theme());
    setWindowIcon(icon("kerma"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCentralWidget(workspaces_);
    setStatusBar(new StatusBar(frame_));

    QToolBar* tools = addToolBar("Tools");
    tools->setMovable(false);
    tools->setIconSize({20, 20});
    add_menus(tools);
    add_run_menu(tools);
    add_workspaces(tools);
    menuBar()->addMenu(classroom_->menu());
    tools->addSeparator();
    tools->addAction(classroom_->present_action());
    add_window_menu();
    add_help(menuBar()->addMenu("&Help"), menuBar());

    connect(&document_, &Document::renamed, this, &MainWindow::show_title);
    connect(&document_.history(), &QUndoStack::cleanChanged, this, &MainWindow::show_title);
    connect(&document_, &Document::changed, this, &MainWindow::show_title);
    connect(&runner_, &Runner::updated, this, &MainWindow::show_run_messages);
    connect(&jobs_, &Jobs::failed, this,
            [this](const Failure& failure) { frame_.report(Banner::Topic::error, failure); });
    connect(
        &graphics_, &Graphics::renewed, this,
        [this] {
            frame_.banner.say(Banner::Topic::notice,
                              "The graphics driver was reset. The views carry on.");
        },
        Qt::QueuedConnection);
    show_title();

    // The title bar and the borders come on top, and their size is not known until they are shown.
    resize(QSize(1600, 960).boundedTo(0.9 * screen()->availableSize()));
    if (use == Use::interactive) {
        const QSettings settings;
        restoreGeometry(settings.value("geometry").toByteArray());
        for (Workspace* page : workspaces()) {
            page->restoreState(settings.value("layout/" + page->objectName()).toByteArray());
        }
        recovery_.emplace(frame_);
        recovery_->offer_orphan([this](const auto& go_on) { files_->when_safe(go_on); });
    }
}

MainWindow::~MainWindow() {
    // Qt would delete these only after the members that they use.
    classroom_->dismiss();
    delete workspaces_;
    document_.history().disconnect();
}

Workspace& MainWindow::workspace() const {
    return *static_cast<Workspace*>(workspaces_->currentWidget());
}

bool MainWindow::at_rest() const {
    return jobs_.idle() && runner_.at_rest() &&
           std::ranges::all_of(workspaces(), &Workspace::settled);
}

bool MainWindow::settled() const {
    return at_rest() && classroom_->player().settled();
}

void MainWindow::add_menus(QToolBar* tools) {
    QMenu* file = menuBar()->addMenu("&File");
    files_->add_to(file);
    file->addSeparator();
    add_command(file, {"&Quit", "", QKeySequence("Ctrl+Q")}, [this] { close(); });
    tools->addWidget(button_for(classroom_->gallery_action(), true));
    tools->addActions(files_->tools());
    tools->addSeparator();

    QAction* undo = document_.history().createUndoAction(this);
    undo->setIcon(icon("undo"));
    undo->setShortcut(QKeySequence::Undo);
    QAction* redo = document_.history().createRedoAction(this);
    redo->setIcon(icon("redo"));
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    for (QAction* step : {undo, redo}) { // their texts quote users' names
        connect(step, &QAction::changed, step,
                [step] { step->setToolTip(plain_tip(step->iconText())); });
    }
    menuBar()->addMenu("&Edit")->addActions({undo, redo});
    tools->addActions({undo, redo});
    tools->addSeparator();
}

void MainWindow::add_run_menu(QToolBar* tools) {
    QMenu* menu = menuBar()->addMenu("&Run");
    QAction* pause =
        add_command(menu, {"&Pause", "pause", Qt::Key_Space, "Pause or resume the run"}, [] {});
    pause->setCheckable(true);
    connect(pause, &QAction::toggled, &runner_, &Runner::set_paused);
    QAction* restart =
        add_command(menu, {"&Restart", "restart", Qt::Key_F5, "Compute again from the start"},
                    [this] { runner_.restart(); });
    add_command(menu, {"&Stop", "stop", QKeySequence("Shift+F5")}, [this] { runner_.cancel(); });
    tools->addActions({pause, restart});
    tools->addSeparator();
}

void MainWindow::add_window_menu() {
    QMenu* menu = menuBar()->addMenu("&Window");
    QAction* light = add_command(menu, {"&Light Theme", "theme", QKeySequence("Ctrl+T")}, [] {});
    light->setCheckable(true);
    light->setChecked(chosen_theme() == Theme::light);
    connect(light, &QAction::toggled, this, [](bool on) {
        QSettings().setValue("light_theme", on);
        apply_theme(chosen_theme());
    });
    add_command(menu, {"&Full Screen", "maximise", Qt::Key_F11},
                [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    menu->addSeparator();
    for (int i = 0; i < tabs_->count(); ++i) {
        add_command(menu, {tabs_->tabText(i), "", QKeySequence(QString("Ctrl+%1").arg(i + 1))},
                    [this, i] { tabs_->setCurrentIndex(i); });
    }
}

void MainWindow::add_workspaces(QToolBar* tools) {
    tabs_->setObjectName("workspaces");
    tabs_->setDrawBase(false);
    for (const auto& [place, kind] : workspace_kinds()) {
        Workspace* page = kind.make(frame_);
        page->setObjectName(kind.name);
        workspaces_->addWidget(page);
        tabs_->addTab(kind.name);
        files_->offer_files_to(*page);
        connect(page, &Workspace::switch_wanted, this, &MainWindow::switch_to);
        connect(page, &Workspace::open_wanted, files_, &SceneFiles::open);
        connect(page, &Workspace::subject_changed, this, &MainWindow::show_title);
        tools->addActions(page->tools());
        for (QMenu* menu : page->menus()) {
            menuBar()->addMenu(menu);
        }
    }
    menuBar()->setCornerWidget(tabs_);
    connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::show_workspace);
    connect(&document_, &Document::changed, this, &MainWindow::follow_study);
    show_workspace(0);
}

QList<Workspace*> MainWindow::workspaces() const {
    return workspaces_->findChildren<Workspace*>(Qt::FindDirectChildrenOnly);
}

void MainWindow::switch_to(const QString& name) {
    tabs_->setCurrentIndex(workspaces_->indexOf(workspaces_->findChild<Workspace*>(name)));
}

void MainWindow::leave_document() {
    jobs_.leave_document();
    QTimer::singleShot(0, this, [this] { // once the views have let go
        frame_.while_painting([this] { graphics_.canvas().store().trim(); });
    });
    study_.reset();
    std::ranges::for_each(workspaces(), &Workspace::forget_choice_of_panels);
    using enum Banner::Topic;
    for (const Banner::Topic topic : {run_error, error, warning, remark, notice}) {
        frame_.banner.say(topic, {});
    }
}

void MainWindow::follow_study() {
    const bool opened = !study_;
    if (std::exchange(study_, document_.scene().run.study) == document_.scene().run.study) {
        return;
    }
    for (const Workspace* page : workspaces()) {
        if (page->study() == study_) {
            switch_to(page->objectName());
        }
    }
    if (opened) {
        restore_layout();
    }
}

void MainWindow::keep(Keeping& keeping) {
    for (Workspace* page : workspaces()) {
        page->keep(keeping);
    }
    KeptView& view = keeping.kept.view;
    if (workspace().study() != study_) {
        view.workspace = workspace().objectName().toStdString();
    }
    // The panels settle the views' sizes, so a view of the scene's own keeps them too.
    const bool chosen = workspace().panels_chosen() || !document_.scene().kept.view.panels.empty();
    if ((chosen || view != KeptView{}) && !workspace().bare()) {
        for (const QString& name : workspace().panels()) {
            view.panels.push_back(name.toStdString());
        }
        view.panels.resize(std::max<std::size_t>(view.panels.size(), 1), "none");
    }
}

void MainWindow::restore_layout() try {
    const KeptView& view = document_.scene().kept.view;
    if (!view.workspace.empty()) {
        switch_to(qt(view.workspace));
    }
    QStringList panels;
    std::ranges::transform(view.panels, std::back_inserter(panels), qt);
    if (!panels.isEmpty() && !workspace().bare()) {
        workspace().show_panels(panels);
    }
} catch (const InputError& error) {
    frame_.banner.say(Banner::Topic::error, QString("view.panels: ") + error.what());
}

void MainWindow::show_workspace(int index) {
    classroom_->hide_gallery();
    workspaces_->setCurrentIndex(index);
    for (Workspace* page : workspaces()) {
        // Only the one in front has a say in how small the window can be.
        const auto policy = page == &workspace() ? QSizePolicy::Preferred : QSizePolicy::Ignored;
        page->setSizePolicy(policy, policy);
        for (QAction* action : page->tools()) {
            action->setVisible(page == &workspace());
        }
        for (const QMenu* menu : page->menus()) {
            menu->menuAction()->setVisible(page == &workspace());
        }
    }
    show_title();
}

void MainWindow::show_title() {
    QStringList names{document_.title(), workspace().subject()};
    std::ranges::transform(workspaces(), std::back_inserter(names), &Workspace::subject);
    names.removeAll({});
    setWindowTitle(names.value(0, "Untitled") + "[*] – Kerma");
    setWindowModified(document_.modified());
}

void MainWindow::show_run_messages() {
    const LiveUpdate& update = runner_.latest();
    if (update.state != LiveState::loading) {
        Failure failure = update.failure;
        if (!failure.cause.empty()) {
            failure.cause = in_form_words(failure.cause, document_.scene()).toStdString();
        }
        frame_.report(Banner::Topic::run_error, failure);
    }
    constexpr int most = 4;
    QStringList warnings;
    for (const std::string& warning : update.loaded ? update.loaded->warnings : Warnings{}) {
        warnings << qt(warning);
    }
    if (warnings.size() > most + 1) {
        warnings = warnings.mid(0, most) << QString("… and %1 more.").arg(warnings.size() - most);
    }
    frame_.banner.say(Banner::Topic::warning, warnings.join('\n'));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!may_close_ && document_.modified()) {
        event->ignore();
        files_->when_safe([this] {
            may_close_ = true;
            QTimer::singleShot(0, this, &QWidget::close);
        });
        return;
    }
    if (jobs_.is_writing()) { // an export must not be cut off
        event->ignore();
        QTimer::singleShot(50, this, &QWidget::close);
        return;
    }
    if (recovery_) {
        classroom_->dismiss();
        QSettings settings;
        settings.setValue("geometry", saveGeometry());
        for (const Workspace* page : workspaces()) {
            settings.setValue("layout/" + page->objectName(), page->saveState());
        }
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList names;
    for (const QUrl& url : event->mimeData()->urls()) {
        names << url.toLocalFile();
    }
    files_->open(names);
}

} // namespace kerma::gui
