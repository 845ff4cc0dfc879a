#include "compute/io/ace/ace_text.h"

#include "compute/core/text.h"

#include <charconv>
#include <cmath>

namespace kerma {

std::vector<std::string> ace_words(std::string_view line) {
    std::vector<std::string> words;
    for_each_word(line, [&words](std::string_view word) { words.emplace_back(word); });
    return words;
}

std::optional<double> fortran_number(std::string_view word) {
    double number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error == std::errc{} && end == word.end()) {
        return std::isfinite(number) ? std::optional{number} : std::nullopt;
    }
    std::string mended(word);
    const std::size_t exponent = mended.find_first_of("dD+-", 1);
    if (exponent != std::string::npos) {
        const bool has_letter = mended[exponent] == 'd' || mended[exponent] == 'D';
        mended.replace(exponent, has_letter ? 1 : 0, "e");
    }
    return to_number(mended);
}

bool is_table_name(std::string_view word) {
    const std::size_t dot = word.find('.');
    const std::size_t letters = word.find_first_not_of("0123456789", dot + 1);
    return dot != std::string_view::npos && dot > 0 && letters != std::string_view::npos &&
           letters > dot + 1 && word.size() - letters <= 2 && word.back() >= 'a' &&
           word.back() <= 'z';
}

} // namespace kerma
