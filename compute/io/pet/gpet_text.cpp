#include "compute/io/pet/gpet_text.h"

#include "compute/core/text.h"
#include "compute/io/as_saved.h"
#include "compute/io/files.h"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

constexpr const char* blanks = " \t\r\n";

bool starts_like_a_number(std::string_view word) {
    const std::size_t digit = word.find_first_not_of("+-.");
    return digit < 3 && word[digit] >= '0' && word[digit] <= '9';
}

} // namespace

GpetText::GpetText(const std::filesystem::path& file) : title_(file.string()) {
    const std::string bytes = read_text(file, 1 << 20);
    text_ = naming(file, [&bytes] { return plain_text(bytes); });
    if (text_.find('\n') == std::string::npos) {
        std::ranges::replace(text_, '\r', '\n');
    }
    text_.erase(text_.find_last_not_of(blanks) + 1);
}

GpetText& GpetText::entry(std::string what) {
    const bool first = at_ == 0;
    if (!first) {
        end_line();
    }
    expect(std::move(what)).rest_of_line();
    return first ? skip_title() : *this;
}

GpetText& GpetText::skip_title() {
    for (skip_blanks(); !starts_like_a_number(next_word()); skip_blanks()) {
        rest_of_line();
    }
    return *this;
}

void GpetText::end_line() {
    const std::size_t end = std::min(text_.find('\n', at_), text_.size());
    at_ = std::min(text_.find_first_not_of(blanks, at_), end);
    if (starts_like_a_number(next_word())) {
        refuse(fmt::format("'{}' is a number too many; write numbers with no blanks in them, and "
                           "leave none out",
                           next_word().substr(0, 40)));
    }
    at_ = end;
}

bool GpetText::has_more_numbers() {
    at_ = std::min(text_.find_first_not_of(blanks, at_), text_.size());
    return starts_like_a_number(next_word());
}

std::string GpetText::next_word() const {
    return text_.substr(at_, text_.find_first_of(blanks, at_) - at_);
}

GpetText& GpetText::expect(std::string what) {
    what_ = std::move(what);
    return *this;
}

void GpetText::skip_comment() {
    const std::size_t end = text_.find('#', at_);
    if (end == std::string::npos) {
        refuse("the count must be followed by a line of text that ends with #");
    }
    at_ = end + 1;
}

void GpetText::skip_blanks() {
    at_ = std::min(text_.find_first_not_of(blanks, at_), text_.size());
    if (at_ == text_.size()) {
        throw InputError("{}: the file ends early, before {}", place(), what_);
    }
}

double GpetText::number() {
    skip_blanks();
    const std::string word = next_word();
    const std::optional<double> value = to_number(word);
    if (!value) {
        refuse(fmt::format("'{}' is not a number; numbers have a decimal point, and blanks between "
                           "them",
                           word.substr(0, 40)));
    }
    at_ += word.size();
    return *value;
}

int GpetText::whole(int low, int high) {
    const double value = number();
    if (value != std::floor(value) || value < low || value > high) {
        refuse(fmt::format("{:g} is not a whole number from {} to {}", value, low, high));
    }
    return static_cast<int>(value);
}

DVec3 GpetText::triple() {
    return DVec3{number(), number(), number()};
}

std::string GpetText::rest_of_line() {
    skip_blanks();
    const std::string line = text_.substr(at_, text_.find('\n', at_) - at_);
    at_ += line.size();
    return std::string(trim(line));
}

std::string GpetText::place() const {
    return fmt::format("{}:{}", title_, 1 + std::ranges::count(text_.substr(0, at_), '\n'));
}

void GpetText::refuse(const std::string& cause) const {
    throw InputError("{}: {}: {}", place(), what_, cause);
}

void GpetText::check(const Fields& fields) const {
    for (const Field& field : fields) {
        if (const auto fault = field.applies && field.is_set() ? field.fault() : std::nullopt) {
            refuse(field.key + ' ' + *fault);
        }
    }
}

} // namespace kerma
