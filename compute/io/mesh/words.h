#pragma once

#include "compute/core/error.h"
#include "compute/core/progress.h"

#include <cstdint>
#include <string_view>

namespace kerma::mesh_io {

/// Reads a text line by line and word by word. Any line end will do, a backslash before one joins
/// two lines, and a word that begins with # begins a comment.
class Words {
public:
    /// `progress` outlives it.
    Words(std::string_view text, const Progress& progress);

    /// Moves to the next line that has a word; false at the end of the text.
    bool next_line();

    /// Empty at the end of the line.
    std::string_view word();
    /// From the next line that has one, if this one has none; empty at the end of the text.
    std::string_view word_on_any_line();
    /// Trimmed, with any comment.
    std::string_view rest_of_line();
    bool has_word();

    /// These throw InputError, in which `what` names the thing: "a coordinate".
    double to_number(std::string_view word, std::string_view what) const;
    std::int64_t to_integer(std::string_view word, std::string_view what) const;
    double number(std::string_view what) { return to_number(word(), what); }
    std::int64_t integer(std::string_view what) { return to_integer(word(), what); }

    [[noreturn]] void refuse(std::string_view why) const;
    /// Says that the file is cut off, if nothing follows.
    [[noreturn]] void refuse_word(std::string_view word, std::string_view what) const;

    std::size_t line() const { return line_; }
    /// All that has not been read.
    std::string_view rest() const { return text_.substr(place_); }

private:
    void pass_line_end();

    std::string_view text_;
    const Progress& progress_;
    std::size_t place_ = 0;
    std::size_t line_ = 0;
};

/// The warning for what follows all that a header has counted.
std::string uncounted_lines(std::size_t first_line);

} // namespace kerma::mesh_io
