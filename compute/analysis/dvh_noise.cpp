#include "compute/analysis/dvh_noise.h"

#include "compute/analysis/dose_slope.h"
#include "compute/core/random.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace kerma {
namespace {

/// Voxels whose dose may lie on either side of the figure, as one normal distribution.
struct Contender {
    double above = 0; ///< its dose less the figure
    double width = 0;
    double sigma = 0;
    double weight = 0; ///< the volume of one voxel
    double count = 1;  ///< of the voxels that it stands for

    /// With `extra` times the noise's variance added.
    double deviation(double extra) const {
        return std::sqrt(width * width + extra * sigma * sigma);
    }
    double chance_above(double shift, double extra) const {
        const double spread = std::numbers::sqrt2 * deviation(extra);
        if (spread == 0) {
            return above > shift ? 1 : above < shift ? 0 : 0.5;
        }
        return std::erfc((shift - above) / spread) / 2;
    }
    /// 1 at the figure, and falling to either side more slowly than any chance does.
    double importance() const {
        const double square = above * above / (width * width + sigma * sigma);
        return 1 / (1 + square * square / 16);
    }
};

/// The most noise that is added, as a multiple of the variance that is there.
constexpr double most_extra = 3;
constexpr double reach_in_deviations = 5;

std::vector<Contender> contenders_for(std::span<const NoisyVoxel> voxels, double dose) {
    std::vector<Contender> all;
    for (const NoisyVoxel& voxel : voxels) {
        const Contender one{voxel.dose - dose, voxel.width, voxel.sigma, voxel.cm3};
        if (std::abs(one.above) < reach_in_deviations * one.deviation(most_extra)) {
            all.push_back(one);
        }
    }
    return all;
}

/// Keeps a thousand, drawn evenly by their importance, which stand for the rest.
void thin_out(std::vector<Contender>& all) {
    constexpr double most_kept = 1024;
    double step = 0;
    for (const Contender& one : all) {
        step += one.importance() / most_kept;
    }
    std::vector<Contender> kept;
    double due = 0.5;
    for (Contender one : all) {
        const double chance = std::min(one.importance() / step, 1.0);
        due += chance;
        if (due >= 1) {
            due -= 1;
            one.count = 1 / chance;
            kept.push_back(one);
        }
    }
    all = std::move(kept);
}

double weight_above(const std::vector<Contender>& all, double shift, double extra) {
    double sum = 0;
    for (const Contender& one : all) {
        sum += one.count * one.weight * one.chance_above(shift, extra);
    }
    return sum;
}

/// How far the figure moves, under more noise, to keep that weight above it.
double shift_under(const std::vector<Contender>& all, double weight, double extra) {
    double reach = 0;
    for (const Contender& one : all) {
        reach = std::max(reach, std::abs(one.above) + reach_in_deviations * one.deviation(extra));
    }
    double low = -reach;
    double high = reach;
    for (int halving = 0; halving < 14; ++halving) {
        const double middle = (low + high) / 2;
        (weight_above(all, middle, extra) > weight ? low : high) = middle;
    }
    return (low + high) / 2;
}

/// A bias grows as the noise's variance to a power p: 1/2 in a flat dose, 1 in a steep one. Twice
/// the variance adds (2^p - 1) of it, and four times adds (2^p + 1) times as much, which gives p.
double bias_of(double twice, double four_times) {
    const double growth = twice == 0 ? 1 : four_times / twice - 2;
    return twice / std::clamp(growth, std::numbers::sqrt2 - 1, 1.0);
}

/// The noise of the voxels at the figure, averaged over their number n. A photon's track scores a
/// row of them at once, so they count as n^(2/3) independent ones.
double spread_of(const std::vector<Contender>& all, double shift) {
    double weights = 0;
    double squares = 0;
    double sigmas = 0;
    for (const Contender& one : all) {
        if (const double deviation = one.deviation(1); deviation > 0) {
            const double off = (one.above - shift) / deviation;
            const double density = one.weight * std::exp(-off * off / 2) / deviation;
            weights += one.count * density;
            squares += one.count * density * density;
            sigmas += one.count * density * one.sigma;
        }
    }
    return weights > 0 ? sigmas / weights / std::cbrt(weights * weights / squares) : 0;
}

/// A voxel and the 26 round it: all that its slope depends on. Beyond the grid they are NaN.
class Neighbourhood {
public:
    Neighbourhood(const NoisyDose& field, std::size_t offset) {
        const IVec3 first = field.grid.voxel(offset) - 1;
        for (std::size_t i = 0; i < doses_.size(); ++i) {
            const IVec3 voxel = first + grid_.voxel(i);
            const bool inside = smallest(voxel) >= 0 && smallest(field.grid.size - voxel) > 0;
            doses_[i] = inside ? field.values[field.grid.offset(voxel)] : NAN;
            sigmas_[i] = inside ? field.sigmas[field.grid.offset(voxel)] : 0;
        }
    }

