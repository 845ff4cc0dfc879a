#pragma once

#include "compute/lesson/setup.h"
#include "gui/frame/workspace.h"

#include <set>

namespace kerma::gui {

class Workbench;

/// Plays a lesson: turns its step and controls into the document's scene and the window's options,
/// and the run's results into its readings.
class LessonPlayer : public QObject {
    Q_OBJECT

public:
    explicit LessonPlayer(Workbench& window);

    /// Reads `lesson:NAME` or a file on a worker thread, and starts it.
    void open(const QString& name);
    /// Starts a lesson that has been edited, at this step or its last. The scene is asked for no
    /// more.
    void reload(Lesson lesson, std::size_t step);
    /// The scene stays.
    void close();

    /// Null while none is open.
    const Lesson* lesson() const { return lesson_ ? &*lesson_ : nullptr; }
    std::size_t step() const { return now_.step; }
    const ControlValues& values() const { return now_.values; }
    /// Also puts the controls where that step has them.
    void go_to(std::size_t step);
    /// Changes in a row that share a `gesture` make one undo step.
    void set_value(const std::string& control, double value, int gesture = -1);

    /// The user has changed the scene by other means, so the textbook's values may not hold.
    bool scene_differs() const { return scene_differs_; }
    /// For each reading; nothing until there is a result.
    const std::vector<std::optional<Figure>>& measured() const { return measured_; }
    const std::vector<std::optional<Figure>>& textbook() const { return textbook_; }
    /// What a reading gave at each value of its plotted control, for each setting of the others.
    std::map<ControlValues, std::map<double, Figure>> plotted(std::size_t reading) const;

    /// The present step asks for a prediction, so the readings are withheld.
    bool awaits_prediction() const;
    /// Empty if the student has passed over it.
    std::optional<double> prediction() const;
    void predict(std::optional<double> value);
    bool settled() const;

signals:
    /// Another lesson is open, or none.
    void opened();
    void changed();

private:
    struct State {
        std::size_t step = 0;
        ControlValues values;
        LessonSetup setup;
    };

    void start(Lesson lesson);
    void move_to(std::size_t step, const ControlValues& values, const QString& what, int gesture);
    void follow_document();
    void follow_run();
    bool apply_options();
    void measure(const Figures& figures);

    Workbench& window_;
    std::optional<Lesson> lesson_;
    State now_;
    std::vector<State> visited_; ///< so that Undo brings the controls back with the scene
    std::map<std::string, std::string> applied_;
    /// The readings' faults since the last move. Said again, they would replace newer messages.
    std::set<std::string> told_;
    std::function<void()> restore_views_;
    bool scene_differs_ = false;
    std::vector<SceneMesh> option_meshes_; ///< that `window.surface` has added to the scene
    bool starting_ = false;
    bool applying_ = false;
    bool caught_up_ = false;
    std::vector<std::optional<Figure>> measured_, textbook_;
    std::map<ControlValues, std::vector<std::optional<Figure>>> record_;
    std::map<std::size_t, std::optional<double>> predictions_; ///< by step
    QTimer poll_;
};

} // namespace kerma::gui
