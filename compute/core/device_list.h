// The values of --device: auto, cpu, cuda, cuda:all, or numbers as in cuda:0,2.
#pragma once

#include "compute/core/device.h"

namespace kerma {

/// What `auto` and `cuda` stand for.
enum class Gpus { first, all };

/// Empty if the text has one of those forms.
std::string fault_in_device_list(std::string_view text);

/// At least one. `auto` falls back to the CPU; otherwise a GPU that cannot be had is an InputError.
std::vector<Device> devices_named(const GpuSurvey& survey, std::string_view text, Gpus unnamed);

} // namespace kerma
