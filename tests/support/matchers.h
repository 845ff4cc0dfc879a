#pragma once

#include "compute/core/error.h"

#include <gmock/gmock.h>

namespace kerma::test {

/// Matches a callable that throws an InputError whose message has all these words.
template <class... Words>
auto refuses_with(const Words&... words) {
    return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(words)...));
}

} // namespace kerma::test
