#include "compute/core/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <ranges>

namespace kerma {
namespace {

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(text, separator)) {
        parts.emplace_back(part.begin(), part.end());
    }
    return parts;
}

bool same_word(std::string_view a, std::string_view b) {
    return to_lower(a) == to_lower(b);
}

std::optional<double> to_number(std::string_view text) {
    if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    double number = 0;
    const char* const begin = std::to_address(text.begin());
    const char* const end = begin + text.size();
    const auto [stop, error] = std::from_chars(begin, end, number);
    if (error != std::errc{} || stop != end || !std::isfinite(number)) {
        return std::nullopt;
    }
    return number;
}

std::string nearest_word(std::string_view word, std::span<const std::string> candidates) {
    const std::string wanted = to_lower(word.substr(0, 100));
    // A candidate that begins with the word comes first: "radius" means "radius_mm".
    const auto cost = [&wanted](const std::string& candidate) {
        const std::string lower = to_lower(candidate);
        return std::pair{!lower.starts_with(wanted), edit_distance(wanted, lower)};
    };
    const auto best = std::ranges::min_element(candidates, {}, cost);
    return best == candidates.end() ? std::string{} : *best;
}

} // namespace kerma