    /// With as much noise again, which is uniform.
    Neighbourhood redrawn(Random& random) const {
        Neighbourhood drawn = *this;
        Vec4 uniform{0};
        for (int i = 0; i < std::ssize(doses_); ++i) {
            uniform = i % 4 == 0 ? random.draw() : uniform;
            drawn.doses_[i] += std::numbers::sqrt3_v<float> * (2 * uniform[i % 4] - 1) * sigmas_[i];
        }
        return drawn;
    }

    float dose() const { return doses_[middle]; }
    /// From the voxel's middle to its highest corner.
    float rise() const { return glm::dot(glm::abs(dose_slope(grid_, doses_, middle)), Vec3{0.5F}); }

private:
    static constexpr std::size_t middle = 13;
    static inline const Grid grid_{.size = IVec3{3}};
    std::array<float, 27> doses_{}, sigmas_{};
};

/// How far an extreme moves when the noise is drawn again round the voxels that come nearest to it.
double redrawn_error(std::span<const NoisyVoxel> voxels, float NoisyVoxel::* end, double dose,
                     const NoisyDose& field) {
    const double outwards = end == &NoisyVoxel::high ? 1 : -1;
    std::vector<NoisyVoxel> nearest(std::min<std::size_t>(voxels.size(), 16));
    std::ranges::partial_sort_copy(voxels, nearest, [&](const NoisyVoxel& a, const NoisyVoxel& b) {
        return outwards * a.*end > outwards * b.*end;
    });
    std::array<double, 32> moves{};
    moves.fill(-std::numeric_limits<double>::infinity());
    for (const NoisyVoxel& voxel : nearest) {
        const Neighbourhood round(field, voxel.offset);
        // The structure may reach only a part of the way to the corner.
        const float way = round.rise() > 0 ? (voxel.*end - round.dose()) / round.rise() : 0;
        Random random(0, voxel.offset);
        for (double& move : moves) {
            const Neighbourhood drawn = round.redrawn(random);
            const double there = drawn.dose() + std::clamp(way, -1.0F, 1.0F) * drawn.rise();
            move = std::max(move, outwards * (there - dose));
        }
    }
    return std::sqrt(std::inner_product(moves.begin(), moves.end(), moves.begin(), 0.0) /
                     moves.size());
}

} // namespace

double quantile_error(std::span<const NoisyVoxel> voxels, double dose) {
    std::vector<Contender> all = contenders_for(voxels, dose);
    thin_out(all);
    const double weight = weight_above(all, 0, 0);
    const double shift = shift_under(all, weight, 1);
    return std::hypot(bias_of(shift, shift_under(all, weight, most_extra)), spread_of(all, shift));
}

double extreme_error(std::span<const NoisyVoxel> voxels, float NoisyVoxel::* end, double dose,
                     const NoisyDose& field) {
    const auto distance = [&](const NoisyVoxel& voxel) { return std::abs(voxel.*end - dose); };
    const double first_sigma = std::ranges::min(voxels, {}, distance).sigma;
    double count = 0;
    double variances = 0;
    for (const NoisyVoxel& voxel : voxels) {
        if (distance(voxel) <= 3 * std::max<double>(voxel.sigma, first_sigma)) {
            ++count;
            variances += std::pow(voxel.sigma, 2);
        }
    }
    count = std::max(count, 1.0);
    const double of_first = std::max(first_sigma, std::sqrt(variances / count)) *
                            std::sqrt(std::max(2 * std::log(count), 1.0));
    return of_first > 0 ? std::max(of_first, redrawn_error(voxels, end, dose, field)) : 0;
}

} // namespace kerma
