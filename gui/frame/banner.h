#pragma once

#include <QWidget>

#include <functional>
#include <map>

namespace kerma::gui {

/// Messages that float over the foot of their parent. They never move a view or take the keys.
class Banner : public QWidget {
    Q_OBJECT

public:
    /// A message replaces the last one on its topic. A `notice` goes away by itself.
    enum class Topic { run_error, error, warning, offer, remark, notice };

    explicit Banner(QWidget* parent);

    /// An empty text withdraws the topic's message. One that was dismissed stays so while it is
    /// repeated on `run_error` or `warning`, which every update of a run does.
    void say(Topic topic, const QString& text, const QString& action = {},
             const std::function<void()>& act = {});
    QString text(Topic topic) const;

signals:
    void said(kerma::gui::Banner::Topic topic, const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Message {
        QString text;
        QWidget* row = nullptr;
    };

    void dismiss(Topic topic);
    void place();

    std::map<Topic, Message> messages_;
};

} // namespace kerma::gui
