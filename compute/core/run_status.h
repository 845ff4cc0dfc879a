#pragma once

#include <cstdint>
#include <optional>

namespace kerma {

/// How far a run has come.
struct RunStatus {
    std::uint64_t histories = 0;
    double seconds = 0;  ///< of transport alone
    double fraction = 0; ///< of the way to the nearest of the run's limits
    std::optional<double> uncertainty_percent;
    bool complete = false; ///< a limit has been reached

    double histories_per_second() const {
        return seconds > 0 ? static_cast<double>(histories) / seconds : 0;
    }
};

} // namespace kerma
