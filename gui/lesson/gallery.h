#pragma once

#include <QScrollArea>

#include <functional>

namespace kerma::gui {

/// The lessons, the examples and the recent files, as pictures to click. It lies over its parent.
class Gallery : public QScrollArea {
public:
    Gallery(QWidget* parent, std::function<void(const QString&)> open);

    void toggle();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fill();

    std::function<void(const QString&)> open_;
};

} // namespace kerma::gui
