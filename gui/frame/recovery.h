#pragma once

#include "gui/frame/workspace.h"

#include <QDir>
#include <QLockFile>

namespace kerma::gui {

/// Keeps a copy of unsaved work while the window is open, and offers one that a crash left behind.
/// Each window locks its own copy, so a copy with no live lock is an orphan.
class Recovery : public QObject {
public:
    /// Runs its argument once the open document may be replaced.
    using Guard = std::function<void(const std::function<void()>&)>;

    explicit Recovery(const Frame& frame);
    ~Recovery() override;

    void offer_orphan(const Guard& when_safe);

private:
    void keep();
    void restore(const QString& orphan);

    Frame frame_;
    QDir folder_;
    QString copy_;
    QString offered_;
    bool wanted_ = false;
    QLockFile lock_;
    QTimer delay_;
    QThreadPool writer_; ///< one thread, so that writes and the last removal keep their order
};

} // namespace kerma::gui
