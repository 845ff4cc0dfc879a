#include "compute/core/device.h"

#include "compute/core/cuda_check.h"
#include "compute/core/threads.h"

#include <algorithm>

namespace kerma {
namespace {

constexpr int turing_capability = 75;
constexpr int needed_cuda_version = 13000;

GpuSurvey take_survey() {
    GpuSurvey survey;
    succeeded(cudaDriverGetVersion(&survey.driver_cuda_version));
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); !succeeded(status)) {
        survey.failure = cudaGetErrorString(status);
        return survey;
    }
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        cudaDeviceProp card{};
        check(cudaGetDeviceProperties(&card, ordinal));
        survey.gpus.push_back({{Backend::cuda, ordinal},
                               card.name,
                               10 * card.major + card.minor,
                               static_cast<double>(card.totalGlobalMem) * 0x1p-30});
    }
    return survey;
}

} // namespace

const GpuSurvey& survey_gpus() {
    static const GpuSurvey survey = take_survey();
    return survey;
}

std::optional<std::string> why_unusable(const Gpu& gpu) {
    if (gpu.capability >= turing_capability) {
        return std::nullopt;
    }
    return fmt::format("the {} is too old: it has compute capability {}.{}, and Kerma needs 7.5 "
                       "(Turing: GTX 16 or RTX 20 series) or newer",
                       gpu.name, gpu.capability / 10, gpu.capability % 10);
}

std::optional<Device> GpuSurvey::first_usable() const {
    for (const Gpu& gpu : gpus) {
        if (!why_unusable(gpu)) {
            return gpu.device;
        }
    }
    return std::nullopt;
}

std::string GpuSurvey::why_none() const {
    if (driver_cuda_version == 0) {
        return "no NVIDIA driver is installed";
    }
    if (driver_cuda_version < needed_cuda_version) {
        return fmt::format("the NVIDIA driver is too old: it offers CUDA {}.{}, and Kerma needs "
                           "13.0; install driver 580 or newer",
                           driver_cuda_version / 1000, driver_cuda_version % 1000 / 10);
    }
    if (gpus.empty()) {
        return fmt::format("the NVIDIA driver shows no GPU ({})", failure);
    }
    return why_unusable(gpus.front()).value_or("");
}

std::string describe(Device device) {
    if (device.is_cuda()) {
        const std::vector<Gpu>& gpus = survey_gpus().gpus;
        const auto gpu = std::ranges::find(gpus, device, &Gpu::device);
        return gpu != gpus.end() ? gpu->name : fmt::format("cuda:{}", device.ordinal);
    }
    return fmt::format("CPU, {} thread{}", thread_count(), thread_count() == 1 ? "" : "s");
}

void synchronize(Device device) {
    if (device.is_cuda()) {
        check(cudaStreamSynchronize(stream_on(device)));
    }
}

} // namespace kerma
