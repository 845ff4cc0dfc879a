#include "gui/widgets/text.h"

#include "compute/core/figure_text.h"

#include <QLabel>
#include <QLocale>

#include <algorithm>
#include <cmath>

namespace kerma::gui {

QLabel* plain_label(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    return label;
}

QString plain_tip(const QString& text) {
    return "<qt>" + text.toHtmlEscaped() + "</qt>";
}

QString rounded(double value, int digits) {
    const double size = std::abs(value);
    const bool whole = size >= std::pow(10, digits) - 0.5 && size < 1e6;
    const QString text =
        whole ? QString::number(value, 'f', 0) : QString::number(value, 'g', digits);
    return value < 0 ? u'−' + text.mid(1) : text;
}

QString whole_text(std::size_t count) {
    return QLocale(QLocale::English).toString(count).replace(',', QChar(0x202F));
}

QString count_text(double count) {
    if (count < 1000) {
        return QString::number(count, 'f', 0) + ' ';
    }
    const ScaledUnit unit(count, "");
    return QString::number(count * unit.factor, 'f', 1) + ' ' + unit.name;
}

ScaledUnit::ScaledUnit(double typical, const std::string& unit) {
    const QString prefixes = "yzafpnµm kMGT";
    const int plain = static_cast<int>(prefixes.indexOf(' '));
    const int step = typical > 0 && unit != "relative"
                         ? static_cast<int>(std::clamp(std::floor(std::log10(typical) / 3), -8.0,
                                                       unit == "Gy" && typical < 1e5 ? 0.0 : 4.0))
                         : 0;
    factor = std::pow(1000, -step);
    name = (prefixes[plain + step] + qt(unit)).trimmed();
}

QString ScaledUnit::number(const Figure& figure) const {
    return qt(plus_minus(figure * factor));
}

std::vector<double> round_ticks(double low, double high, double count) {
    const double rough = (high - low) / std::max(count, 1.0);
    if (!(rough > 0) || !std::isfinite(rough)) {
        return {};
    }
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double lead = rough / decade;
    const double step = decade * (lead < 1.5 ? 1 : lead < 3.5 ? 2 : lead < 7.5 ? 5 : 10);
    std::vector<double> ticks;
    for (auto i = std::llround(std::ceil(low / step - 1e-9));
         static_cast<double>(i) <= high / step + 1e-9; ++i) {
        ticks.push_back(static_cast<double>(i) * step);
    }
    return ticks;
}

QString power_of_ten(int exponent) {
    if (std::abs(exponent) < 4) {
        return rounded(std::pow(10, exponent));
    }
    const QString raised = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    QString text = "10";
    for (const QChar digit : QString::number(exponent)) {
        text += digit == '-' ? QChar(u'⁻') : raised[digit.digitValue()];
    }
    return text;
}

} // namespace kerma::gui
