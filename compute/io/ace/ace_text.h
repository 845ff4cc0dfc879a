// Words and numbers as ACE files and their directories write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerma {

template <class Visit>
void for_each_word(std::string_view line, Visit visit) {
    const auto is_space = [](unsigned char letter) { return letter <= ' '; };
    for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end + 1) {
        for (end = begin; end < line.size() && !is_space(line[end]);) {
            ++end;
        }
        if (end > begin) {
            visit(line.substr(begin, end - begin));
        }
    }
}

std::vector<std::string> ace_words(std::string_view line);

/// Also takes Fortran's "1.5-100" and "1.5D-3".
std::optional<double> fortran_number(std::string_view word);

/// Like "92235.80c", "1001.800nc" or "h-h2o.40t", in lower case.
bool is_table_name(std::string_view word);

} // namespace kerma
