#include "gui/detect/image_view.h"

#include <QMouseEvent>

#include <ranges>

namespace kerma::gui {
namespace {

constexpr int most_boxes_drawn = 2000;
constexpr int most_scores_drawn = 100;

QRectF pixel_rect(const PixelBox& box) {
    return {to_point(DVec2(box.corner) - 0.5), QSizeF(box.size.x, box.size.y)};
}

} // namespace

QColor mark_colour(bool selected, bool ambiguous) {
    return selected ? 0x5AD1FF : ambiguous ? 0xFFB84D : 0x4DE07A;
}

QString marker_name(int index) {
    return QString("M%1").arg(index + 1);
}

ImageView::ImageView(DetectSession& session, int sheet) : session_(session), index_(sheet) {
    setObjectName(QString("image %1").arg(sheet + 1));
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setCursor(Qt::CrossCursor);
    setMinimumSize(80, 120);
    connect(&session, &DetectSession::progressed, this, [this] {
        if (this->sheet() != nullptr &&
            std::exchange(fitted_size_, this->sheet()->image.size) != this->sheet()->image.size) {
            fit();
        }
        update();
    });
}

const Sheet* ImageView::sheet() const {
    return index_ < std::ssize(session_.sheets()) ? &session_.sheets()[index_] : nullptr;
}

void ImageView::fit() {
    zoom_ = 1;
    pan_ = {};
    update();
}

QTransform ImageView::placement() const {
    if (sheet() == nullptr) {
        return {};
    }
    const Image& image = sheet()->image;
    const double scale =
        zoom_ * std::min(1.0 * width() / image.size.x, 1.0 * height() / image.size.y);
    const QPointF corner = QRectF(rect()).center() + pan_ - scale * to_point(image.center());
    return {scale, 0, 0, scale, corner.x(), corner.y()};
}

void ImageView::reveal(const DVec2& pixel) {
    const QPointF at = placement().map(to_point(pixel));
    if (!rect().contains(at.toPoint())) {
        pan_ += QRectF(rect()).center() - at;
        update();
    }
}

QPolygonF ImageView::outline_of(const detect::Match& match) const {
    QPolygonF outline;
    for (const DVec2& corner : match.corners(session_.findings().request.pattern->size)) {
        outline << to_point(corner);
    }
    return placement().map(outline);
}

PixelBox ImageView::drawn_box() const {
    const auto edge_at = [this](const QPointF& point) {
        const DVec2 edge = glm::round(to_vector(placement().inverted().map(point)) + 0.5);
        return IVec2(glm::clamp(edge, DVec2{0}, DVec2(sheet()->image.size)));
    };
    const IVec2 from = edge_at(start_);
    const IVec2 to = edge_at(pointer_.value_or(start_));
    return {glm::min(from, to), glm::abs(to - from)};
}

void ImageView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0x0D1015));
    const Ink ink{painter, {{}, {width(), height()}}};
    if (sheet() == nullptr) {
        painter.setPen(QColor(0xAAB2BD));
        painter.drawText(rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         "Drop an image here, or add a detector to the scene to see its "
                         "radiograph.\nFile ▸ Open Example ▸ markers has gold seeds to find.");
        return;
    }
    const std::optional<int> stage = session_.choice().stage;
    const auto stages = session_.stages(index_);
    const QImage& picture =
        stage && *stage < std::ssize(stages) ? stages[*stage].picture : sheet()->picture;
    const QRectF whole = placement().mapRect(pixel_rect({{0, 0}, sheet()->image.size}));
    painter.setRenderHint(QPainter::SmoothPixmapTransform, whole.width() < 3 * picture.width());
    painter.drawImage(whole, picture);
    painter.setRenderHint(QPainter::Antialiasing);
    draw_matches(ink);
    if (gesture_ == Gesture::box) {
        painter.setPen(QPen(mark_colour(true, false), 1.5, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(placement().mapRect(pixel_rect(drawn_box())));
    }
    draw_words(ink);
}

void ImageView::draw_matches(const Ink& ink) const {
    const DetectChoice& choice = session_.choice();
    const auto matches = session_.matches(index_);
    const std::optional<int> marker = session_.selected_marker();
    const std::optional<int> chosen = choice.sheet == index_ ? choice.match
                                      : marker ? session_.markers()[*marker].shadows.at(index_)
                                               : std::nullopt;
    for (int i = 0; const detect::Match& match : matches | std::views::take(most_boxes_drawn)) {
        const bool selected = chosen == i++;
        const QColor colour = mark_colour(selected, match.ambiguous);
        const QPolygonF outline = outline_of(match);
        ink.painter.setBrush(Qt::NoBrush);
        for (const QPen& pen :
             {QPen(QColor(0, 0, 0, 130), selected ? 4.5 : 3),
              QPen(colour, selected ? 2.5 : 1.4, match.ambiguous ? Qt::DashLine : Qt::SolidLine)}) {
            ink.painter.setPen(pen);
            ink.painter.drawPolygon(outline);
            if (match.angle_deg) { // a tick on the template's right side
                const QLineF spoke((outline[1] + outline[2]) / 2, (outline[0] + outline[2]) / 2);
                ink.painter.drawLine(spoke.p1(), spoke.pointAt(0.4));
            }
        }
        const QRectF bounds = outline.boundingRect();
        if ((selected || i <= most_scores_drawn) && ink.rect().contains(bounds.center())) {
            ink.text(QString::number(match.score, 'f', 2),
                     {bounds.center().x(), bounds.bottom() + 1}, Qt::AlignHCenter | Qt::AlignTop,
                     colour);
        }
    }
}

void ImageView::draw_words(const Ink& ink) const {
    const bool current = session_.choice().sheet == index_;
    ink.painter.setPen(Qt::NoPen);
    ink.painter.setBrush(current ? palette().highlight() : QColor(0x6B7480));
    ink.painter.drawRoundedRect(QRectF(8, 8, 4, 14), 2, 2);
    ink.text(sheet()->name, {18, 15}, Qt::AlignLeft);

    const Image& image = sheet()->image;
    const IVec2 pixel{glm::round(to_vector(placement().inverted().map(pointer_.value_or(start_))))};
    QString words;
    if (gesture_ == Gesture::box) {
        words = QString("%1 × %2 pixels").arg(drawn_box().size.x).arg(drawn_box().size.y);
    } else if (pointer_ && glm::clamp(pixel, IVec2{0}, image.size - 1) == pixel) {
        words = QString("%1, %2  ·  %3")
                    .arg(pixel.x)
                    .arg(pixel.y)
                    .arg(rounded(image.at(pixel.x, pixel.y), sheet()->panel ? 3 : 5));
    } else if (!session_.choice().pattern && current) {
        words = "Drag a box round one object. The wheel zooms.";
    }
    ink.text(words, {8, height() - 13.0}, Qt::AlignLeft);
}

void ImageView::zoom(double factor, const QPointF& about) {
    factor = std::clamp(zoom_ * factor, 0.5, 200.0) / zoom_;
    const QPointF fixed = about - QRectF(rect()).center();
    zoom_ *= factor;
    pan_ = fixed + (pan_ - fixed) * factor;
    update();
}

void ImageView::select_at(const QPointF& point) {
    const auto matches = session_.matches(index_);
    std::optional<int> nearest;
    double least = INFINITY;
    for (int i = 0; i < std::ssize(matches); ++i) {
        const QPolygonF outline = outline_of(matches[i]);
        const double distance = QLineF(point, outline.boundingRect().center()).length();
        if (distance < least && (distance < 8 || outline.containsPoint(point, Qt::OddEvenFill))) {
            nearest = i;
            least = distance;
        }
    }
    session_.choose([&](DetectChoice& choice) {
        choice.sheet = index_;
        choice.match = nearest;
    });
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    if (gesture_ != Gesture::none || sheet() == nullptr) {
        return;
    }
    pointer_ = start_ = event->position();
    const bool pans =
        event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier);
    gesture_ = event->button() == Qt::RightButton ? Gesture::zoom
               : pans                             ? Gesture::pan
                                                  : Gesture::box;
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - pointer_.value_or(event->position());
    pointer_ = event->position();
    if (gesture_ == Gesture::pan) {
        pan_ += moved;
    } else if (gesture_ == Gesture::zoom) {
        zoom(std::exp(-moved.y() / 150), start_);
    }
    update();
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (std::exchange(gesture_, Gesture::none) == Gesture::box && sheet() != nullptr) {
        const PixelBox box = drawn_box();
        if ((*pointer_ - start_).manhattanLength() < 5) {
            select_at(start_);
        } else if (box.size.x > 0 && box.size.y > 0) {
            session_.cut_template(index_, box);
        }
    }
    update();
}

void ImageView::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(1.25, event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep}),
         event->position());
}

void ImageView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        gesture_ = Gesture::none;
        update();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    if (gesture_ == Gesture::none) {
        pointer_.reset();
        update();
    }
}

} // namespace kerma::gui
