#include "compute/io/volume_file.h"
#include "gui/dose/panels/measure_page.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/inputs.h"

namespace kerma::gui {
namespace {

/// A detector's three images side by side, each with its caption.
class Film : public QWidget {
public:
    void set_frames(QList<std::pair<QImage, QString>> frames) {
        frames_ = std::move(frames);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.fillRect(rect(), palette().base());
        if (frames_.empty()) {
            painter.setPen(palette().color(QPalette::PlaceholderText));
            painter.drawText(rect(), Qt::AlignCenter, "Add a detector to see its radiograph.");
        }
        for (int i = 0; const auto& [image, caption] : frames_) {
            const QRect cell(width() * i++ / 3, 6, width() / 3, height() - 10);
            const QRect room = cell.adjusted(6, 0, -6, -fontMetrics().height() - 3);
            QRect fitted({}, image.size().scaled(room.size(), Qt::KeepAspectRatio));
            fitted.moveCenter(room.center());
            painter.drawImage(fitted, image);
            painter.drawText(cell, Qt::AlignHCenter | Qt::AlignBottom, caption);
        }
    }

private:
    QList<std::pair<QImage, QString>> frames_;
};

class DetectorPage : public MeasurePage {
public:
    explicit DetectorPage(DoseSession& session) : MeasurePage(session) {
        film_->setObjectName("film");
        set_content({film_});
        add_control(which_);
        add_export("Radiograph", "Image", [this] { export_image(); });
    }

private:
    const Radiograph* chosen() const {
        const std::vector<Radiograph>& all = session_.measurement().radiographs;
        return all.empty() ? nullptr : &all.at(std::max(which_->currentIndex(), 0));
    }

    void refresh() override {
        const Measurement& measured = session_.measurement();
        QStringList names;
        for (std::size_t i = 0; i < measured.radiographs.size(); ++i) {
            names << qt(measured.request.result->detectors[i].name);
        }
        if (std::exchange(names_, names) != names) {
            which_->clear();
            which_->addItems(names);
        }
        which_->setVisible(names.size() > 1);
        const Radiograph* shown = chosen();
        if (shown == nullptr) {
            film_->set_frames({});
            return;
        }
        const DetectorReading& reading =
            measured.request.result->detectors.at(which_->currentIndex());
        const ScaledUnit kev(1, "keV/history");
        film_->set_frames({{shown->total_picture, qt(reading.name) + ": all photons"},
                           {shown->primary_picture, "Primary " + kev.text(reading.primary_kev)},
                           {shown->scatter_picture, "Scatter " + kev.text(reading.scatter_kev)}});
    }

    void export_image() {
        if (chosen() == nullptr) {
            say_empty("Radiograph");
            return;
        }
        const Radiograph image = *chosen();
        const auto file =
            ask_to_save(this, "Export Radiograph", "radiograph", {"PNG (*.png)", "NRRD (*.nrrd)"});
        if (file.extension() == ".png") {
            session_.frame().save(file, [image, file] { save_image(image.total_picture, file); });
        } else if (!file.empty()) {
            session_.frame().save(file, [image, file] { write_volume(image.total, file); });
        }
    }

    Film* film_ = new Film;
    ChoiceInput* which_ = new ChoiceInput("detector", {}, [this](int) { refresh(); });
    QStringList names_;
};

} // namespace

MeasurePage* make_detector_page(DoseSession& session) {
    return new DetectorPage(session);
}

} // namespace kerma::gui
