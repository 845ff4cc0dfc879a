#pragma once

#include "compute/core/engine.h"
#include "compute/core/run_status.h"
#include "compute/core/team.h"

namespace kerma {

/// The first limit that is reached ends a run; with none it ends at `default_histories`.
struct RunLimits {
    static constexpr double default_histories = 1e7;

    std::optional<double> histories;
    std::optional<double> seconds;
    std::optional<double> uncertainty_percent;
};

/// Drives an engine through its blocks, from history 0 to the first of a run's limits.
class Run {
public:
    Run(Engine& engine, const RunLimits& limits, Team team = {});

    /// Works for about so long, or until the run is complete.
    void advance_for(double seconds);

    /// Closes the block in progress, so that the engine's results cover every history. A run to
    /// that many histories closes it at the same place, and so gives the same bytes. Nothing may
    /// be run afterwards.
    void stop();

    const RunStatus& status() const { return status_; }
    /// How many histories the engine's results cover.
    std::uint64_t closed_histories() const { return closed_; }

    /// With the engine's tallies.
    void persist(Archive& archive);

private:
    void launch(double seconds);
    bool block_is_worth_sharing() const;
    void close_block();
    void judge_limits();

    Engine& engine_;
    RunLimits limits_;
    Team team_;
    RunStatus status_;
    std::uint64_t last_history_;
    std::uint64_t closed_ = 0;
    int blocks_ = 0;
    double launch_rate_ = 0; ///< histories per second, in the last launch
};

} // namespace kerma
