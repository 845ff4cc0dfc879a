#include "gui/frame/banner.h"

#include "gui/widgets/controls.h"
#include "gui/widgets/text.h"
#include "gui/widgets/theme.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QTimer>
#include <QToolButton>

namespace kerma::gui {

Banner::Banner(QWidget* parent) : QWidget(parent) {
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins({});
    rows->setSpacing(4);
    parent->installEventFilter(this);
    hide();
}

void Banner::say(Topic topic, const QString& text, const QString& action,
                 const std::function<void()>& act) {
    const bool repeats = topic == Topic::run_error || topic == Topic::warning;
    if (messages_[topic].text == text && (repeats || text.isEmpty())) {
        return;
    }
    dismiss(topic);
    messages_[topic].text = text;
    if (text.isEmpty()) {
        return;
    }

    const bool bad = topic == Topic::run_error || topic == Topic::error;
    const bool warns = topic == Topic::warning;
    auto* row = new QFrame;
    row->setObjectName("message");
    row->setStyleSheet(QString("#message { background: palette(window); border: 1px solid %1; "
                               "border-left-width: 6px; border-radius: 4px; }")
                           .arg(bad     ? "#E5484D"
                                : warns ? "#E2A336"
                                        : "#2F7BDB"));
    auto* line = new QHBoxLayout(row);
    line->setContentsMargins(10, 5, 5, 5);
    auto* sign = new QLabel;
    sign->setPixmap(icon(bad || warns ? "warning" : "info").pixmap(20));
    line->addWidget(sign);
    QLabel* words = plain_label(text);
    words->setWordWrap(true);
    words->setTextInteractionFlags(Qt::TextSelectableByMouse);
    line->addWidget(words, 1);
    if (act) {
        auto* button = new QPushButton(action);
        connect(button, &QPushButton::clicked, this, [this, topic, act] {
            dismiss(topic);
            act();
        });
        line->addWidget(button);
    }
    line->addWidget(
        button_for(add_command(row, {"Dismiss", "close"}, [this, topic] { dismiss(topic); })));
    if (topic == Topic::notice) {
        QTimer::singleShot(4000, row, [this] { dismiss(Topic::notice); });
    }
    messages_[topic].row = row;
    layout()->addWidget(row);
    row->show();
    place();
    emit said(topic, text);
}

QString Banner::text(Topic topic) const {
    const auto found = messages_.find(topic);
    return found != messages_.end() && found->second.row != nullptr ? found->second.text
                                                                    : QString();
}

void Banner::dismiss(Topic topic) {
    if (QWidget* row = std::exchange(messages_[topic].row, nullptr)) {
        layout()->removeWidget(row);
        row->hide();
        row->deleteLater();
        place();
    }
}

void Banner::place() {
    constexpr int clearance = 64; // of the status bar and the probe
    const QSize room = parentWidget()->size();
    const int width = std::min(760, room.width() - 40);
    const int height = layout()->totalHeightForWidth(width);
    setGeometry((room.width() - width) / 2, room.height() - clearance - height, width, height);
    setVisible(layout()->count() > 0);
    raise();
}

bool Banner::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        place();
    }
    return false;
}

} // namespace kerma::gui
