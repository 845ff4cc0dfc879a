// The PET engine's speed beside its peers'.
#include "tests/bench/benchmarks.h"

#include "compute/core/stopwatch.h"
#include "compute/pet/nema.h"
#include "tests/problems/pet_problems.h"

namespace kerma::test {
namespace {

PetCounts timed_scan(Device device, pet::Problem problem, double pairs, std::string_view peer,
                     double peer_rate) {
    problem.scene.run.histories = 1e5;
    PetScan(device, problem).run(); // loads the kernels
    problem.scene.run.histories = pairs;
    peak_bytes(device);
    PetScan scan(device, problem);
    const Stopwatch watch;
    const PetCounts counts = scan.run();
    const double rate = static_cast<double>(counts.decays) / watch.seconds();
    fmt::print("  {:.3g} pairs in {:.3f} s: {:.3g} /s, {:.2f} times {} on an H100; {:.0f} MiB\n",
               static_cast<double>(counts.decays), watch.seconds(), rate, rate / peer_rate, peer,
               peak_bytes(device) * 0x1p-20);
    return counts;
}

} // namespace

void bench_w2(const Setting& setting) {
    const Device device = setting.device;
    fmt::print("W2 on {}, from decay to sinograms\n", describe(device));
    const PetCounts counts =
        timed_scan(device, workload_w2(), device.is_cuda() ? 5e9 : 4e6, "tuned MCGPU-PET", 5.43e8);
    const Figure trues = counts.sensitivity_cps_per_kbq() * 1e-3;
    const Figure scatter = counts.scatter_fraction();
    fmt::print(
        "  trues {:.6f} ± {:.6f} a pair, scatter fraction {:.5f} ± {:.5f}; MCGPU-PET {}, {}\n",
        trues.value, trues.sigma, scatter.value, scatter.sigma, w2_trues_per_pair,
        w2_scatter_fraction);
}

void bench_w3(const Setting& setting) {
    const Device device = setting.device;
    fmt::print("W3 on {}, from decay to sorted coincidences\n", describe(device));
    // The source is held at its first activity, so that a scan can be as long as need be.
    pet::Problem problem = workload_w3();
    problem.scene.sources.front().tracer.half_life_s = 1e15;
    problem.scene.pet.scanner.duration_s = 1e6;
    for (const double share : {0.1, 1.0}) {
        const PetCounts counts =
            timed_scan(device, problem, share * (device.is_cuda() ? 1e9 : 2e7), "gPET", 3.1e6);
        fmt::print("  {:.0f} s of scan; {:.4f} singles a pair; gPET {}\n", counts.scanned_s,
                   static_cast<double>(counts.singles) / static_cast<double>(counts.decays),
                   w3_singles_per_pair);
    }
}

void bench_nema(const Setting& setting) {
    const Device device = setting.device;
    using enum ScannerPreset;
    for (const ScannerPreset preset : {vereos, discovery_mi, inveon, long_axis}) {
        const Stopwatch watch;
        const NemaResult result = pet::measure_nema(device, pet_scene(preset), NemaTest::all, 0.5);
        for (const std::vector<std::string>& row : nema_rows({result})) {
            fmt::print("{:44}{}\n", row[0], row[1]);
        }
        fmt::print("in {:.1f} s on {}\n\n", watch.seconds(), describe(device));
        std::fflush(stdout);
    }
}

} // namespace kerma::test
