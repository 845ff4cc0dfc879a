#include "gui/neutron/neutron_panels.h"

#include "compute/study/neutron/neutron_output.h"
#include "compute/study/neutron/problem_maker.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace kerma::gui {
namespace {

class Readout : public QWidget {
public:
    Readout(NeutronSession& session, QAction* choose_library, QAction* open_example)
        : session_(session), library_(button_for(choose_library, true)),
          example_(button_for(open_example, true)) {
        example_->setObjectName("open a sphere");
        headline_->setObjectName("k");
        verdict_->setObjectName("verdict");
        details_->setObjectName("details");
        advice_->setObjectName("advice");
        library_->setObjectName("choose library");
        QFont large = font();
        large.setPointSizeF(1.6 * large.pointSizeF());
        headline_->setFont(large);
        verdict_->setToolTip("Critical means that k is within three standard errors of 1");
        details_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        advice_->setWordWrap(true);

        auto* row = new QHBoxLayout;
        row->setSpacing(14);
        row->addWidget(headline_);
        row->addWidget(verdict_, 0, Qt::AlignVCenter);
        row->addWidget(example_);
        row->addWidget(details_, 1);
        row->addWidget(library_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(10, 4, 10, 4);
        column->setSpacing(2);
        column->addLayout(row);
        column->addWidget(advice_);
        connect(&session.frame().runner, &Runner::updated, this, &Readout::refresh);
        refresh();
    }

private:
    void refresh() {
        const Scene& scene = session_.scene();
        const bool ours = scene.run.study == Study::neutron;
        const bool failed = session_.live().state == LiveState::failed;
        const NeutronResult* result = failed ? nullptr : session_.result();
        library_->setVisible(ours && needs_library(scene));
        example_->setVisible(!ours);
        verdict_->setVisible(result != nullptr && result->k);
        const bool over = session_.live().state == LiveState::finished;
        QStringList warnings;
        std::ranges::transform(result != nullptr && over ? neutron_warnings(*result) : Warnings{},
                               std::back_inserter(warnings), qt);
        if (!session_.dragging()) { // the views must keep their size under the pointer
            advice_->setText(warnings.join(' '));
            advice_->setVisible(!warnings.isEmpty());
        }
        if (result != nullptr) {
            show_result(*result);
            return;
        }
        headline_->setText(ours ? "No result" : "No neutrons");
        details_->setText(!ours ? "Or select Run in the scene, and set its study to neutron."
                          : library_->isVisibleTo(this) && scene.neutron.ace.empty()
                              ? "This scene needs nuclear data in ACE files."
                          : scene.neutron.mode == NeutronMode::fixed_source && !failed
                              ? "Add a source."
                              : "");
    }

    void show_result(const NeutronResult& result) {
        const QString leakage = ScaledUnit().number(result.leakage * 100) + " %";
        const QString data = result.groups == 0   ? "continuous energy"
                             : result.groups == 1 ? "one group"
                                                  : QString("%1 groups").arg(result.groups);
        if (!result.k) {
            headline_->setText("Leakage " + leakage);
            details_->setText("fixed source  ·  " + data);
            return;
        }
        const auto [k, sigma] = *result.k;
        headline_->setText("k = " + qt(k_text(*result.k)));
        const auto [word, colour] = result.settling     ? std::pair{"settling", "#9AA5B1"}
                                    : k < 1 - 3 * sigma ? std::pair{"subcritical", "#6CB2F5"}
                                    : k > 1 + 3 * sigma ? std::pair{"supercritical", "#FF8A6B"}
                                                        : std::pair{"critical", "#7DD87A"};
        if (verdict_->text() != word) {
            verdict_->setText(word);
            verdict_->setStyleSheet(QString("color: #14171B; background: %1; border-radius: 4px; "
                                            "padding: 2px 8px")
                                        .arg(colour));
        }
        details_->setText(QString("batch %1 of %2  ·  leakage %3  ·  %4")
                              .arg(result.batches.size())
                              .arg(result.inactive + session_.live().loaded->scene.neutron.active)
                              .arg(result.leakage.value > 0 ? leakage : "0", data));
    }

    NeutronSession& session_;
    QLabel* headline_ = plain_label();
    QLabel* verdict_ = plain_label();
    QLabel* details_ = plain_label();
    QLabel* advice_ = plain_label();
    QToolButton* library_;
    QToolButton* example_;
};

} // namespace

QWidget* make_readout(NeutronSession& session, QAction* choose_library, QAction* open_example) {
    return new Readout(session, choose_library, open_example);
}

} // namespace kerma::gui
