#include "gui/detect/detect_panels.h"
#include "gui/detect/image_view.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

#include <ranges>

namespace kerma::gui {
namespace {

constexpr int most_rows_of_a_sheet = 500;

/// A row that stands for a match, and sorts by its numbers.
class MatchRow : public QTreeWidgetItem {
public:
    MatchRow(const QStringList& texts, int sheet, int match)
        : QTreeWidgetItem(texts), sheet(sheet), match(match) {}

    bool operator<(const QTreeWidgetItem& other) const override {
        const int column = treeWidget()->sortColumn();
        return std::pair{text(column).toDouble(), text(column)} <
               std::pair{other.text(column).toDouble(), other.text(column)};
    }

    int sheet, match;
};

struct MatchLine {
    QStringList texts;
    int sheet, match;

    bool operator==(const MatchLine&) const = default;
};

class MatchTable : public QTreeWidget {
public:
    MatchTable(DetectSession& session, const QString& name) {
        setObjectName(name);
        setRootIsDecorated(false);
        setAlternatingRowColors(true);
        setUniformRowHeights(true);
        header()->setSortIndicator(-1, Qt::AscendingOrder);
        header()->setSectionsClickable(true);
        header()->setStretchLastSection(false);
        connect(header(), &QHeaderView::sortIndicatorChanged, this, &QTreeWidget::sortItems);
        connect(this, &QTreeWidget::currentItemChanged, &session,
                [&session](QTreeWidgetItem* item) {
                    if (const auto* row = static_cast<const MatchRow*>(item)) {
                        session.choose([row](DetectChoice& choice) {
                            choice.sheet = row->sheet;
                            choice.match = row->match;
                        });
                    }
                });
    }

    /// The first and the last column hold words, and the others numbers.
    void show_lines(const QStringList& headings, const std::vector<MatchLine>& lines,
                    std::optional<int> selected) {
        const QSignalBlocker quiet(this);
        if (std::exchange(lines_, lines) != lines || columnCount() != headings.size()) {
            clear();
            rows_.clear();
            setColumnCount(static_cast<int>(headings.size()));
            setHeaderLabels(headings);
            for (const MatchLine& line : lines) {
                rows_ << new MatchRow(line.texts, line.sheet, line.match);
            }
            for (QTreeWidgetItem* row : rows_ + QList{headerItem()}) {
                for (int column = 1; column + 1 < headings.size(); ++column) {
                    row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
                }
            }
            addTopLevelItems(rows_);
            header()->resizeSections(QHeaderView::ResizeToContents);
            for (int column = 1; column + 2 < headings.size(); ++column) {
                setColumnWidth(column, columnWidth(column) + 8);
            }
        }
        setCurrentItem(rows_.value(selected.value_or(-1)));
    }

private:
    std::vector<MatchLine> lines_;
    QList<QTreeWidgetItem*> rows_;
};

QString decimals(double value, int count = 2) {
    return QString::number(value, 'f', count);
}

void show_matches(const DetectSession& session, MatchTable& table) {
    const DetectChoice& choice = session.choice();
    const bool scales = choice.settings.scales != detect::Range{1, 1};
    const bool in_mm = session.sheet() != nullptr && session.sheet()->image.pixel_mm;
    std::vector<MatchLine> lines;
    std::optional<int> selected;
    for (int s = 0; s < std::ssize(session.sheets()); ++s) {
        const Sheet& sheet = session.sheets()[s];
        for (int m = 0;
             const auto& match : session.matches(s) | std::views::take(most_rows_of_a_sheet)) {
            const DVec2 mm = match.position * sheet.image.pixel_mm.value_or(DVec2{0});
            QStringList texts{sheet.panel ? QString("%1 %2").arg(sheet.name, QString::number(m + 1))
                                          : QString::number(m + 1),
                              decimals(match.score, 3), decimals(match.position.x),
                              decimals(match.position.y),
                              match.angle_deg ? decimals(*match.angle_deg) : "round"};
            texts << (scales ? QStringList{decimals(match.scale, 3)} : QStringList{})
                  << (in_mm ? QStringList{decimals(mm.x), decimals(mm.y)} : QStringList{})
                  << QString(match.ambiguous ? "  ambiguous angle" : "") +
                         (match.reversed ? "  reversed" : "");
            if (choice.sheet == s && choice.match == m) {
                selected = static_cast<int>(lines.size());
            }
            lines.push_back({texts, s, m++});
        }
    }
    table.show_lines(QStringList{"Match", "Score", "x", "y", "Angle, °"}
                         << (scales ? QStringList{"Scale"} : QStringList{})
                         << (in_mm ? QStringList{"x, mm", "y, mm"} : QStringList{}) << "",
                     lines, selected);
}

void show_markers(const DetectSession& session, MatchTable& table) {
    std::vector<MatchLine> lines;
    for (int i = 0; const detect::Marker& marker : session.markers()) {
        const auto seen =
            std::ranges::find_if(marker.shadows, [](auto one) { return one.has_value(); });
        const DVec3& at = marker.position_mm;
        lines.push_back({{marker_name(i++), decimals(at.x), decimals(at.y), decimals(at.z),
                          decimals(marker.residual_mm, 3), marker.ambiguous ? "  ambiguous" : ""},
                         static_cast<int>(seen - marker.shadows.begin()),
                         **seen});
    }
    table.show_lines({"Marker", "x, mm", "y, mm", "z, mm", "Residual, mm", ""}, lines,
                     session.selected_marker());
}

} // namespace

QWidget* make_match_tables(DetectSession& session) {
    auto* matches = new MatchTable(session, "matches");
    auto* markers = new MatchTable(session, "markers");
    QLabel* note = hint();
    note->setObjectName("marker note");
    note->setContentsMargins(6, 2, 6, 2);
    auto* right = new QWidget;
    auto* column = new QVBoxLayout(right);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(markers, 1);
    column->addWidget(note);
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->setSpacing(4);
    row->addWidget(matches, 4);
    row->addWidget(right, 3);

    const auto refresh = [=, &session] {
        show_matches(session, *matches);
        show_markers(session, *markers);
        note->setText(session.marker_note());
        note->setVisible(!session.marker_note().isEmpty());
        right->setHidden(session.choice().shows_file);
    };
    QObject::connect(&session, &DetectSession::progressed, both, refresh);
    refresh();
    return both;
}

} // namespace kerma::gui
