#include "compute/analysis/dvh.h"

#include "compute/analysis/dose_slope.h"
#include "compute/analysis/dvh_noise.h"
#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/core/threads.h"
#include "compute/core/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <ranges>
#include <regex>
#include <utility>

namespace kerma {
namespace {

/// Bins are the leading bits of a float, 2048 to each factor of two, since doses span decades and
/// come in any unit. They reach down to 2^-24 of the greatest.
class Bins {
public:
    explicit Bins(float max)
        : floor_(std::max(std::ldexp(max, -24), std::numeric_limits<float>::min())),
          sums_(index(max) + 1) {}

    void add(float dose, double cm3) {
        Sum& sum = sums_[std::min(index(dose), sums_.size() - 1)];
        sum.cm3 += cm3;
        sum.least_dose = std::min(sum.least_dose, dose);
    }

    std::vector<DvhPoint> cumulative() const {
        std::vector<DvhPoint> steps;
        double cm3 = 0;
        for (const Sum& sum : std::views::reverse(sums_)) {
            if (sum.cm3 > 0) {
                steps.push_back({sum.least_dose, cm3 += sum.cm3});
            }
        }
        std::ranges::reverse(steps);
        return steps;
    }

private:
    struct Sum {
        double cm3 = 0;
        float least_dose = INFINITY;
    };

    std::size_t index(float dose) const {
        const auto leading_bits = [](float value) {
            return std::bit_cast<std::uint32_t>(value) >> 12;
        };
        return leading_bits(std::max(dose, floor_)) - leading_bits(floor_);
    }

