#include "gui/dose/view_menu.h"

namespace kerma::gui {

ViewMenu::ViewMenu(Session& session, ViewGrid& grid) : QMenu("&View", &grid), session_(session) {
    add_tool({"&Crosshair Tool", "crosshair", Qt::Key_C, "Drag in a slice to move the crosshair"},
             Tool::crosshair);
    add_tool({"&Window and Level Tool", "window", Qt::Key_W,
              "Drag in a slice to change the CT's contrast"},
             Tool::window);
    add_tool(
        {"&Profile Tool", "profile", Qt::Key_P, "Drag a line in a slice to plot the dose along it"},
        Tool::profile);
    tools_ << addSeparator();
    add_switch({"&Dose Wash", "", Qt::Key_D}, &Display::wash);
    add_switch({"&Logarithmic Scale", "", Qt::Key_L}, &Display::logarithmic);
    tools_ << add_switch({"&Isodose Lines", "isodose", Qt::Key_I}, &Display::isodose);
    add_switch({"Structure &Outlines", "", Qt::Key_O}, &Display::outlines);
    add_track_commands();
    tools_ << addSeparator();
    tools_ << add_command(this, {"&Fit Views", "fit", Qt::Key_R, "Fit every view to the scene"},
                          [&grid] {
                              for (View* view : grid.shown_views()) {
                                  view->fit();
                              }
                          });
    add_command(this, {"&Maximise View", "maximise", Qt::Key_M},
                [&grid] { grid.toggle_maximised(grid.current()); });
}

QAction* ViewMenu::add_switch(const Command& command, bool Display::* flag) {
    QAction* action = add_command(this, command, [this, flag] {
        session_.change_display([flag](Display& display) { display.*flag = !(display.*flag); });
    });
    action->setCheckable(true);
    action->setChecked(session_.display().*flag);
    connect(&session_, &Session::display_changed, action,
            [this, action, flag] { action->setChecked(session_.display().*flag); });
    return action;
}

void ViewMenu::add_tool(const Command& command, Tool tool) {
    QAction* action = add_command(this, command, [this, tool] {
        session_.change_display([tool](Display& display) { display.tool = tool; });
    });
    action->setCheckable(true);
    action->setChecked(session_.display().tool == tool);
    connect(&session_, &Session::display_changed, action,
            [this, action, tool] { action->setChecked(session_.display().tool == tool); });
    tools_ << action;
}

void ViewMenu::add_track_commands() {
    tools_ << add_switch({"Photon &Tracks", "tracks", Qt::Key_T}, &Display::tracks);
    QAction* play = add_command(
        this, {"Pla&y Tracks", "play", Qt::Key_Comma, "Play or pause the tracks, flight by flight"},
        [] {});
    play->setCheckable(true);
    tools_ << play;
    tools_ << add_command(
        this, {"&Step Tracks", "step", Qt::Key_Period, "Show each photon's next flight"},
        [this, play] {
            play->setChecked(false);
            step_tracks();
        });
    player_.setInterval(600);
    connect(&player_, &QTimer::timeout, this, &ViewMenu::step_tracks);
    connect(play, &QAction::toggled, this, [this](bool on) {
        if (on) {
            step_tracks();
            player_.start();
        } else {
            player_.stop();
        }
    });
    connect(&session_, &Session::display_changed, play, [this, play] {
        if (!session_.display().tracks && session_.display().track_flights) {
            play->setChecked(false);
            session_.change_display([](Display& display) { display.track_flights.reset(); });
        }
    });
}

void ViewMenu::step_tracks() {
    constexpr int last_step = 12; // few photons fly on after so many; then all is shown
    session_.change_display([](Display& display) {
        const int next = display.track_flights.value_or(0) + 1;
        display.tracks = true;
        display.track_flights = next > last_step ? std::nullopt : std::optional{next};
    });
}

} // namespace kerma::gui
