// What both programs take and do about the device.
#pragma once

#include "compute/core/device_list.h"
#include "compute/core/link.h"
#include "compute/core/text.h"
#include "compute/core/threads.h"

#include <CLI/CLI.hpp>

namespace kerma {

class DeviceOptions {
public:
    void declare(CLI::App& parser) {
        parser.add_option("--device", request_, "Where to compute; auto uses a GPU if it can")
            ->option_text("auto|cpu|cuda|cuda:N")
            ->check([](const std::string& text) { return fault_in_device_list(text); });
        parser.add_option("--threads", threads_, "CPU threads; by default all")
            ->check(CLI::Range(1, 4096));
    }

    /// For a command that calls `apply_several`.
    void declare_several(CLI::App& parser) {
        declare(parser);
        parser.get_option("--device")->option_text("auto|cpu|cuda|cuda:N,N...|cuda:all");
    }

    /// For as long as this object lives.
    void limit_threads() {
        if (threads_ > 0) {
            limit_.emplace(threads_);
        }
    }

    /// Limits the threads and chooses the device. Says so if it falls back to the CPU.
    Device apply() {
        const std::vector<Device> devices = choose(Gpus::first);
        if (devices.size() > 1) {
            throw InputError(
                "--device {}: only 'kerma-cli run' uses several GPUs; name one, as in cuda:0",
                request_);
        }
        return devices.front();
    }

    /// The same for a list. For MPI ranks to take in turn, `auto` and `cuda` are every GPU.
    std::vector<Device> apply_several() {
        return choose(mpi_launch().several_ranks ? Gpus::all : Gpus::first);
    }

private:
    std::vector<Device> choose(Gpus unnamed) {
        limit_threads();
        if (same_word(request_, "cpu")) { // which need not wait for the GPU's driver
            return {Device{}};
        }
        std::vector<Device> devices = devices_named(survey_gpus(), request_, unnamed);
        if (!devices.front().is_cuda() && mpi_launch().rank == 0) {
            fmt::print(stderr, "Computing on the CPU: {}.\n", survey_gpus().why_none());
        }
        return devices;
    }

    std::string request_ = "auto";
    int threads_ = 0;
    std::optional<ThreadLimit> limit_;
};

} // namespace kerma
