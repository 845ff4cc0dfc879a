#include "compute/io/user_table.h"

#include "compute/core/text.h"
#include "compute/io/as_saved.h"
#include "compute/io/files.h"

#include <algorithm>
#include <array>
#include <span>

namespace kerma {
namespace {

using Cells = std::vector<std::string>;

struct Line {
    int number = 0;
    std::string_view text;
};

/// A spreadsheet's errors start with # too, and must not pass for comments.
bool is_comment(std::string_view line) {
    const auto starts_it = [line](std::string_view error) { return line.starts_with(error); };
    return line.starts_with('#') &&
           std::ranges::none_of(
               std::array{"#VALUE!", "#DIV/0!", "#N/A", "#REF!", "#NAME?", "#NUM!", "#NULL!"},
               starts_it);
}

/// Without comments and blank rows.
std::vector<Line> lines_of(std::string_view text) {
    std::vector<Line> lines;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
        const std::size_t first = line.find_first_not_of(" \t,;\"");
        if (first != std::string_view::npos && !is_comment(line.substr(first))) {
            lines.push_back({number, line});
        }
    }
    return lines;
}

/// Without the empty cells at its end, or up to `margin` of those at its start. None where a quote
/// is left open.
Cells cells_of(std::string_view line, char separator, std::size_t margin = SIZE_MAX) {
    Cells cells(1);
    bool quoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (quoted && line.substr(i).starts_with("\"\"")) {
            cells.back() += line[i++];
        } else if (line[i] == '"' && (quoted || trim(cells.back()).empty())) {
            quoted = !quoted;
        } else if (!quoted && (line[i] == separator || (separator == ' ' && line[i] == '\t'))) {
            cells.emplace_back();
        } else {
            cells.back() += line[i];
        }
    }
    Cells kept;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (!trim(cells[i]).empty() || (separator != ' ' && (!kept.empty() || i >= margin))) {
            kept.emplace_back(trim(cells[i]));
        }
    }
    while (!kept.empty() && kept.back().empty()) {
        kept.pop_back();
    }
    return quoted ? Cells{} : kept;
}

/// How many columns to the left of these lines are empty throughout.
std::size_t margin_of(std::span<const Line> lines, char separator) {
    std::size_t margin = SIZE_MAX;
    for (const Line& line : lines) {
        margin = std::min(margin, cells_of(line.text, separator, 0).size() -
                                      cells_of(line.text, separator).size());
    }
    return margin;
}

std::optional<double> number_in(std::string cell) {
    std::ranges::replace(cell, ',', '.');
    return to_number(cell);
}

std::ptrdiff_t count_numbers(const Cells& cells) {
    return std::ranges::count_if(
        cells, [](const std::string& cell) { return number_in(cell).has_value(); });
}

/// The separator that turns the most lines into rows with so many numbers.
char separator_of(const std::vector<Line>& lines, int numbers) {
    return std::ranges::max({';', '\t', ',', ' '}, {}, [&](char separator) {
        return std::ranges::count_if(lines, [&](const Line& line) {
            const Cells cells = cells_of(line.text, separator);
            return cells.size() >= 2 && count_numbers(cells) >= numbers;
        });
    });
}

/// The one heading that is or has the column's foremost word, of those that any has.
std::optional<std::size_t> place_of(const TableColumn& column, const Cells& headings) {
    for (const std::string_view word : column.words) {
        if (std::ranges::count(headings, word) == 1) {
            return std::ranges::find(headings, word) - headings.begin();
        }
        const auto has_word = [word](const std::string& heading) {
            return heading.find(word) != std::string::npos;
        };
        if (std::ranges::count_if(headings, has_word) == 1) {
            return std::ranges::find_if(headings, has_word) - headings.begin();
        }
    }
    return std::nullopt;
}

struct Places {
    std::size_t key = 0;
    std::size_t value = 1;
    std::size_t count = 2;
    bool by_header = false;
};

Places places_in(const Cells& headings, const TableColumn& key, const TableColumn& value) {
    const std::optional<std::size_t> key_place = place_of(key, headings);
    const std::optional<std::size_t> value_place = place_of(value, headings);
    if (key_place && value_place && key_place != value_place) {
        return {*key_place, *value_place, headings.size(), true};
    }
    const bool swapped =
        headings.size() == 2 && key_place != value_place && (key_place == 1 || value_place == 0);
    return swapped ? Places{1, 0, 2, true} : Places{};
}

TableCell cell_of(const std::string& text, const TableColumn& column, const Line& line) {
    const std::optional<double> number = number_in(text);
    if (text.empty() || (column.holds_numbers && !number)) {
        throw InputError("line {}: the {} is '{}', where a {} is needed", line.number,
                         column.words.front(), text.substr(0, 40),
                         column.holds_numbers ? "plain number" : "text");
    }
    return {text, number.value_or(0)};
}

