// Runs of photons or neutrons that nobody watches.
#pragma once

namespace kerma::test {

template <class AnyRun>
void advance_to_end(AnyRun&& run) {
    while (!run.status().complete) {
        run.advance_for(1);
    }
}

template <class AnyRun>
auto result_at_end(AnyRun& run) {
    advance_to_end(run);
    return run.result();
}

} // namespace kerma::test
