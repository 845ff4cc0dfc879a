#pragma once

#include <exception>
#include <functional>
#include <stop_token>

namespace kerma {

/// Unwinds long work that the user has cancelled.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// How long work reports its progress and learns that it is cancelled. The default does neither.
struct Progress {
    std::stop_token stop;
    std::function<void(double)> on_fraction;

    /// Call often, with the share of the work that is done. Throws Cancelled.
    void report(double fraction) const {
        if (stop.stop_requested()) {
            throw Cancelled{};
        }
        if (on_fraction) {
            on_fraction(fraction);
        }
    }
};

} // namespace kerma
