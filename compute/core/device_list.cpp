#include "compute/core/device_list.h"

#include "compute/core/text.h"

#include <cmath>

namespace kerma {
namespace {

constexpr std::size_t most_workers = 64;

bool is_word(std::string_view text) {
    const std::string word = to_lower(text);
    return word == "auto" || word == "cpu" || word == "cuda" || word == "cuda:all";
}

/// Of "cuda:0,2", which may also be "cuda:0,cuda:2"; none if the text is no such list.
std::vector<int> numbers_in(std::string_view text) {
    constexpr std::string_view prefix = "cuda:";
    std::vector<int> numbers;
    for (std::string_view item : split(text, ',')) {
        item = trim(item);
        if (same_word(item.substr(0, prefix.size()), prefix)) {
            item.remove_prefix(prefix.size());
        } else if (numbers.empty()) {
            return {};
        }
        const double number = to_number(item).value_or(-1);
        if (number < 0 || number > 1e6 || number != std::floor(number)) {
            return {};
        }
        numbers.push_back(static_cast<int>(number));
    }
    return numbers;
}

} // namespace

std::string fault_in_device_list(std::string_view text) {
    const std::size_t count = numbers_in(text).size();
    if (count > most_workers) {
        return fmt::format("it names {} GPUs, and the limit is {}", count, most_workers);
    }
    return is_word(text) || count > 0
               ? ""
               : fmt::format("'{}' is not auto, cpu, cuda, cuda:all or a list such as cuda:0,1",
                             text);
}

std::vector<Device> devices_named(const GpuSurvey& survey, std::string_view text, Gpus unnamed) {
    if (const std::string fault = fault_in_device_list(text); !fault.empty()) {
        throw InputError("--device: {}", fault);
    }
    if (same_word(text, "cpu") || (same_word(text, "auto") && !survey.first_usable())) {
        return {Device{}};
    }
    if (!survey.first_usable()) {
        throw InputError("cannot run on CUDA: {}. Use --device cpu", survey.why_none());
    }
    std::vector<Device> devices;
    if (is_word(text)) {
        const bool all = unnamed == Gpus::all || same_word(text, "cuda:all");
        for (const Gpu& gpu : survey.gpus) {
            if (!why_unusable(gpu) && (all || devices.empty())) {
                devices.push_back(gpu.device);
            }
        }
    }
    for (const int number : numbers_in(text)) {
        if (number >= std::ssize(survey.gpus)) {
            throw InputError(
                "there is no GPU {}: the last is cuda:{}. 'kerma-cli devices' lists them", number,
                survey.gpus.size() - 1);
        }
        if (const std::optional<std::string> why = why_unusable(survey.gpus[number])) {
            throw InputError("cannot run on cuda:{}: {}", number, *why);
        }
        devices.push_back(survey.gpus[number].device);
    }
    return devices;
}

} // namespace kerma
