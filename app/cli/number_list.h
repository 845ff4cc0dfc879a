#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kerma::cli {

/// An option's numbers, between commas; `example` shows how many it takes. Throws InputError.
/// Each must be nearer 0 than `limit`, which by default lets it fit an int.
std::vector<double> numbers_of(std::string_view option, const std::string& text,
                               std::string_view example, double limit = 1e9);

} // namespace kerma::cli
