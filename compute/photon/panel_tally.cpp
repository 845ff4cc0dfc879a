#include "compute/photon/panel_tally.h"

namespace kerma::photon {

void PanelTally::reset(Device device, const Scene& scene, double largest_score) {
    grids_.clear();
    std::vector<Panel> panels;
    std::size_t pixels = 0;
    for (const Detector& detector : scene.detectors) {
        const Source& source = source_of(detector, scene);
        const Grid grid = panel_grid(detector, source);
        grids_.emplace_back(detector.name, grid);
        panels.push_back({VoxelFrame(grid), static_cast<int>(&source - scene.sources.data()),
                          static_cast<int>(pixels)});
        pixels += 2 * grid.voxel_count();
    }
    panels_ = {device, panels};
    if (pixels != pixels_.size()) {
        pixels_ = Tally(device, pixels);
    }
    pixels_.reset(largest_score);
}

void PanelTally::connect(DoseScorer& scorer) {
    scorer.panels = panels_.data();
    scorer.panel_count = static_cast<int>(panels_.size());
    scorer.pixels = pixels_.writer();
}

std::vector<DetectorReading> PanelTally::results(std::span<const Figure> totals) const {
    std::vector<DetectorReading> readings;
    std::size_t first = 0;
    for (const auto& [name, grid] : grids_) {
        const std::size_t pixels = grid.voxel_count();
        readings.push_back({name, totals[0], totals[1], totals[0], totals[1], grid,
                            pixels_.means(first, pixels), pixels_.means(first + pixels, pixels)});
        first += 2 * pixels;
        totals = totals.subspan(2);
    }
    return readings;
}

} // namespace kerma::photon
