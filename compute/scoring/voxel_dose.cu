#include "compute/scoring/voxel_dose.h"

#include "compute/core/launch.h"
#include "compute/core/units.h"
#include "compute/scoring/few_scores.h"

#include <bit>

namespace kerma {
namespace {

/// Schneider's tables turn from air to lung at this density, g/cm³.
constexpr float lightest_tissue = 0.05F;

/// Relative errors are summed as integers, in steps of 2⁻³⁰, spread over this many counters.
constexpr std::uint64_t counters = 64;

/// The quantity but for a constant factor; 0 in air.
KERMA_HD float level_of(const ScoredVoxels& voxels, std::uint64_t i) {
    return voxels.scores.has_score(i) && !voxels.is_air(i)
               ? static_cast<float>(voxels.scores.mean(i)) / voxels.densities[i]
               : 0;
}

struct FindPeak {
    ScoredVoxels voxels;
    std::uint32_t* peak_bits; // positive floats are ordered as their bits are

    KERMA_HD void operator()(std::uint64_t i) const {
        atomic_max(*peak_bits, std::bit_cast<std::uint32_t>(level_of(voxels, i)));
    }
};

struct SumErrors {
    VoxelSigmas sigmas;
    const std::uint32_t* peak_bits;
    std::uint64_t* sums; // error and count, in pairs

    KERMA_HD void operator()(std::uint64_t i) const {
        if (level_of(sigmas.voxels, i) > 0.5F * std::bit_cast<float>(*peak_bits)) {
            std::uint64_t* const pair = sums + 2 * ((i >> 12) % counters);
            atomic_add(pair[0], static_cast<std::uint64_t>(0x1p30 * std::sqrt(sigmas.variance(i)) /
                                                           sigmas.voxels.scores.mean(i)));
            atomic_add(pair[1], 1);
        }
    }
};

struct WriteVoxels {
    VoxelSigmas sigmas;
    double per_level;
    double relative_scale_error;
    float* values;
    float* sigma;
    float* without_air;

    KERMA_HD void operator()(std::uint64_t i) const {
        const ScoredVoxels& voxels = sigmas.voxels;
        if (voxels.densities[i] == 0) {
            return;
        }
        const double factor = per_level / voxels.densities[i];
        const double mean = voxels.scores.mean(i);
        const double scale_error = mean * relative_scale_error;
        values[i] = static_cast<float>(mean * factor);
        sigma[i] =
            static_cast<float>(std::sqrt(sigmas.variance(i) + scale_error * scale_error) * factor);
        without_air[i] = voxels.is_air(i) ? 0 : values[i];
    }
};

} // namespace

VoxelDose::VoxelDose(Device device, const Grid& grid, const std::vector<float>& densities_g_cm3)
    : grid_(grid), densities_(device, densities_g_cm3) {
    // Where there is nothing but air, air is what the user wants to see.
    const float densest = *std::max_element(densities_g_cm3.begin(), densities_g_cm3.end());
    air_density_ = densest >= lightest_tissue ? lightest_tissue : std::max(densest / 2, 1e-30F);
}

FewScores VoxelDose::few_scores(const Tally& sums) const {
    KERMA_EXPECT(sums.size() == densities_.size());
    return {densities_.device(), grid_, {sums.reader(), densities_.data(), air_density_}};
}

VoxelDose::Summary VoxelDose::summarise(const VoxelSigmas& sigmas) const {
    const Device device = densities_.device();
    Buffer<std::uint32_t> peak_bits(device, 1);
    Buffer<std::uint64_t> errors(device, 2 * counters);
    launch(device, densities_.size(), FindPeak{sigmas.voxels, peak_bits.data()});
    launch(device, densities_.size(), SumErrors{sigmas, peak_bits.data(), errors.data()});

    std::array<std::uint64_t, 2> total{};
    const std::vector<std::uint64_t> pairs = errors.to_host();
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        total.at(i % 2) += pairs[i];
    }
    Summary summary{std::bit_cast<float>(peak_bits.read(0)), std::nullopt};
    if (total[1] > 0) {
        summary.uncertainty_percent =
            100 * 0x1p-30 * static_cast<double>(total[0]) / static_cast<double>(total[1]);
    }
    return summary;
}

std::optional<double> VoxelDose::uncertainty_percent(const Tally& sums) const {
    return summarise(few_scores(sums).sigmas()).uncertainty_percent;
}

std::shared_ptr<const Quantity> VoxelDose::quantity(Quantity named, const Tally& sums,
                                                    const Figure& factor) const {
    const FewScores few = few_scores(sums);
    const Device device = densities_.device();
    const double per_level = factor.value * mm3_per_cm3 / grid_.voxel_volume_mm3();
    named.grid = grid_;
    named.mean = {device, sums.size()};
    named.sigma = {device, sums.size()};
    named.mean_without_air = {device, sums.size()};
    launch(device, sums.size(),
           WriteVoxels{.sigmas = few.sigmas(),
                       .per_level = per_level,
                       .relative_scale_error = factor.sigma / factor.value,
                       .values = named.mean.data(),
                       .sigma = named.sigma.data(),
                       .without_air = named.mean_without_air.data()});
    const Summary summary = summarise(few.sigmas());
    named.peak = static_cast<float>(summary.peak_level * per_level);
    named.uncertainty_percent = summary.uncertainty_percent;
    return std::make_shared<const Quantity>(std::move(named));
}

} // namespace kerma
