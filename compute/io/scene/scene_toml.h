// A scene's TOML before it becomes a Scene. Letter case in keys does not matter.
#pragma once

#include "compute/io/scene/toml.h"
#include "compute/scene/field.h"

namespace kerma {

/// Throws InputError, naming `title`, the line and, for the usual slips, what to type instead.
toml::table parse_toml(std::string_view text, const std::string& title);

const toml::node* find_key(const toml::table& table, std::string_view key);
void erase_key(toml::table& table, std::string_view key);

/// The sentence that refuses a key, with the nearest one that `table_name` has.
std::string unknown_key(std::string_view key, std::string_view table_name, const Fields& fields);

/// What an item without a name is called: "source1" for the first source.
std::string default_name(std::string_view kind, std::size_t index);

/// Applies one of `--set`'s KEY=VALUE texts. A key replaces those that it excludes, and an empty
/// value removes it. A row of a list is `.NAME` or `[0]`; a table in braces adds or replaces it.
/// Throws InputError.
void apply_setting(toml::table& root, const std::string& setting);

} // namespace kerma
