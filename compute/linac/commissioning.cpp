#include "compute/linac/commissioning.h"

#include "compute/core/stages.h"
#include "compute/core/text.h"
#include "compute/linac/machine_head.h"
#include "compute/linac/water_dose.h"

#include <Eigen/Cholesky>
#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace kerma::linac {
namespace {

using Kind = BeamScan::Kind;

/// Beyond this radius the primary collimator, which differs much between makes, shapes the fluence.
constexpr double collimator_mm = 210;

/// A scan with few enough points, and how closely each is to be met.
struct Target {
    BeamScan scan, whole;
    std::vector<double> tolerances; ///< in the readings' unit
    double highest = 0, peak_mm = 0;
};

/// A point is kept where the curve has gone far enough, in position or in dose.
Target target_of(const BeamScan& scan) {
    const auto top = std::ranges::max_element(scan.values);
    Target target{.scan = {scan.kind, scan.title},
                  .whole = scan,
                  .highest = *top,
                  .peak_mm = scan.positions_mm[top - scan.values.begin()]};
    const std::vector<double>& x = scan.positions_mm;
    const double stride_mm = std::max((x.back() - x.front()) / 24, 2.0);
    for (std::size_t i = 0; i < x.size(); ++i) {
        const bool is_near =
            !target.tolerances.empty() && i + 1 < x.size() &&
            std::hypot((x[i] - target.scan.positions_mm.back()) / stride_mm,
                       (scan.values[i] - target.scan.values.back()) / (0.08 * *top)) < 1;
        if ((is_near && scan.kind != Kind::output) || scan.points[i].at_mm.z < 1) {
            continue;
        }
        const auto before = std::ranges::lower_bound(x, x[i] - 1.2) - x.begin();
        const auto after = std::ranges::upper_bound(x, x[i] + 1.2) - x.begin() - 1;
        const std::size_t low = std::min<std::size_t>(before, i > 0 ? i - 1 : 0);
        const std::size_t high = std::max<std::size_t>(after, std::min(i + 1, x.size() - 1));
        const double slope = scan.kind == Kind::output || x[high] == x[low]
                                 ? 0
                                 : (scan.values[high] - scan.values[low]) / (x[high] - x[low]);
        // Detectors disturb the first millimetres, and positions are good to half of one.
        const double share = scan.kind == Kind::output    ? 0.002
                             : scan.kind == Kind::profile ? 0.006
                             : x[i] < 5                   ? 0.015
                                                          : 0.003;
        target.scan.points.push_back(scan.points[i]);
        target.scan.positions_mm.push_back(x[i]);
        target.scan.values.push_back(scan.values[i]);
        target.tolerances.push_back(std::hypot(share * *top, 0.5 * slope));
    }
    return target;
}

/// From a position to the nearest place where the scan has this value.
double distance_to_agreement_mm(const BeamScan& scan, double position_mm, double value) {
    double least = HUGE_VAL;
    for (std::size_t i = 1; i < scan.values.size(); ++i) {
        const double t = (value - scan.values[i - 1]) / (scan.values[i] - scan.values[i - 1]);
        if (t >= 0 && t <= 1) {
            least = std::min(least,
                             std::abs(std::lerp(scan.positions_mm[i - 1], scan.positions_mm[i], t) -
                                      position_mm));
        }
    }
    return least;
}

/// In per cent of the highest reading. In a profile, being 1 mm off counts as 2 %.
double worst_percent(const Target& target, std::span<const double> fitted) {
    const BeamScan& scan = target.scan;
    double worst = 0;
    for (std::size_t i = 0; i < fitted.size(); ++i) {
        double percent = 100 * std::abs(fitted[i] - scan.values[i]) / target.highest;
        if (scan.kind == Kind::profile && percent > worst) {
            percent = std::min(percent, 2 * distance_to_agreement_mm(
                                                target.whole, scan.positions_mm[i], fitted[i]));
        }
        if (scan.kind != Kind::depth || scan.positions_mm[i] >= target.peak_mm) {
            worst = std::max(worst, percent);
        }
    }
    return worst;
}

/// The scans, and a machine's doses beside them.
class Tank {
public:
    Tank(std::span<const BeamScan> scans, const PencilKernels& kernels)
        : targets_(targets_of(scans)), dose_(kernels, points_of(targets_)) {}

