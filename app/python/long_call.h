// Work that takes long: other Python threads run meanwhile, and Ctrl+C ends it.
#pragma once

#include "app/python/bindings.h"
#include "compute/core/stopwatch.h"

#include <thread>

namespace kerma::python {

/// Brings Python's exceptions, such as KeyboardInterrupt, out of C++ work by cancelling that.
class Interruption {
public:
    /// Calls Python from the work. What that raises is kept, and cancels the work.
    void call(const std::function<void()>& python) {
        const nb::gil_scoped_acquire locked;
        try {
            if (PyErr_CheckSignals() != 0) {
                throw nb::python_error();
            }
            python();
        } catch (const nb::python_error&) {
            raised_ = std::current_exception();
            stop_.request_stop();
        }
    }

    /// Any thread may ask, as often as it likes.
    void poll() {
        if (std::this_thread::get_id() == caller_ && polled_.seconds() > 0.05) {
            polled_ = {};
            call([] {});
        }
    }

    bool happened() const { return stop_.stop_requested(); }
    std::stop_token token() const { return stop_.get_token(); }
    void raise_if_it_happened() {
        if (raised_) {
            std::rethrow_exception(std::exchange(raised_, nullptr));
        }
    }

private:
    std::thread::id caller_ = std::this_thread::get_id();
    Stopwatch polled_;
    std::stop_source stop_;
    std::exception_ptr raised_;
};

/// Calls `work(progress)` without the interpreter's lock, so it must touch no Python object.
template <class Work>
auto long_call(const Work& work, Interruption& interruption) {
    const Progress progress{interruption.token(), [&interruption](double /*fraction*/) {
                                interruption.poll();
                                if (interruption.happened()) {
                                    throw Cancelled{};
                                }
                            }};
    try {
        auto result = [&] {
            const nb::gil_scoped_release unlocked;
            return work(progress);
        }();
        interruption.raise_if_it_happened();
        return result;
    } catch (const Cancelled&) {
        interruption.raise_if_it_happened();
        throw;
    }
}

template <class Work>
auto long_call(const Work& work) {
    Interruption interruption;
    return long_call(work, interruption);
}

} // namespace kerma::python
