// Matching and reading what users type.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kerma {

/// ASCII letters only; other bytes are kept.
std::string to_lower(std::string_view text);

std::string_view trim(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);

/// Equal, letter case aside.
bool same_word(std::string_view a, std::string_view b);

/// The whole of `text` as a finite number with a decimal point, whatever the locale.
std::optional<double> to_number(std::string_view text);

/// The candidate that is the fewest edits away from `word`; empty if there are none.
std::string nearest_word(std::string_view word, std::span<const std::string> candidates);

} // namespace kerma