    /// Each scan's doses are scaled to fit it.
    std::vector<FittedScan> compare(const LinacMachine& machine) const {
        const std::vector<double> doses = dose_.of(head_of(machine));
        std::vector<FittedScan> all;
        for (auto next = doses.begin(); const Target& target : targets_) {
            const std::vector<double>& values = target.scan.values;
            FittedScan& own =
                all.emplace_back(target.scan, std::vector(next, next + std::ssize(values)));
            next += std::ssize(values);
            glm::dvec2 sums{0, 1e-300};
            for (std::size_t i = 0; i < values.size(); ++i) {
                sums += glm::dvec2{values[i], own.fitted[i]} * own.fitted[i] /
                        std::pow(target.tolerances[i], 2);
            }
            for (double& value : own.fitted) {
                value *= sums.x / sums.y;
            }
            own.worst_percent = worst_percent(target, own.fitted);
        }
        return all;
    }

    /// In tolerances. Those beyond two count less, so that one bad scan does not bend the fit.
    std::vector<double> misfits(const LinacMachine& machine) const {
        std::vector<double> all;
        for (auto target = targets_.begin(); const FittedScan& scan : compare(machine)) {
            for (std::size_t i = 0; i < scan.fitted.size(); ++i) {
                const double misfit =
                    (scan.fitted[i] - scan.measured.values[i]) / target->tolerances[i];
                all.push_back(misfit / std::sqrt(std::hypot(1, misfit / 2)));
            }
            ++target;
        }
        return all;
    }

    double cost(const LinacMachine& machine) const {
        const std::vector<double> all = misfits(machine);
        return std::inner_product(all.begin(), all.end(), all.begin(), 0.0);
    }

private:
    static std::vector<Target> targets_of(std::span<const BeamScan> scans) {
        std::vector<Target> targets(scans.size());
        std::ranges::transform(scans, targets.begin(), target_of);
        return targets;
    }

    static std::vector<TankPoint> points_of(std::span<const Target> targets) {
        std::vector<TankPoint> points;
        for (const Target& target : targets) {
            points.insert(points.end(), target.scan.points.begin(), target.scan.points.end());
        }
        return points;
    }

    std::vector<Target> targets_;
    WaterDose dose_;
};

/// A number that is fitted, and by how much machines of one energy are expected to differ in it.
struct Knob {
    double* value;
    double spread, low, high;
};

std::vector<Knob> knobs_of(LinacMachine& m, const LinacMachine& start) {
    const auto share = [](double& value, double of_start, double spread, double low, double high) {
        return Knob{&value, spread * of_start, low, high};
    };
    if (m.particle == Species::electron) {
        return {share(m.energy_kev, start.energy_kev, 0.1, 0.85 * start.energy_kev,
                      std::min(1.15 * start.energy_kev, max_electron_kev)),
                share(m.spot_mm, start.spot_mm, 0.5, 1, 200),
                {&m.spread_percent, 3, 1, 20},
                {&m.tail_percent, 10, 0, 60},
                {&m.contamination_percent, 100, 0, 1000},
                {&m.jaw_offset_mm, 1, -5, 5}};
    }
    std::vector<Knob> knobs{share(m.energy_kev, start.energy_kev, 0.05, 0.7 * start.energy_kev,
                                  std::min(1.25 * start.energy_kev, max_photon_kev)),
                            {&m.tungsten_g_cm2, 1 + start.tungsten_g_cm2 / 2, 0.05, 100},
                            {&m.aluminium_g_cm2, 10, 0, 200},
                            {&m.spot_mm, 0.4, 0.2, 4},
                            {&m.jaw_offset_mm, 0.3, -3, 3},
                            {&m.jaw_thickness_mm, 8, 0, 90},
                            {&m.softening, 0.1, 0, 1},
                            {&m.backscatter_percent, 1, 0, 10},
                            {&m.contamination_percent, 0.3, 0, 10},
                            share(m.contamination_kev, start.contamination_kev, 0.3, 200, 20000),
                            {&m.contamination_mm, 10, 5, 100}};
    for (std::size_t i = 0; i < m.scatter_mm.size(); ++i) {
        knobs.push_back({&m.scatter_percent.at(i), 2, 0, 30});
        knobs.push_back(share(m.scatter_mm[i], start.scatter_mm[i], 0.25, 3, 100));
    }
    for (std::size_t i = 1; i < m.fluence.size(); ++i) {
        knobs.push_back({&m.fluence[i][1], m.fluence[i][0] > collimator_mm ? 0.2 : 0.015, 0, 3});
    }
    return knobs;
}

/// Levenberg and Marquardt's method. The unknowns are the knobs' moves, in their spreads.
class Fit {
public:
    Fit(const LinacMachine& start, const Tank& tank) : start_(start), tank_(tank) {}

