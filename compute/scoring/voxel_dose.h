// From the sums in voxels to a Quantity, on the device that holds the tally.
//
// Each voxel's mean score for one history is divided by the voxel's mass. The error of the factor
// that scales it, such as a source's calibration, is common to all voxels, and is added to each in
// quadrature. Errors are summed as integers, so the uncertainty does not depend on the threads.
#pragma once

#include "compute/core/tally.h"
#include "compute/model/quantity.h"

namespace kerma {

class FewScores;
struct VoxelSigmas;

class VoxelDose {
public:
    VoxelDose() = default;
    /// With densities of 1, what is for each g is also for each cm³, as a flux is.
    VoxelDose(Device device, const Grid& grid, const std::vector<float>& densities_g_cm3);

    /// Lighter voxels count as air.
    float air_g_cm3() const { return air_density_; }

    /// The mean relative standard error of the voxels above half the peak, air aside.
    std::optional<double> uncertainty_percent(const Tally& sums) const;

    /// `named` has a key, a title and a unit. It gets the tally's mean for each g, times `factor`.
    std::shared_ptr<const Quantity> quantity(Quantity named, const Tally& sums,
                                             const Figure& factor) const;

private:
    struct Summary {
        float peak_level = 0; ///< a voxel's mean over its density
        std::optional<double> uncertainty_percent;
    };
    FewScores few_scores(const Tally& sums) const;
    Summary summarise(const VoxelSigmas& sigmas) const;

    Grid grid_;
    Buffer<float> densities_;
    float air_density_ = 0;
};

} // namespace kerma
