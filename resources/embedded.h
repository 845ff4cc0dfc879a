#pragma once

#include <map>
#include <string_view>

namespace kerma {

/// The text of every table and example scene, by its path under resources/.
const std::map<std::string_view, std::string_view>& embedded_files();

} // namespace kerma
