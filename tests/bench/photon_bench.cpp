// kerma-bench [w1 | voxel_60 | w2 | w3 | nema]...: the engines' speeds beside their peers'.
#include "compute/core/text.h"
#include "compute/core/threads.h"
#include "compute/photon/dose_engine.h"
#include "tests/bench/pet_bench.h"
#include "tests/problems/problems.h"
#include "tests/problems/w1_reference.h"

#include <ctime>

namespace kerma::test {
namespace {

void bench_w1(Device device) {
    constexpr double mcgpu_rate = 1.137e9;
    photon::Problem problem = workload_w1();
    photon::DoseEngine engine(device, problem);
    Run(engine, {1e5}).advance_to_end(); // loads the kernels
    fmt::print("W1 on {}; dose, uncertainty and detector on\n", describe(device));
    for (const Estimator estimator : {Estimator::track, Estimator::collision}) {
        const bool track = estimator == Estimator::track;
        problem.scene.run.estimator = estimator;
        engine.update(problem);
        Run run(engine, {(device.is_cuda() ? 1e9 : 4e6) / (track ? 10 : 1)});
        run.advance_to_end();
        const RunStatus& status = run.status();
        const double percent = engine.uncertainty_percent().value();
        fmt::print(
            "  {:9} {:.3g} histories in {:.3f} s: {:.3g} /s, {:.2f} times tuned MC-GPU on an "
            "H100; {:.2f} %, so {:.3g} s to 1 %\n",
            track ? "track" : "collision", static_cast<double>(status.histories), status.seconds,
            status.histories_per_second(), status.histories_per_second() / mcgpu_rate, percent,
            status.seconds * percent * percent);
    }
    const DoseResult result = engine.result();
    for (const auto& [material, peer] : w1_doses) {
        const Deposit& deposit = deposit_in(result, material);
        const Figure dose = deposit.kev * (1000 / deposit.mass_g);
        fmt::print("  {:6} {:.4f} ± {:.4f} eV/g; MC-GPU {:.4f} ({:+.2f} %)\n", material, dose.value,
                   dose.sigma, peer, 100 * (dose.value / peer - 1));
    }
    const DetectorReading& panel = result.detectors.at(0);
    fmt::print("  panel: primary {:.5f}, scatter {:.5f} of the energy; MC-GPU {:.5f}, {:.5f}\n",
               panel.primary_kev.value / 60, panel.scatter_kev.value / 60, w1_primary_share,
               w1_scatter_share);
}

void bench_voxel_60() {
    constexpr double geant4_rate = 29000;
    const ThreadLimit one_core(1);
    photon::Problem problem = voxel_case(60);
    fmt::print("voxel_60 on one CPU core\n");
    for (const Estimator estimator : {Estimator::track, Estimator::collision}) {
        problem.scene.run.estimator = estimator;
        photon::DoseEngine engine(Device{}, problem);
        constexpr double histories = 1e6;
        const std::clock_t start = std::clock(); // processor time: other programs do not count
        Run(engine, {histories}).advance_to_end();
        const double rate = histories * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start);
        fmt::print("  {:9} {:.3g} histories/s, {:.1f} times Geant4\n",
                   estimator == Estimator::track ? "track" : "collision", rate, rate / geant4_rate);
    }
}

} // namespace
} // namespace kerma::test

int main(int argc, char** argv) try {
    using namespace kerma;
    std::vector<std::string_view> names(argv + 1, argv + argc);
    if (names.empty()) {
        names = {"w1", "voxel_60"};
    }
    for (const std::string_view name : names) {
        if (same_word(name, "w1")) {
            test::bench_w1(choose_device(DeviceRequest::automatic));
        } else if (same_word(name, "voxel_60")) {
            test::bench_voxel_60();
        } else if (same_word(name, "w2")) {
            test::bench_w2(choose_device(DeviceRequest::automatic));
        } else if (same_word(name, "w3")) {
            test::bench_w3(choose_device(DeviceRequest::automatic));
        } else if (same_word(name, "nema")) {
            test::bench_nema(choose_device(DeviceRequest::automatic));
        } else {
            throw InputError("unknown benchmark '{}'; there are w1, voxel_60, w2, w3 and nema",
                             name);
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "kerma-bench: %s\n", error.what());
    return 1;
}
