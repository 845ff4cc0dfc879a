#include "compute/io/mesh/words.h"

#include "compute/core/text.h"
#include "compute/io/as_saved.h"

#include <algorithm>
#include <charconv>

namespace kerma::mesh_io {
namespace {

bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

bool is_blank(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

template <class Number>
bool parse(std::string_view word, Number& number) {
    const char* const begin = std::to_address(word.begin()) + (word.starts_with('+') ? 1 : 0);
    const char* const end = std::to_address(word.end());
    const auto [stop, error] = std::from_chars(begin, end, number);
    return error == std::errc{} && stop == end;
}

} // namespace

Words::Words(std::string_view text, const Progress& progress) : text_(text), progress_(progress) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw InputError("is UTF-16 text; save it as UTF-8");
    }
    place_ = text.size() - without_byte_order_mark(text).size();
}

void Words::pass_line_end() {
    place_ += rest().starts_with("\r\n") ? 2 : 1;
    if (++line_ % 65536 == 0) {
        progress_.report(static_cast<double>(place_) / static_cast<double>(text_.size()));
    }
}

bool Words::next_line() {
    if (line_ == 0) {
        line_ = 1;
        if (has_word()) {
            return true;
        }
    }
    do {
        rest_of_line();
        if (place_ == text_.size()) {
            return false;
        }
        pass_line_end();
    } while (!has_word());
    return true;
}

bool Words::has_word() {
    while (place_ < text_.size() && !is_line_end(text_[place_])) {
        if (rest().starts_with("\\\n") || rest().starts_with("\\\r")) {
            ++place_;
            pass_line_end();
        } else if (is_blank(text_[place_])) {
            ++place_;
        } else {
            return text_[place_] != '#';
        }
    }
    return false;
}

std::string_view Words::word() {
    if (!has_word()) {
        return {};
    }
    const std::size_t start = place_;
    while (place_ < text_.size() && !is_blank(text_[place_])) {
        ++place_;
    }
    return text_.substr(start, place_ - start);
}

std::string_view Words::word_on_any_line() {
    return (line_ > 0 && has_word()) || next_line() ? word() : std::string_view{};
}

std::string_view Words::rest_of_line() {
    const std::size_t start = place_;
    while (place_ < text_.size() && !is_line_end(text_[place_])) {
        ++place_;
    }
    return trim(text_.substr(start, place_ - start));
}

double Words::to_number(std::string_view word, std::string_view what) const {
    double number = 0;
    if (!parse(word, number)) { // some programs write their country's decimal comma
        std::string pointed(word);
        std::ranges::replace(pointed, ',', '.');
        if (!parse(pointed, number)) {
            refuse_word(word, what);
        }
    }
    return number;
}

std::int64_t Words::to_integer(std::string_view word, std::string_view what) const {
    std::int64_t number = 0;
    if (!parse(word, number)) {
        refuse_word(word, what);
    }
    return number;
}

void Words::refuse(std::string_view why) const {
    throw InputError("line {}: {}", line_, why);
}

void Words::refuse_word(std::string_view word, std::string_view what) const {
    if (trim(rest()).empty()) {
        refuse(
            fmt::format("the file is cut off where {} is needed; copy or export it again", what));
    }
    std::string shown(word.substr(0, 24));
    std::ranges::replace_if(shown, [](char letter) { return (letter & 0x80) != 0; }, '?');
    refuse(word.empty() ? fmt::format("{} is missing", what)
                        : fmt::format("found '{}' where {} is needed", shown, what));
}

std::string uncounted_lines(std::size_t first_line) {
    return fmt::format("holds more than its header counts; all from line {} on is left out",
                       first_line);
}

} // namespace kerma::mesh_io
