#pragma once

#include <string_view>

namespace kerma {

std::string_view version();

} // namespace kerma
