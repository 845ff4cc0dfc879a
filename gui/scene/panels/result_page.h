#pragma once

#include "gui/scene/session.h"
#include "gui/widgets/chart.h"
#include "gui/widgets/result_table.h"

class QBoxLayout;

namespace kerma::gui {

/// A tab under the views: content, and a column of buttons. It refreshes only while it is seen.
class ResultPage : public QWidget {
public:
    /// They also belong in the Export menu.
    const QList<QAction*>& exports() const { return exports_; }

protected:
    explicit ResultPage(Session& session);

    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    /// Side by side, with a divider that the user can move.
    void set_content(const QList<QWidget*>& parts, const QList<int>& shares = {8000, 2000});
    void add_control(QWidget* control);

    /// `name` is the menu's; `label` is the button's.
    void add_export(const QString& name, const QString& label, const std::function<void()>& run);
    void export_table(const QString& name, const ResultTable& table);
    /// As SVG or PDF, or as CSV: the text that `numbers` gives, or else its points.
    void export_chart(const QString& name, const Chart& chart,
                      const std::function<std::string()>& numbers = {});

private:
    const Frame& frame_;
    QBoxLayout* buttons_;
    QList<QAction*> exports_;
};

} // namespace kerma::gui
