#pragma once

#include "gui/scene/session.h"
#include "gui/widgets/chart.h"

namespace kerma::gui {

/// The selected source's spectrum, or the attenuation of the selected material or object.
/// It hides itself for anything else.
class PhysicsPlot : public ChartView {
public:
    explicit PhysicsPlot(Session& session);

private:
    struct Neutrons {
        Source source;

        bool operator==(const Neutrons&) const = default;
    };

    /// Of a source only its energy is kept, so that a drag does not plot it again.
    using Subject = std::variant<std::monostate, Source, Neutrons,
                                 std::pair<std::string, std::vector<MaterialRecipe>>>;

    Subject subject() const;
    void refresh();

    Session& session_;
    Subject shown_;
    std::stop_source plotting_;
};

} // namespace kerma::gui