/// How a table's numbers use a point, or a comma.
struct MarkUse {
    int first_line = 0; ///< 0 if none does
    std::string first_text;
    bool surely_decimal = false;
};

MarkUse use_of(char mark, const std::vector<TableRow>& rows, bool value_is_number) {
    MarkUse use;
    for (const TableRow& row : rows) {
        for (const std::string& text : {row.key.text, value_is_number ? row.value.text : ""}) {
            if (const std::size_t at = text.find(mark); at != std::string::npos) {
                use = use.first_line == 0 ? MarkUse{row.line, text} : use;
                use.surely_decimal |= at > 3 || text.size() != at + 4 || text.front() == '0';
            }
        }
    }
    return use;
}

/// "1,250" may be a decimal or thousands, and so may "1.250" between semicolons, which countries
/// with a decimal comma use. The table's other numbers must settle it.
void check_decimal_marks(const std::vector<TableRow>& rows, bool value_is_number, char separator) {
    const MarkUse comma = use_of(',', rows, value_is_number);
    const MarkUse point = use_of('.', rows, value_is_number);
    if (comma.first_line > 0 && (point.first_line > 0 || !comma.surely_decimal)) {
        throw InputError(
            "line {}: the comma in '{}' may mark decimals or thousands. Write all numbers with a "
            "decimal point and no thousands mark",
            comma.first_line, comma.first_text);
    }
    if (separator == ';' && point.first_line > 0 && !point.surely_decimal) {
        throw InputError("line {}: the point in '{}' may mark decimals or thousands. Remove it if "
                         "it marks thousands; otherwise add a 0 to that number",
                         point.first_line, point.first_text);
    }
}

UserTable parse(std::string_view text, const TableColumn& key, const TableColumn& value,
                ThirdColumn third) {
    const std::vector<Line> lines = lines_of(plain_text(text));
    const int numbers = value.holds_numbers ? 2 : 1;
    const char separator = separator_of(lines, numbers);
    const auto numbers_in = [separator](const Line& line) {
        return count_numbers(cells_of(line.text, separator));
    };
    auto first =
        std::ranges::find_if(lines, [&](const Line& line) { return numbers_in(line) >= numbers; });
    if (first == lines.end()) {
        throw InputError(
            "has no rows of {} and {}, with a comma, semicolon, tab or space between them",
            key.words.front(), value.words.front());
    }
    // A line just above that has a number, or starts like one, is a faulty row and no title.
    while (first != lines.begin() &&
           (numbers_in(first[-1]) > 0 || to_number(trim(first[-1].text).substr(0, 1)))) {
        --first;
    }
    // Everything under a header that names both columns is a row, however faulty.
    const auto named = std::find_if(lines.begin(), first, [&](const Line& line) {
        const Cells cells = cells_of(to_lower(line.text), separator);
        return cells.size() == cells_of(first->text, separator).size() && place_of(key, cells) &&
               place_of(value, cells);
    });
    first = named == first ? first : named + 1;
    const std::string header = first == lines.begin() ? "" : to_lower(first[-1].text);
    const bool is_header = places_in(cells_of(header, separator), key, value).by_header;
    const std::size_t margin = margin_of({is_header ? first - 1 : first, lines.end()}, separator);
    const Cells headings = cells_of(header, separator, is_header ? margin : SIZE_MAX);
    Places places = places_in(headings, key, value);
    const Cells first_cells = cells_of(first->text, separator);
    if (separator == ' ' && headings.size() != first_cells.size()) {
        places = {}; // its headings have spaces of their own
    }
    const bool has_third =
        third == ThirdColumn::allowed && !places.by_header && count_numbers(first_cells) == 3;
    places.count += has_third ? 1 : 0;
    UserTable table{headings.size() == places.count ? headings[places.key] : header};
    for (const Line& line : std::span(first, lines.end())) {
        const Cells cells = cells_of(line.text, separator, margin);
        if (cells.size() > places.count || cells.size() <= std::max(places.key, places.value)) {
            throw InputError("line {}: '{}' does not have {} cells. Give {} and {}, or name these "
                             "columns in a header; "
                             "quote text that holds the separator, and start a remark with #",
                             line.number, line.text.substr(0, 60), places.count, key.words.front(),
                             value.words.front());
        }
        table.rows.push_back({line.number, cell_of(cells[places.key], key, line),
                              cell_of(cells[places.value], value, line),
                              has_third && cells.size() == 3 ? number_in(cells[2]) : std::nullopt});
    }
    check_decimal_marks(table.rows, value.holds_numbers, separator);
    return table;
}

} // namespace

UserTable read_user_table(const std::filesystem::path& file, const TableColumn& key,
                          const TableColumn& value, ThirdColumn third) {
    const std::string text = read_text(file);
    return naming(file, [&] { return parse(text, key, value, third); });
}

} // namespace kerma
