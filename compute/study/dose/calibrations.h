#pragma once

#include "compute/core/error.h"
#include "compute/core/progress.h"
#include "compute/transport/problem.h"

namespace kerma {

/// What one photon gives, where that takes a Monte Carlo run of its own. Each run is kept for as
/// long as it still holds: here, and in calibration_store.h.
class Calibrations {
public:
    explicit Calibrations(Device device) : device_(device) {}

    /// Air kerma times distance squared outside a source's capsule, Gy mm².
    Figure air_kerma_strength(const Source& source, const Spectrum& spectrum, const Scene& scene,
                              Warnings& warnings, const Progress& progress);

    /// An orbit's CTDIvol, Gy.
    Figure ctdi_vol(const Source& source, const Spectrum& spectrum, const Scene& scene,
                    const Progress& progress);

private:
    struct Known {
        Scene scene;
        Spectrum spectrum;
        Figure per_photon;
    };

    Figure recall_or_run(const Scene& scene, const Spectrum& spectrum,
                         const std::function<Figure(const transport::Problem&)>& run);

    Device device_;
    std::vector<Known> known_;
};

} // namespace kerma
