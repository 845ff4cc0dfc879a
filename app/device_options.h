// What both programs take and do about the device.
#pragma once

#include "compute/core/device.h"
#include "compute/core/threads.h"

#include <CLI/CLI.hpp>

namespace kerma {

inline constexpr int exit_bad_input = 2;

class DeviceOptions {
public:
    void declare(CLI::App& parser) {
        parser.add_option("--device", request_, "Where to compute; auto uses a GPU if it can")
            ->option_text("auto|cpu|cuda")
            ->transform(CLI::IsMember({"auto", "cpu", "cuda"}, CLI::ignore_case));
        parser.add_option("--threads", threads_, "CPU threads; by default all")
            ->check(CLI::Range(1, 4096));
    }

    /// For as long as this object lives.
    void limit_threads() {
        if (threads_ > 0) {
            limit_.emplace(threads_);
        }
    }

    /// Limits the threads and chooses the device. Says so if it falls back to the CPU.
    Device apply() {
        limit_threads();
        const Device device = choose_device(request_ == "cpu"    ? DeviceRequest::cpu
                                            : request_ == "cuda" ? DeviceRequest::cuda
                                                                 : DeviceRequest::automatic);
        if (request_ == "auto" && !device.is_cuda()) {
            fmt::print(stderr, "Computing on the CPU: {}.\n", survey_gpus().why_none());
        }
        return device;
    }

private:
    std::string request_ = "auto";
    int threads_ = 0;
    std::optional<ThreadLimit> limit_;
};

} // namespace kerma
