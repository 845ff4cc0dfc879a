#include "gui/dose/panels/side_panels.h"
#include "gui/scene/panels/display_form.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/inputs.h"

#include <QAction>
#include <QBoxLayout>
#include <QInputDialog>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

namespace kerma::gui {
namespace {

enum Mode { show_live, show_both, show_difference, show_gamma, show_ratio };

void load(DoseSession& session, QWidget* parent) {
    const std::filesystem::path file =
        ask_to_open(parent, "Load a Dose", QString("Doses (%1)").arg(volume_patterns));
    if (!file.empty()) {
        session.load_reference(file);
    }
}

QString status_of(const DoseSession& session) {
    const Measurement& measured = session.measurement();
    if (!session.reference()) {
        return "Pin the present result, or load a dose, to compare the live one with.";
    }
    QString name = "Reference: " + session.reference_name() + '.';
    if (!measured.request.result) {
        return name + " The scene has no source, so the views show the reference.";
    }
    if (measured.dose && measured.request.reference && !measured.comparable()) {
        return name +
               QString(" It is in %1, but the live dose is in %2: a source's strength makes the "
                       "difference.")
                   .arg(qt(session.reference()->whole->unit), qt(measured.dose->whole->unit));
    }
    return name;
}

QString scale_text(const Measurement& measured) {
    if (!measured.scale) {
        return {};
    }
    const double noise = measured.request.quantity->uncertainty_percent.value_or(100);
    QString text =
        QString("Multiplied by %1, the live dose fits the reference best. Its noise is %2 %%3.")
            .arg(rounded(*measured.scale, 4), rounded(noise, 2),
                 noise > 2 ? ", which makes the pass rate unreliable" : "");
    if (is_treatment(measured.request.loaded->scene) && std::abs(std::log(*measured.scale)) > 0.4) {
        text += " Is the reference that of one beam, or of one fraction?";
    }
    return text;
}

} // namespace

QWidget* make_compare_panel(DoseSession& session) {
    auto* form = new DisplayForm(session);
    QScrollArea* panel = scrolling(form);
    QAction* pin_action = add_command(
        panel, {"&Pin", "pin", QKeySequence("Ctrl+P"), "Pin this result, to compare the next with"},
        [&session] { session.pin(); });
    add_command(panel, {"&Load…", "open", {}, "Load an RTDOSE or another dose as the reference"},
                [&session, panel] { load(session, panel); });
    QAction* forget = add_command(
        panel, {"&Forget", "remove", {}, "Forget the reference, and unlock the colour scale"},
        [&session] {
            session.forget_reference();
            session.arrange([&session](Display& display) {
                display.locked_top = session.reference() ? display.locked_top : std::nullopt;
            });
        });
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins({});
    for (QAction* action : panel->actions()) {
        row->addWidget(button_for(action, true));
    }
    row->addStretch();
    form->add(buttons);
    auto* which = new ChoiceInput("Reference", {},
                                  [&session](int index) { session.choose_reference(index); });
    QAction* rename = add_command(
        panel, {"Re&name…", "", {}, "Give the reference a name of your own"}, [&session, panel] {
            session.rename_reference(QInputDialog::getText(panel, "Rename Reference", "Name",
                                                           QLineEdit::Normal,
                                                           session.reference_name())
                                         .simplified());
        });
    QAction* recall = add_command(
        panel, {"&Recall Scene", "", {}, "Go back to the scene that gave the reference"},
        [&session] { session.recall_scene(); });
    auto* chooser = new QWidget;
    auto* grid = new QGridLayout(chooser);
    grid->setContentsMargins({});
    grid->addWidget(which, 0, 0, 1, 3);
    grid->addWidget(button_for(rename, true), 1, 0);
    grid->addWidget(button_for(recall, true), 1, 1);
    grid->setColumnStretch(2, 1);
    form->add(chooser);
    QLabel* status = hint();
    form->add(status);

    QWidget* mode = form->add_choice(
        "Show", {"Live dose", "Side by side", "Difference", "Gamma index", "Ratio"},
        [](const Display& display) {
            return display.side_by_side                 ? show_both
                   : display.layer == Layer::difference ? show_difference
                   : display.layer == Layer::gamma      ? show_gamma
                   : display.layer == Layer::ratio      ? show_ratio
                                                        : show_live;
        },
        [](Display& display, int index) {
            display.side_by_side = index == show_both;
            display.layer = index == show_difference ? Layer::difference
                            : index == show_gamma    ? Layer::gamma
                            : index == show_ratio    ? Layer::ratio
                                                     : Layer::dose;
        });
    mode->setToolTip("Side by side, a double click turns to the next orientation");
    form->add(heading("Gamma index"));
    form->add_number(
        "Dose (%)", [](Display& d) -> double& { return d.gamma.dose_percent; }, 0.1, 100);
    form->add_number(
        "Distance (mm)", [](Display& d) -> double& { return d.gamma.distance_mm; }, 0.1, 20);
    form->add_number(
        "Threshold (%)", [](Display& d) -> double& { return d.gamma.threshold_percent; }, 0, 100);
    form->add(hint("Percentages are of the reference's maximum."));
    QLabel* pass = heading({});
    pass->setObjectName("pass rate");
    form->add(pass);
    QLabel* scale = hint();
    scale->setObjectName("best scale");
    form->add(scale);
    form->add_switches({{"Fit the dose's scale for gamma", &Display::fit_scale,
                         "Multiply the live dose by the factor that fits the reference best"}});

    form->follow([=, &session](const Display&) {
        const Measurement& measured = session.measurement();
        status->setText(status_of(session));
        chooser->setVisible(session.reference() != nullptr);
        which->offer(session.reference_names());
        which->setCurrentText(session.reference_name());
        rename->setEnabled(session.reference() != nullptr);
        recall->setEnabled(session.is_pinned());
        pin_action->setEnabled(measured.request.result != nullptr);
        forget->setEnabled(session.reference() != nullptr);
        mode->setEnabled(session.reference() != nullptr);
        scale->setText(scale_text(measured));
        pass->setText(measured.gamma_pass_percent
                          ? "Pass rate: " + QString::number(*measured.gamma_pass_percent, 'f', 1) +
                                " %"
                          : "");
    });
    return panel;
}

} // namespace kerma::gui
