#pragma once

#include <QTreeWidget>

#include <optional>
#include <string>
#include <vector>

namespace kerma::gui {

struct ResultRow {
    struct Cell {
        std::optional<double> value; ///< in the column's unit
        std::optional<double> sigma;
        bool is_count = false; ///< all its digits are shown
    };

    QString name;
    std::vector<Cell> cells;
    QColor colour;               ///< of a swatch, where it is valid
    std::optional<bool> checked; ///< where it has a check box
};

/// Named rows of numbers that change while they are read; a click on a heading sorts them.
class ResultTable : public QTreeWidget {
public:
    ResultTable();

    /// The first heading is that of the names. Selection, order and scrolling are kept.
    void set_rows(const QStringList& headings, std::vector<ResultRow> rows);
    bool empty() const { return rows_.empty(); }

    /// A standard error gets a column of its own.
    std::string csv() const;

private:
    QStringList headings_;
    int widest_ = 0;
    std::vector<ResultRow> rows_;
    std::vector<QTreeWidgetItem*> items_;
};

} // namespace kerma::gui
