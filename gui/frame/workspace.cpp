#include "gui/frame/workspace.h"

#include "compute/io/files.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/inputs.h"
#include "gui/widgets/text.h"
#include "gui/widgets/theme.h"

#include <QDockWidget>
#include <QTabWidget>

namespace kerma::gui {

void Frame::save(const std::filesystem::path& file, std::function<void()> write) const {
    jobs.run_to_end(
        "Saving " + qt(file.filename()),
        [write = std::move(write), file](const Progress&) {
            write();
            return file;
        },
        [&banner = banner](const std::filesystem::path& saved) {
            banner.say(Banner::Topic::notice, "Saved " + qt(saved));
        });
}

std::stop_source Frame::expose(const QString& title, const std::shared_ptr<Photo>& photo,
                               const std::function<void()>& then) const {
    return jobs.run_in_steps(title, [photo] { return photo->work_for(0.015); }, then);
}

std::filesystem::path Frame::ask_to_export(QWidget* parent, const QString& title,
                                           const QString& name, const QStringList& filters) const {
    bool replaced = false;
    const QObject while_asking;
    QObject::connect(&document, &Document::replaced, &while_asking,
                     [&replaced] { replaced = true; });
    std::filesystem::path file = ask_to_save(parent, title, name, filters);
    if (replaced && !file.empty()) {
        banner.say(Banner::Topic::error, "Not exported: another document has opened meanwhile.");
        return {};
    }
    return file;
}

void Frame::export_as(QWidget* parent, const QString& name, const QStringList& filters,
                      const std::function<void(const std::filesystem::path&)>& write) const {
    if (const auto file = ask_to_export(parent, "Export " + name, name.toLower(), filters);
        !file.empty()) {
        save(file, [write, file] { write(file); });
    }
}

void Frame::export_csv(QWidget* parent, const QString& name, const std::string& csv) const {
    export_as(parent, name, {"CSV (*.csv)"}, [csv](const auto& file) { write_text(file, csv); });
}

void Frame::say_nothing_to_export(const QString& name) const {
    banner.say(Banner::Topic::notice, name + ": there is nothing to export yet.");
}

void Frame::report(Banner::Topic topic, const Failure& failure) const {
    if (failure.of_gpu && runner.device().is_cuda()) {
        banner.say(topic, qt(failure.cause), "Use the CPU",
                   [&runner = runner] { runner.set_device(Device{}); });
    } else {
        banner.say(topic, qt(failure.cause));
    }
}

void Frame::while_painting(const std::function<void()>& draw) const {
    try {
        draw();
    } catch (const std::exception& error) {
        if (const Failure failure(error); banner.text(Banner::Topic::error) != qt(failure.cause)) {
            QTimer::singleShot(0, &banner, [frame = *this, failure] {
                frame.report(Banner::Topic::error, failure);
            });
        }
    }
}

Workspace::Workspace() {
    setWindowFlags(Qt::Widget);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
}

bool Workspace::set_option(const std::string& /*key*/, const QString& /*value*/) {
    throw InputError("the {} workspace has no such option", objectName().toStdString());
}

QStringList Workspace::panels() const {
    QStringList names;
    for (const QDockWidget* dock : findChildren<QDockWidget*>()) {
        const auto* tabs = dock->findChild<QTabWidget*>();
        if (!dock->isHidden()) {
            names << (tabs != nullptr ? tabs->tabText(tabs->currentIndex()) : dock->objectName());
        }
    }
    return names;
}

void Workspace::show_panels(const QStringList& names) {
    QStringList known{"none"};
    for (QDockWidget* dock : findChildren<QDockWidget*>()) {
        known << dock->objectName();
        bool wanted = names.contains(known.last(), Qt::CaseInsensitive);
        for (QTabWidget* tabs : dock->findChildren<QTabWidget*>()) {
            for (int i = 0; i < tabs->count(); ++i) {
                known << tabs->tabText(i);
                if (names.contains(known.last(), Qt::CaseInsensitive)) {
                    tabs->setCurrentIndex(i);
                    wanted = true;
                }
            }
        }
        dock->setVisible(wanted);
    }
    for (const QString& name : names) {
        parse_choice(name, known);
    }
}

void Workspace::set_bare(bool bare) {
    if (bare && !bare_layout_) {
        bare_layout_ = saveState();
        for (QDockWidget* dock : findChildren<QDockWidget*>()) {
            dock->hide();
        }
    } else if (!bare && bare_layout_) {
        restoreState(*std::exchange(bare_layout_, std::nullopt));
    }
}

QDockWidget* Workspace::add_dock(QWidget* content, Qt::DockWidgetArea area,
                                 const Command& command) {
    auto* dock = new QDockWidget(command.text);
    dock->setObjectName(command.text);
    dock->setTitleBarWidget(new QWidget); // its tabs name it
    dock->setWidget(content);
    addDockWidget(area, dock);
    QAction* toggle = dock->toggleViewAction();
    toggle->setIcon(icon(command.icon));
    toggle->setShortcut(command.keys);
    toggle->setToolTip(command.text + " (" + command.keys.toString() + ')');
    connect(toggle, &QAction::triggered, this, [this] { panels_chosen_ = true; });
    return dock;
}

QDockWidget* Workspace::add_side_dock(QWidget* content) {
    content->setMinimumWidth(fontMetrics().horizontalAdvance('x') * 44);
    QDockWidget* dock =
        add_dock(content, Qt::LeftDockWidgetArea, {"Side Panel", "panel", Qt::Key_F9});
    resizeDocks({dock}, {content->minimumWidth() + 24}, Qt::Horizontal);
    return dock;
}

void Workspace::delete_widgets_of(QObject& session) {
    session.disconnect();
    qDeleteAll(findChildren<QDockWidget*>());
    delete centralWidget();
}

std::map<int, WorkspaceKind>& workspace_kinds() {
    static std::map<int, WorkspaceKind> kinds;
    return kinds;
}

} // namespace kerma::gui
