#pragma once

#include "compute/model/dose_result.h"
#include "compute/model/scene.h"
#include "compute/photon/dose_observer.h"

namespace kerma::photon {

/// The images of a scene's detectors.
class PanelTally {
public:
    /// Places the panels, and empties them.
    void reset(Device device, const Scene& scene, double largest_score);

    /// Sets the scorer's panels and pixels.
    void connect(DoseScorer& scorer);
    void close_block(std::uint64_t histories) { pixels_.close_block(histories); }

    /// `totals` has primary and scatter for each panel.
    std::vector<DetectorReading> results(std::span<const Figure> totals) const;

private:
    std::vector<std::pair<std::string, Grid>> grids_;
    Buffer<Panel> panels_;
    Tally pixels_;
};

} // namespace kerma::photon
