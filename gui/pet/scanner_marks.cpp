#include "gui/pet/scanner_marks.h"

#include <ranges>

namespace kerma::gui {

void draw_scanner(const Ink& ink, const Scanner& scanner) {
    // An ideal ring's columns are too many to draw one by one.
    const int every = scanner.type == ScannerType::ring ? scanner.panels / 48 + 1 : 1;
    const glm::dvec2 half = scanner.panel_mm * glm::dvec2{every, 1} / 2.0;
    for (int i = 0; i < scanner.panels; i += every) {
        const PanelPlace own = scanner.panel(i);
        const DMat3 axes = scanner.axes * own.axes;
        const auto point = [&](double across_mm, double along_mm) {
            return scanner.center_mm + scanner.axes * own.face_mm +
                   axes * DVec3{0, across_mm, along_mm};
        };
        // Panels that turn their backs are fainter, lest they hide the patient.
        const double facing = glm::dot(axes[0], ink.projection.camera.axes[2]);
        QColor colour = ink.legible(0x6CA8FF);
        colour.setAlphaF(facing > 0 ? 0.7F : 0.3F);
        ink.painter.setPen(QPen(colour, 1));
        colour.setAlphaF(facing > 0 ? static_cast<float>(0.06 + 0.1 * facing) : 0.03F);
        ink.painter.setBrush(colour);
        ink.painter.drawPolygon(
            QPolygonF{ink.at(point(-half.x, -half.y)), ink.at(point(half.x, -half.y)),
                      ink.at(point(half.x, half.y)), ink.at(point(-half.x, half.y))});
        std::vector<Segment> seams;
        for (int row = 1; facing > 0 && row < std::min(scanner.modules.y, 64); ++row) {
            const double along_mm = row * scanner.module_pitch_mm.y - half.y;
            seams.push_back({point(-half.x, along_mm), point(half.x, along_mm)});
        }
        colour.setAlphaF(0.2F);
        ink.lines(seams, QPen(colour, 1));
    }
}

void draw_response_lines(const Ink& ink, const std::vector<ResponseLine>& lines) {
    constexpr int most_lines = 24;
    const auto pen = [&ink](const KindStyle& style, float opacity) {
        QColor colour = ink.legible(style.colour);
        colour.setAlphaF(opacity);
        return QPen(colour, 1.1, style.dashes);
    };
    for (const ResponseLine& line : lines | std::views::reverse | std::views::take(most_lines)) {
        const KindStyle& style = kind_styles.at(static_cast<std::size_t>(line.kind));
        ink.lines({{line.first_mm, line.second_mm}}, pen(style, 0.6F));
        ink.painter.setPen(Qt::NoPen);
        ink.painter.setBrush(ink.legible(style.colour));
        for (const Vec3& end : {line.first_mm, line.second_mm}) {
            ink.painter.drawEllipse(ink.at(end), 1.8, 1.8);
        }
    }
    const double row = QFontMetricsF(ink.painter.font()).height() + 1;
    QPointF at(ink.rect().right() - 30, 15);
    for (const KindStyle& style : kind_styles) {
        ink.painter.setPen(pen(style, 1));
        ink.painter.drawLine(at, at + QPointF(22, 0));
        ink.text(style.name, at - QPointF(6, 0), Qt::AlignRight);
        at.ry() += row;
    }
}

} // namespace kerma::gui