    float floor_;
    std::vector<Sum> sums_;
};

/// The n-th of a series of points that fill a cube from -1/2 to 1/2 evenly, and never line up: its
/// steps are the powers of 1/g, where g⁴ = g + 1.
Vec3 scattered_point(std::uint32_t n) {
    const glm::uvec3 steps{0xD1B54A33U, 0xABC98389U, 0x8CB92BA7U};
    return Vec3(IVec3(steps * n)) * 0x1p-32F;
}

/// Puts one point of each cell into the bins, and returns the voxels' parts.
std::vector<NoisyVoxel> sample(const StructureCells& structure, const Grid& grid,
                               std::span<const float> dose, std::span<const float> sigma,
                               Bins& bins) {
    const Vec3 parts(structure.parts);
    const double cell_cm3 = grid.voxel_volume_mm3() / mm3_per_cm3 / product(structure.parts);
    std::vector<NoisyVoxel> voxels;
    std::uint32_t sampled = 0;
    for (auto cell = structure.cells.begin(); cell != structure.cells.end();) {
        const std::uint32_t voxel = cell->voxel;
        const auto end = std::find_if(cell, structure.cells.end(),
                                      [voxel](const auto& next) { return next.voxel != voxel; });
        const std::span cells(std::exchange(cell, end), end);
        if (!std::isfinite(dose[voxel])) { // some files mark "no dose here" with NaN
            continue;
        }
        const Vec3 step = dose_slope(grid, dose, voxel) / parts;
        const float range = std::abs(step.x) + std::abs(step.y) + std::abs(step.z);
        NoisyVoxel part{.low = INFINITY, .high = -INFINITY, .offset = voxel};
        double cm3 = 0;
        double rises = 0;
        double squares = 0;
        for (const auto& [same_voxel, fraction, place] : cells) {
            const float rise = glm::dot(step, Vec3(place) + 0.5F - parts / 2.0F);
            const float middle = dose[voxel] + rise;
            // Where the structure's dose is least, it fills the upper part of a cell.
            const float reach = range * (fraction - 0.5F);
            const float point = middle + glm::dot(step, scattered_point(sampled++));
            const float least = std::min(dose[voxel], 0.0F); // rounding must not take it below 0
            part.low = std::min(part.low, std::max(middle - reach, least));
            part.high = std::max(part.high, middle + reach);
            bins.add(point, cell_cm3 * fraction);
            cm3 += cell_cm3 * fraction;
            rises += cell_cm3 * fraction * rise;
            squares += cell_cm3 * fraction * rise * rise;
        }
        const double mean_rise = rises / cm3;
        const DVec3 across(step);
        part.dose = static_cast<float>(dose[voxel] + mean_rise);
        part.width = static_cast<float>(std::sqrt(
            std::max(squares / cm3 - mean_rise * mean_rise, 0.0) + glm::dot(across, across) / 12));
        part.cm3 = static_cast<float>(cm3);
        part.sigma = sigma.empty() ? 0 : sigma[voxel];
        voxels.push_back(part);
    }
    return voxels;
}

/// The error of a calibration is in every voxel's sigma, and no averaging lessens it. It is at
/// most the relative error of the surest voxel.
double shared_relative_error(std::span<const float> dose, std::span<const float> sigma) {
    float least = 1;
    for (std::size_t i = 0; i < sigma.size(); ++i) {
        if (sigma[i] > 0 && sigma[i] < least * dose[i]) {
            least = sigma[i] / dose[i];
        }
    }
    return least < 1 ? least : 0;
}

Bins bins_for(const StructureCells& structure, std::span<const float> dose) {
    float hottest = 0;
    for (const StructureCells::Cell& cell : structure.cells) {
        if (std::isfinite(dose[cell.voxel])) {
            hottest = std::max(hottest, dose[cell.voxel]);
        }
    }
    // A slope can take a corner to twice its voxel's dose.
    return Bins(2 * std::min(hottest, std::numeric_limits<float>::max() / 2));
}

/// Within the grid, the cells' volume is the structure's only to about a thousandth.
double rest_cm3(const Structure& structure, double inside_cm3) {
    return inside_cm3 < 0.998 * structure.volume_cm3 ? structure.volume_cm3 - inside_cm3 : 0;
}

Dvh make_dvh(const Structure& structure, std::span<const NoisyVoxel> voxels, const Bins& bins) {
    Dvh dvh{structure.name, structure.volume_cm3, structure.volume_cm3};
    if (voxels.empty()) {
        return dvh;
    }
    double integral = 0;
    double inside_cm3 = 0;
    dvh.min = voxels.front().low;
    dvh.max = voxels.front().high;
    for (const NoisyVoxel& voxel : voxels) {
        integral += double{voxel.dose} * voxel.cm3;
        inside_cm3 += voxel.cm3;
        dvh.min = std::min<double>(dvh.min, voxel.low);
        dvh.max = std::max<double>(dvh.max, voxel.high);
    }
    dvh.mean = integral / inside_cm3;
    // A structure that is smaller than a cell has no extent to measure them by.
    dvh.min = std::min(dvh.min, dvh.mean);
    dvh.max = std::max(dvh.max, dvh.mean);
    dvh.steps = bins.cumulative();
    for (DvhPoint& step : dvh.steps) { // a cell's point may lie outside the structure
        step.dose = std::clamp(step.dose, dvh.min, dvh.max);
    }
    dvh.outside_cm3 = rest_cm3(structure, inside_cm3);

    dvh.least = DvhFigure{dvh.min};
    dvh.greatest = DvhFigure{.dose = dvh.max, .biased_up = true};
    dvh.d95 = DvhFigure{dvh.dose_to_percent(95)};
    if (const std::optional<double> d2cc = dvh.dose_to_cm3(2)) {
        dvh.d2cc = DvhFigure{.dose = *d2cc, .biased_up = *d2cc > dvh.mean};
    }
    return dvh;
}

void add_noise(Dvh& dvh, std::span<const NoisyVoxel> voxels, const NoisyDose& field,
               double shared_error) {
    const auto set = [shared_error](DvhFigure& figure, double error) {
        figure.sigma = std::max(error, shared_error * figure.dose);
    };
    set(*dvh.least, extreme_error(voxels, &NoisyVoxel::low, dvh.min, field));
    set(*dvh.greatest, extreme_error(voxels, &NoisyVoxel::high, dvh.max, field));
    set(*dvh.d95, quantile_error(voxels, dvh.d95->dose));
    if (dvh.d2cc) {
        set(*dvh.d2cc, quantile_error(voxels, dvh.d2cc->dose));
    }
    for (std::optional<DvhFigure>& figure : dvh.asked) {
        if (figure) {
            set(*figure, quantile_error(voxels, figure->dose));
        }
    }
    // One particle scores in a row of voxels, of which n have about the cube root of n in a row.
    DVec3 sums{0};
    for (const NoisyVoxel& voxel : voxels) {
        const double cm3 = voxel.cm3;
        sums += DVec3{cm3, cm3 * cm3, cm3 * cm3 * voxel.sigma * voxel.sigma};
    }
    dvh.mean_sigma = std::sqrt(sums.z * std::cbrt(sums.x * sums.x / sums.y)) / sums.x;
}

} // namespace

std::optional<double> DvhFigure::histories_factor() const {
    if (dose <= 0 || !sigma) {
        return std::nullopt;
    }
    const double likely = biased_up ? std::max(dose - *sigma, dose / 2) : dose + *sigma;
    // An error falls as the root of the histories, or faster. With a margin, and rounded up to one
    // digit.
    const double factor = 1.5 * std::max(std::pow(*sigma / (most_relative_error * likely), 2), 1.0);
    const double decade = std::pow(10, std::floor(std::log10(factor)));
    return decade * std::ceil(factor / decade);
}

std::string DvhFigure::need() const {
    const std::optional<double> factor = histories_factor();
    return factor ? fmt::format("about {:.0f} times the histories", *factor)
                  : "more histories, since nothing has been scored there";
}

double Dvh::dose_to_percent(double percent) const {
    return empty() ? 0 : dose_to_cm3(steps.front().volume_cm3 * percent / 100).value_or(min);
}

std::optional<double> Dvh::dose_to_cm3(double cm3) const {
    const auto beyond = std::ranges::partition_point(
        steps, [cm3](const DvhPoint& step) { return step.volume_cm3 >= cm3 * (1 - 1e-9); });
    return beyond == steps.begin() ? std::nullopt : std::optional{std::prev(beyond)->dose};
}

double Dvh::percent_at_least(double dose) const {
    const auto step = std::ranges::lower_bound(steps, dose, {}, &DvhPoint::dose);
    return step == steps.end() ? 0 : 100 * step->volume_cm3 / steps.front().volume_cm3;
}

std::optional<double> Dvh::v20_percent(std::string_view unit) const {
    return unit == "Gy" && !empty() ? std::optional{percent_at_least(20)} : std::nullopt;
}

std::vector<glm::dvec2> Dvh::curve() const {
    constexpr int count = 100;
    std::vector<glm::dvec2> points{{0, 100}};
    for (int i = count; i >= 0; --i) {
        const double percent =
            100 * glm::smoothstep(0.0, 1.0, 1.0 * i / count); // closer at the two ends
        points.emplace_back(i == 0 ? max : dose_to_percent(percent), percent);
    }
    return points;
}

DvhMetric DvhMetric::parse(std::string_view text) {
    static const std::regex form(
        R"((d|v)\s*([0-9.]+(?:e-?[0-9]+)?)\s*(|%|cc|cm3|cm³|(|c|m|u|µ|n|p|f)gy))");
    const std::string lower = to_lower(trim(text).substr(0, 40));
    std::smatch parts;
    const double number =
        std::regex_match(lower, parts, form) ? to_number(parts.str(2)).value_or(0) : 0;
    const std::string unit = parts.str(3);
    if (number > 0 && parts[1] == "v" && (unit.empty() || parts[4].matched)) {
        static const std::map<std::string, int> powers{
            {"", 0}, {"c", -2}, {"m", -3}, {"u", -6}, {"µ", -6}, {"n", -9}, {"p", -12}, {"f", -15}};
        return {Kind::percent_at_dose, number * std::pow(10, powers.at(parts.str(4)))};
    }
    const bool of_percent = unit.empty() || unit == "%";
    if (number > 0 && parts[1] == "d" && !parts[4].matched && (number <= 100 || !of_percent)) {
        return {of_percent ? Kind::dose_to_percent : Kind::dose_to_cm3, number};
    }
    throw InputError("'{}' is no column. Write D50 for the dose to half of the volume, D0.5cc for "
                     "that to 0.5 cm³, or V5mGy for the share that gets 5 mGy",
                     text);
}

MeanChange change_of_mean(const Dvh& dvh, const Dvh& reference) {
    // Both the runs' or both the voxels', since those are weighted alike.
    const bool scored = dvh.scored_mean && reference.scored_mean;
    if (!scored && (dvh.empty() || reference.empty())) {
        return {reference.mean_figure()};
    }
    const Figure now = scored ? *dvh.scored_mean : Figure{dvh.mean, dvh.mean_sigma};
    const Figure before =
        scored ? *reference.scored_mean : Figure{reference.mean, reference.mean_sigma};
    MeanChange change{before,
                      Figure{now.value - before.value, std::hypot(now.sigma, before.sigma)}};
    if (before.value > 0) {
        const double ratio = now.value / before.value;
        change.percent =
            Figure{ratio - 1, std::hypot(now.sigma, ratio * before.sigma) / before.value} * 100;
    }
    return change;
}

double volume_outside_cm3(const Structure& structure, const Grid& grid) {
    const StructureCells inside = cut_into_cells(structure, grid);
    double cells = 0;
    for (const StructureCells::Cell& cell : inside.cells) {
        cells += cell.fraction;
    }
    return rest_cm3(structure,
                    cells / product(inside.parts) * grid.voxel_volume_mm3() / mm3_per_cm3);
}

std::vector<Dvh> make_dvhs(const StructureSet& set, std::span<const StructureCells> cells,
                           const Grid& grid, std::span<const float> dose,
                           std::span<const float> sigma, std::span<const DvhMetric> metrics) {
    const double shared_error = shared_relative_error(dose, sigma);
    std::vector<Dvh> dvhs(set.structures.size());
    parallel_for(dvhs.size(), [&](std::size_t i) {
        Bins bins = bins_for(cells[i], dose);
        const std::vector<NoisyVoxel> voxels = sample(cells[i], grid, dose, sigma, bins);
        dvhs[i] = make_dvh(set.structures[i], voxels, bins);
        for (const auto& [kind, value] : metrics) {
            using enum DvhMetric::Kind;
            const std::optional<double> found =
                dvhs[i].empty() || kind == percent_at_dose ? std::nullopt
                : kind == dose_to_cm3                      ? dvhs[i].dose_to_cm3(value)
                                                           : dvhs[i].dose_to_percent(value);
            dvhs[i].asked.push_back(
                found ? std::optional{DvhFigure{.dose = *found, .biased_up = *found > dvhs[i].mean}}
                      : std::nullopt);
        }
        if (!sigma.empty() && !voxels.empty()) {
            add_noise(dvhs[i], voxels, {grid, dose, sigma}, shared_error);
        }
    });
    return dvhs;
}

std::optional<std::string> unsettled_note(std::span<const Dvh> dvhs) {
    int count = 0;
    std::string nearest;
    double least_factor = INFINITY;
    for (const Dvh& dvh : dvhs) {
        for (const DvhColumn& column : dvh_columns) {
            if (const auto& figure = dvh.*column.figure; figure && !figure->settled()) {
                const double factor = figure->histories_factor().value_or(INFINITY);
                if (++count == 1 || factor < least_factor) {
                    least_factor = factor;
                    nearest =
                        fmt::format("{} of '{}' needs {}", column.title, dvh.name, figure->need());
                }
            }
        }
    }
    if (count == 0) {
        return std::nullopt;
    }
    return fmt::format("Noise makes {} uncertain by over {:g} %, so {} left empty. {}{}.",
                       count == 1 ? "one figure" : fmt::format("{} figures", count),
                       100 * DvhFigure::most_relative_error, count == 1 ? "it is" : "they are",
                       count == 1 ? "" : "The nearest: ", nearest);
}

} // namespace kerma
