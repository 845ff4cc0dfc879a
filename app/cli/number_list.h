#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kerma::cli {

/// An option's numbers, between commas; `example` shows how many it takes. Throws InputError.
std::vector<double> numbers_of(std::string_view option, const std::string& text,
                               std::string_view example);

} // namespace kerma::cli
