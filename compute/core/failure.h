#pragma once

#include <exception>
#include <string>

namespace kerma {

/// What a user is told of an exception.
struct Failure {
    Failure() = default;
    explicit Failure(const std::exception& error);

    std::string cause;
    bool of_gpu = false; ///< so the CPU is worth offering
};

} // namespace kerma
