#pragma once

#include "compute/core/figure.h"

#include <string_view>

namespace kerma::test {

/// Appends a row to $COMPARISON_FILE, if that is set. The manual's plots are drawn from these.
void record_comparison(std::string_view name, const Figure& ours, const Figure& reference);

} // namespace kerma::test
