#pragma once

#include "compute/core/shared_work.h"

#include <optional>

namespace kerma {

/// A prepared Monte Carlo problem, as the code that runs it sees it.
class Engine : public SharedWork {
public:
    /// Ends the open block, which holds so many histories. Results cover closed blocks only.
    virtual void close_block(std::uint64_t histories) = 0;

    /// What `run.uncertainty_percent` is compared with; nothing while nothing has been scored.
    virtual std::optional<double> uncertainty_percent() const = 0;
};

} // namespace kerma
