#include "gui/detect/detect_panels.h"

#include <QListWidget>

namespace kerma::gui {

QWidget* make_stage_strip(DetectSession& session) {
    constexpr QSize small{96, 60};
    auto* strip = new QListWidget;
    strip->setObjectName("stages");
    strip->setViewMode(QListView::IconMode);
    strip->setMovement(QListView::Static);
    strip->setWrapping(false);
    strip->setFrameShape(QFrame::NoFrame);
    strip->setIconSize(small);
    strip->setGridSize(small + QSize(16, strip->fontMetrics().height() + 8));
    strip->setFixedHeight(strip->gridSize().height() + 8);
    strip->setStyleSheet("QListWidget { padding-top: 6px; }");
    strip->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    strip->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    const auto refresh = [&session, strip, small, shown = QList<qint64>()]() mutable {
        std::vector<StagePicture> pictures;
        if (const Sheet* sheet = session.sheet()) {
            pictures.push_back({"Image", sheet->picture});
            std::ranges::copy(session.stages(session.choice().sheet), std::back_inserter(pictures));
        }
        QList<qint64> keys;
        for (const StagePicture& stage : pictures) {
            keys << stage.picture.cacheKey();
        }
        const QSignalBlocker quiet(strip);
        if (std::exchange(shown, keys) != keys) {
            strip->clear();
            for (const auto& [name, picture] : pictures) {
                const QPixmap scaled = QPixmap::fromImage(
                    picture.scaled(small * 4, Qt::KeepAspectRatio)
                        .scaled(small * 2, Qt::KeepAspectRatio, Qt::SmoothTransformation));
                QIcon untinted(scaled);
                untinted.addPixmap(scaled, QIcon::Selected);
                strip->addItem(new QListWidgetItem(untinted, name));
            }
        }
        const int row = session.choice().stage.value_or(-1) + 1;
        strip->setCurrentRow(row < strip->count() ? row : 0);
        strip->setVisible(!pictures.empty());
    };
    QObject::connect(&session, &DetectSession::progressed, strip, refresh);
    QObject::connect(strip, &QListWidget::currentRowChanged, &session, [&session](int row) {
        session.choose([row](DetectChoice& choice) {
            choice.stage = row > 0 ? std::optional{row - 1} : std::nullopt;
        });
    });
    strip->hide();
    return strip;
}

} // namespace kerma::gui