    LinacMachine run(const Progress& progress) const {
        constexpr int most_rounds = 12;
        constexpr double nudge = 0.01;
        LinacMachine probe = start_;
        const std::vector<Knob> knobs = knobs_of(probe, start_);
        const auto count = std::ssize(knobs);
        Eigen::VectorXd moves = Eigen::VectorXd::Zero(count);
        Eigen::VectorXd now = misfits(moves);
        double damping = 1;
        for (int round = 0; round < most_rounds; ++round) {
            Eigen::MatrixXd slopes(now.size(), count);
            for (Eigen::Index k = 0; k < count; ++k) {
                progress.report(static_cast<double>(round * count + k) /
                                static_cast<double>(most_rounds * count));
                const double step = moves[k] > 0 ? -nudge : nudge; // away from a limit
                slopes.col(k) =
                    (misfits(moves + step * Eigen::VectorXd::Unit(count, k)) - now) / step;
            }
            const double before = now.squaredNorm();
            for (int attempt = 0; attempt < 8 && now.squaredNorm() == before; ++attempt) {
                Eigen::VectorXd tried = moves + best_step(slopes, now, moves, knobs, damping);
                const Eigen::VectorXd then = misfits(tried);
                damping *= then.squaredNorm() < before ? 0.25 : 8;
                if (then.squaredNorm() < before) {
                    moves = tried;
                    now = then;
                }
            }
            if (now.squaredNorm() > 0.995 * before) {
                break;
            }
        }
        return machine_at(moves);
    }

private:
    /// A knob that would pass a limit is held there, and the others are found anew.
    static Eigen::VectorXd best_step(const Eigen::MatrixXd& slopes, const Eigen::VectorXd& misfits,
                                     const Eigen::VectorXd& moves, std::span<const Knob> knobs,
                                     double damping) {
        constexpr double stiff = 1e10;
        Eigen::MatrixXd normal = slopes.transpose().lazyProduct(slopes);
        Eigen::VectorXd pull = -slopes.transpose().lazyProduct(misfits);
        normal.diagonal().array() += damping;
        Eigen::VectorXd step;
        for (int pass = 0; pass < 4; ++pass) {
            step = normal.ldlt().solve(pull);
            for (Eigen::Index k = 0; const Knob& knob : knobs) {
                const double allowed =
                    std::clamp(step[k], (knob.low - *knob.value) / knob.spread - moves[k],
                               (knob.high - *knob.value) / knob.spread - moves[k]);
                if (std::abs(allowed - step[k]) > 1e-4) {
                    normal(k, k) += stiff;
                    pull[k] += stiff * allowed;
                }
                step[k++] = allowed;
            }
        }
        return step;
    }

    LinacMachine machine_at(const Eigen::VectorXd& moves) const {
        LinacMachine machine = start_;
        for (Eigen::Index k = 0; const Knob& knob : knobs_of(machine, start_)) {
            *knob.value = std::clamp(*knob.value + moves[k++] * knob.spread, knob.low, knob.high);
        }
        return machine;
    }

    /// The scans', then the moves themselves, and then the kinks that they put into the fluence.
    Eigen::VectorXd misfits(const Eigen::VectorXd& moves) const {
        const LinacMachine machine = machine_at(moves);
        std::vector<double> all = tank_.misfits(machine);
        all.insert(all.end(), moves.begin(), moves.end());
        const auto change = [&](std::size_t i) {
            return machine.fluence[i][1] - start_.fluence[i][1];
        };
        for (std::size_t i = 1; i + 1 < machine.fluence.size(); ++i) {
            const bool at_collimator = machine.fluence[i][0] > collimator_mm;
            all.push_back((change(i - 1) - 2 * change(i) + change(i + 1)) /
                          (at_collimator ? 0.2 : 0.01));
        }
        return Eigen::Map<Eigen::VectorXd>(all.data(), std::ssize(all));
    }

