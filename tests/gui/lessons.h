#pragma once

#include "gui/lesson/classroom.h"
#include "tests/gui/window_test.h"

#include <QAbstractButton>
#include <QLabel>

namespace kerma::gui::test {

/// On a small projector.
struct Lessons : testing::Test, TestWindow {
    Lessons() : TestWindow({1280, 720}) {}

    LessonPlayer& player() { return window().classroom().player(); }

    void start(const QString& name) {
        name_ = name;
        keys("Ctrl+G");
        click(find<QAbstractButton>("lesson:" + name));
        arrive();
    }

    void next() {
        keys("PgDown");
        arrive();
    }

    /// Goes through the steps that are left, and the question, to the answer.
    void finish() {
        while (player().step() + 1 < player().lesson()->steps.size()) {
            next();
        }
        keys("PgDown");
        click(find<QAbstractButton>("reveal"));
        EXPECT_FALSE(find<QLabel>("lesson answer").text().isEmpty());
        save_screenshot("lesson " + name_ + " answer");
    }

    /// The figure behind a label that shows it.
    Figure reading(const QString& label) {
        const auto& readings = player().lesson()->readings;
        const auto found = std::ranges::find(readings, label.toStdString(), &LessonReading::label);
        const Figure figure = player().measured().at(found - readings.begin()).value();
        const double shown = find<QLabel>("measured " + label).text().section(' ', 0, 0).toDouble();
        EXPECT_NEAR(shown, figure.value, figure.sigma + 0.006 * figure.value);
        return figure;
    }

    double textbook(const QString& label) {
        return find<QLabel>("textbook " + label).text().toDouble();
    }

    TemporaryFolder folder;

private:
    void arrive() {
        settle();
        EXPECT_EQ(said(Banner::Topic::error) + said(Banner::Topic::run_error), "");
        EXPECT_EQ(window().size(), QSize(1280, 720));
        EXPECT_EQ(said(Banner::Topic::warning), "");
        save_screenshot(QString("lesson %1 %2").arg(name_).arg(player().step() + 1));
    }

    QString name_;
};

} // namespace kerma::gui::test
