#include "gui/lesson/player.h"

#include "gui/frame/workbench.h"
#include "gui/lesson/window_options.h"
#include "gui/scene/session.h"
#include "gui/widgets/text.h"

#include <QScopedValueRollback>

#include <ranges>

namespace kerma::gui {

LessonPlayer::LessonPlayer(Workbench& window) : QObject(&window), window_(window) {
    const Frame& frame = window.frame();
    connect(&frame.document, &Document::changed, this, &LessonPlayer::follow_document);
    connect(&frame.document, &Document::replaced, this, [this] {
        if (!starting_) {
            close();
        }
    });
    poll_.setInterval(80);
    connect(&poll_, &QTimer::timeout, this, &LessonPlayer::follow_run);
}

void LessonPlayer::open(const QString& name) {
    window_.frame().jobs.run(
        "Opening the lesson",
        [name = name.toStdString()](const Progress&) { return open_lesson(name); },
        [this](const Lesson& lesson) {
            window_.files().when_safe([this, lesson] { start(lesson); });
        });
}

void LessonPlayer::start(Lesson lesson) {
    close();
    lesson_ = std::move(lesson);
    restore_views_ = remember_views(window_);
    const ControlValues values = values_at_step(*lesson_, 0);
    now_ = {0, values, setup_at(*lesson_, 0, values)};
    visited_ = {now_};
    measured_.assign(lesson_->readings.size(), {});
    textbook_ = measured_;
    caught_up_ = false;
    window_.frame().runner.want_figures(true);
    const QScopedValueRollback own_reset(starting_, true);
    window_.frame().document.reset(now_.setup.scene, qt(lesson_->title));
    home_session(window_.frame()).stop_inviting();
    poll_.start();
    emit opened();
    emit changed();
}

void LessonPlayer::close() {
    if (!lesson_) {
        return;
    }
    poll_.stop();
    lesson_.reset();
    restore_views_();
    applied_.clear();
    told_.clear();
    option_meshes_.clear();
    record_.clear();
    predictions_.clear();
    window_.frame().runner.want_figures(false);
    emit opened();
}

void LessonPlayer::go_to(std::size_t step) {
    if (lesson_ && step < lesson_->steps.size()) {
        if (step == now_.step) { // the user may have changed the window since
            applied_.clear();
        }
        move_to(step, values_at_step(*lesson_, step), QString("Step %1").arg(step + 1), -1);
    }
}

void LessonPlayer::set_value(const std::string& control, double value, int gesture) {
    ControlValues values = now_.values;
    values.at(control) = value;
    move_to(now_.step, values, "Change " + qt(control), gesture);
}

void LessonPlayer::move_to(std::size_t step, const ControlValues& values, const QString& what,
                           int gesture) {
    const Frame& frame = window_.frame();
    try {
        now_ = {step, values, setup_at(*lesson_, step, values)};
        std::ranges::copy(option_meshes_, std::back_inserter(now_.setup.scene.meshes));
    } catch (const InputError& error) {
        frame.banner.say(Banner::Topic::error, qt(lesson_->name) + ": " + error.what());
        emit changed();
        return;
    }
    constexpr std::size_t most_kept = 500;
    visited_.push_back(now_);
    if (visited_.size() > most_kept) {
        visited_.erase(visited_.begin());
    }
    caught_up_ = false;
    told_.clear();
    frame.document.edit(what, now_.setup.scene, gesture);
    follow_document();
}

void LessonPlayer::follow_document() {
    if (!lesson_) {
        return;
    }
    Document& document = window_.frame().document;
    if (applying_ && !scene_differs_) { // the Mesh workspace's options are edits of the scene
        const std::vector<SceneMesh>& meshes = document.scene().meshes;
        const auto own = std::ssize(setup_at(*lesson_, now_.step, now_.values).scene.meshes);
        option_meshes_.assign(meshes.begin() + own, meshes.end());
        now_.setup.scene = document.scene();
        visited_.back() = now_;
    }
    const auto newest_first = std::views::reverse(visited_);
    const auto found = std::ranges::find_if(newest_first, [&document](const State& state) {
        return state.setup.scene == document.scene();
    });
    scene_differs_ = found == newest_first.end();
    if (!scene_differs_) {
        now_ = *found;
        document.mark_expendable();
    }
    caught_up_ = false;
    emit changed();
}

bool LessonPlayer::apply_options() {
    const QScopedValueRollback own_edits(applying_, true);
    for (const auto options = now_.setup.options; const auto& [key, value] : options) {
        if (applied_.contains(key) && applied_[key] == value) {
            continue;
        }
        try {
            if (!set_window_option(window_, key, qt(value))) {
                return false;
            }
        } catch (const InputError& error) {
            window_.frame().banner.say(Banner::Topic::error,
                                       qt(lesson_->name + ": window." + key + ": " + error.what()));
        }
        applied_[key] = value;
    }
    return true;
}

void LessonPlayer::follow_run() {
    const Runner& runner = window_.frame().runner;
    const LiveUpdate& live = runner.latest();
    if (live.result_revision != runner.revision()) {
        caught_up_ = runner.at_rest(); // it has failed, or was stopped
        return;
    }
    if (!apply_options()) {
        return;
    }
    const bool at_rest = window_.at_rest();
    if (at_rest && caught_up_) {
        return;
    }
    caught_up_ = at_rest;
    if (std::optional<Figures> figures = window_.workspace().figures()) {
        if (live.figures) {
            figures->insert(live.figures->begin(), live.figures->end());
        }
        measure(*figures);
    }
}

void LessonPlayer::measure(const Figures& figures) {
    for (std::size_t i = 0; i < measured_.size(); ++i) {
        try {
            const LessonReading& reading = lesson_->readings[i];
            measured_[i] = textbook_[i] = std::nullopt;
            textbook_[i] = value_of(*lesson_, reading.textbook, now_.values, figures);
            measured_[i] = value_of(*lesson_, reading.measured, now_.values, figures);
        } catch (const InputError& error) {
            // Until the end a figure may only be late, and the user's own scene may lack it.
            if (caught_up_ && !scene_differs_ && told_.insert(error.what()).second) {
                window_.frame().banner.say(Banner::Topic::error,
                                           qt(lesson_->name) + ": " + error.what());
            }
        }
    }
    if (!scene_differs_) {
        record_[now_.values] = measured_;
    }
    emit changed();
}

std::map<ControlValues, std::map<double, Figure>> LessonPlayer::plotted(std::size_t reading) const {
    const std::string& control = lesson_->readings.at(reading).plot;
    std::map<ControlValues, std::map<double, Figure>> curves;
    for (const auto& [values, figures] : record_) {
        ControlValues others = values;
        others.erase(control);
        if (const std::optional<Figure>& figure = figures.at(reading);
            figure && !(awaits_prediction() && values == now_.values)) {
            curves[others][values.at(control)] = *figure;
        }
    }
    return curves;
}

bool LessonPlayer::awaits_prediction() const {
    return lesson_ && !lesson_->steps[now_.step].predict.empty() &&
           !predictions_.contains(now_.step);
}

std::optional<double> LessonPlayer::prediction() const {
    return predictions_.contains(now_.step) ? predictions_.at(now_.step) : std::nullopt;
}

void LessonPlayer::predict(std::optional<double> value) {
    predictions_[now_.step] = value;
    emit changed();
}

void LessonPlayer::reload(Lesson lesson, std::size_t step) {
    step = std::min(step, lesson.steps.size() - 1);
    start(std::move(lesson));
    go_to(step);
}

bool LessonPlayer::settled() const {
    return !lesson_ || caught_up_;
}

} // namespace kerma::gui