    const LinacMachine& start_;
    const Tank& tank_;
};

/// The jaws nearer the target leave the wider penumbra and the higher tails. They are the Y jaws of
/// a Varian, and the X collimator of an Elekta.
bool wants_other_jaws_on_top(const LinacMachine& fitted, const Tank& tank) {
    LinacMachine turned = fitted;
    std::ranges::reverse(turned.jaws_mm);
    return tank.cost(turned) < 0.9 * tank.cost(fitted);
}

/// For 1 Gy at the peak of the reference depth dose, which is read off a parabola through its top.
Commissioned calibrated(LinacMachine machine, const PencilKernels& kernels, const Tank& tank) {
    std::vector<TankPoint> axis(160);
    for (std::size_t i = 0; i < axis.size(); ++i) {
        axis[i].at_mm.z = 1 + 0.5 * static_cast<double>(i);
    }
    const std::vector<double> doses = WaterDose(kernels, axis).of(head_of(machine));
    const double highest = std::ranges::max(doses);
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    Eigen::Vector3d pull = Eigen::Vector3d::Zero();
    std::vector<Eigen::Vector3d> powers;
    for (std::size_t i = 0; i < axis.size(); ++i) {
        if (const double z = axis[i].at_mm.z; doses[i] > 0.985 * highest) {
            powers.emplace_back(1, z, z * z);
            normal += powers.back() * powers.back().transpose();
            pull += powers.back() * doses[i];
        }
    }
    const Eigen::Vector3d parabola = normal.ldlt().solve(pull);
    double peak = 0;
    for (const Eigen::Vector3d& at : powers) {
        peak = std::max(peak, parabola.dot(at));
    }
    machine.particles_per_mm2_gy = 1 / peak;
    const auto round = [](double& value) {
        value = to_number(fmt::format("{:.5g}", value)).value_or(value);
    };
    for (const Knob& knob : knobs_of(machine, machine)) {
        round(*knob.value);
    }
    round(machine.particles_per_mm2_gy);
    return {machine, tank.compare(machine)};
}

/// Electrons stop: their dose falls from 80 % to 20 % in less than the depth at which that begins.
std::optional<double> electrons_half_depth_mm(std::span<const BeamScan> scans) {
    for (const BeamScan& scan : scans) {
        const auto top = std::ranges::max_element(scan.values);
        const auto depth_of = [&](double share) {
            const auto below = std::find_if(top, scan.values.end(),
                                            [&](double value) { return value < share * *top; });
            return below == scan.values.end() ? HUGE_VAL
                                              : scan.positions_mm[below - scan.values.begin()];
        };
        if (scan.kind == Kind::depth && depth_of(0.2) < 2 * depth_of(0.8)) {
            return depth_of(0.5);
        }
    }
    return std::nullopt;
}

} // namespace

Commissioned commission(const LinacMachine& start, std::span<const BeamScan> scans, double effort,
                        const Progress& progress) {
    const PencilKernels kernels(head_of(start), effort, part_of(progress, 0, 0.6));
    const Tank tank(scans, kernels);
    LinacMachine fitted = Fit(start, tank).run(part_of(progress, 0.6, 0.8));
    if (wants_other_jaws_on_top(fitted, tank)) {
        LinacMachine turned = start;
        std::ranges::reverse(turned.jaws_mm);
        fitted = Fit(turned, tank).run(part_of(progress, 0.8, 1));
    }
    return calibrated(fitted, kernels, tank);
}

Commissioned predict(const LinacMachine& machine, std::span<const BeamScan> scans, double effort,
                     const Progress& progress) {
    const PencilKernels kernels(head_of(machine), effort, progress);
    return calibrated(machine, kernels, Tank(scans, kernels));
}

std::size_t nearest_machine(std::span<const LinacMachine> machines, std::span<const BeamScan> scans,
                            const Progress& progress) {
    std::vector<double> costs;
    if (const std::optional<double> half_mm = electrons_half_depth_mm(scans)) {
        constexpr double peak_kev_per_mm = 260;
        for (const LinacMachine& machine : machines) {
            costs.push_back(machine.particle == Species::electron
                                ? std::abs(machine.energy_kev - peak_kev_per_mm * *half_mm)
                                : HUGE_VAL);
        }
    } else {
        const PencilKernels rough(head_of({.energy_kev = 16000}), 0.05, progress);
        const Tank tank(scans, rough);
        for (const LinacMachine& machine : machines) {
            costs.push_back(machine.particle == Species::photon ? tank.cost(machine) : HUGE_VAL);
        }
    }
    return std::ranges::min_element(costs) - costs.begin();
}

} // namespace kerma::linac
