#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace kerma {

/// Something that the user can mend. The message says what was found, where, and what to do.
class InputError : public std::runtime_error {
public:
    template <class... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The GPU failed, or has no room. The CPU can still do the work.
class GpuError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Sentences about a result that is usable, but perhaps not what the user meant.
using Warnings = std::vector<std::string>;

} // namespace kerma
