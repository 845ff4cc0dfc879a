#include "gui/pet/pet_panels.h"
#include "gui/scene/panels/display_rows.h"
#include "gui/widgets/inputs.h"

#include <QLabel>
#include <QScrollArea>

namespace kerma::gui {

QWidget* make_pet_display_panel(PetSession& session) {
    auto* form = new DisplayForm(session);
    add_ct_rows(*form);
    form->add(heading("Activity"));
    form->add_choice("Colours", {"Rainbow", "Viridis", "Inferno"}, &Display::map);
    form->add_slider("Opacity", &Display::opacity);
    QWidget* top = form->add_text(
        "Top (kBq/mL)",
        [](const Display& display) {
            return display.locked_top ? number_text(*display.locked_top) : "";
        },
        [](Display& display, const QString& text) {
            if (!text.isEmpty() && parse_number(text) < 1e-30) {
                throw InputError("the top of the colour scale must be above 0");
            }
            display.locked_top = text.isEmpty() ? std::nullopt : std::optional{parse_number(text)};
        });
    static_cast<QLineEdit*>(top)->setPlaceholderText("the true peak");
    form->add_switches({{"Logarithmic", &Display::logarithmic, "Four decades"},
                        {"True activity", &Display::reference_in_grid, "Beside the image"}});
    add_volume_rows(*form, "Activity");
    form->add(heading("Marks"));
    form->add_switches({{"Lines of response", &Display::tracks, "The newest, in the 3-D view"},
                        {"Shapes", &Display::items, "Sources and objects, with their handles"}});
    form->add_switches({{"Crosshair", &Display::crosshair, "Where the slices meet"},
                        {"Ruler", &Display::ruler, "A scale bar in each slice"}});
    return scrolling(form);
}

} // namespace kerma::gui
