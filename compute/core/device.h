#pragma once

#include "compute/core/error.h"

#include <optional>
#include <string>
#include <vector>

namespace kerma {

enum class Backend { cpu, cuda };

/// Where memory lives and kernels run. The default is the CPU.
struct Device {
    Backend backend = Backend::cpu;
    int ordinal = 0; ///< among the CUDA devices

    bool is_cuda() const { return backend == Backend::cuda; }
    /// Fewer histories than this are not worth a launch.
    unsigned least_histories() const { return is_cuda() ? 65536 : 256; }
    bool operator==(const Device&) const = default;
};

struct Gpu {
    Device device;
    std::string name;
    int capability = 0; ///< 75 for compute capability 7.5
    double memory_gib = 0;
};

/// The NVIDIA driver and the cards that it shows.
struct GpuSurvey {
    int driver_cuda_version = 0; ///< 13000 for CUDA 13.0; 0 with no driver
    std::string failure;         ///< CUDA's own words, where it could list no card
    std::vector<Gpu> gpus;

    std::optional<Device> first_usable() const;
    /// Why no card can be used, and what to do about it.
    std::string why_none() const;
};

const GpuSurvey& survey_gpus();

/// Why Kerma cannot run on this card; nothing if it can.
std::optional<std::string> why_unusable(const Gpu& gpu);

/// "NVIDIA H100 80GB HBM3", or "CPU, 2 threads".
std::string describe(Device device);

/// Waits for the work that this thread has given to the device.
void synchronize(Device device);

} // namespace kerma
