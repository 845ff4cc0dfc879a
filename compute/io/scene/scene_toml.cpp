#include "compute/io/scene/scene_toml.h"

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/as_saved.h"
#include "compute/io/files.h"
#include "compute/io/scene/keys_file.h"
#include "compute/scene/scene_fields.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace kerma {
namespace {

/// The key as the table spells it.
std::string spelling_in(const toml::table& table, std::string_view key) {
    for (const auto& [spelled, value] : table) {
        if (same_word(spelled.str(), key)) {
            return std::string(spelled.str());
        }
    }
    return std::string(key);
}

toml::table& subtable(toml::table& table, std::string_view key) {
    const std::string spelled = spelling_in(table, key);
    if (!table[spelled].is_table()) {
        table.insert_or_assign(spelled, toml::table{});
    }
    return *table[spelled].as_table();
}

// These two are for a blank scene, of which only the keys are used.
Fields group_keys(const Group& group) {
    if (group.set_present) {
        group.set_present(true);
    }
    return group.fields();
}

Fields row_keys(const List& list) {
    list.resize(1);
    return list.fields(0);
}

/// Makes the paths in a key's value, at any depth, start at the working folder.
void root_paths(toml::node& node, const Field& field) {
    const auto* group = std::get_if<Group>(&field.value);
    const auto* list = std::get_if<List>(&field.value);
    if (std::holds_alternative<std::filesystem::path*>(field.value) && node.is_string()) {
        std::string& text = node.as_string()->get();
        text =
            text.empty() || field.take_word(text) ? text : std::filesystem::absolute(text).string();
    } else if (list != nullptr && node.is_array()) {
        for (toml::node& row : *node.as_array()) {
            root_paths(row, field);
        }
    } else if ((group != nullptr || list != nullptr) && node.is_table()) {
        for (const Field& key : group != nullptr ? group_keys(*group) : row_keys(*list)) {
            if (toml::node* value = node.as_table()->get(spelling_in(*node.as_table(), key.key))) {
                root_paths(*value, key);
            }
        }
    }
}

/// Texts need no quotes on a command line. Paths there start at the working folder.
void assign(toml::table& table, const std::string& key, std::string_view value,
            const Field& field) {
    const Field::Value& kind = field.value;
    erase_key(table, key);
    if (value.empty()) {
        return;
    }
    std::string text(value);
    toml::table parsed;
    try {
        parsed = toml::parse(fmt::format("value = {}", value));
        text = parsed["value"].value_or(text);
    } catch (const toml::parse_error&) {
        parsed.insert("value", text);
    }
    if (std::holds_alternative<bool*>(kind) && (value == "0" || value == "1")) {
        table.insert(key, value == "1");
    } else if (std::holds_alternative<std::filesystem::path*>(kind)) {
        table.insert(key, text);
    } else if (std::holds_alternative<std::string*>(kind) ||
               std::holds_alternative<std::map<int, std::string>*>(kind)) {
        parsed["value"].is_table() ? table.insert(key, *parsed["value"].as_table())
                                   : table.insert(key, text);
    } else {
        parsed["value"].visit(
            [&](const auto& node) { table.insert(key, node); }); // a copy has no line
    }
    root_paths(*table.get(key), field);
}

/// One of a list's rows, or the place after its last.
struct RowPlace {
    toml::array& rows;
    std::size_t index;
    std::string name; ///< if it was asked for by name
};

toml::array& rows_of(toml::table& table, const std::string& kind) {
    const std::string spelled = spelling_in(table, kind);
    toml::array* rows = table.emplace<toml::array>(spelled).first->second.as_array();
    if (rows == nullptr || (!rows->empty() && !rows->is_array_of_tables())) {
        throw InputError("{0} must be a list of tables, each headed [[{0}]]", kind);
    }
    return *rows;
}

std::vector<std::string> names_of(const toml::array& rows, const std::string& kind) {
    std::vector<std::string> names;
    for (const toml::node& row : rows) {
        const toml::node* given = find_key(*row.as_table(), "name");
        const std::string fallback = default_name(kind, names.size());
        names.push_back(given != nullptr ? given->value_or(fallback) : fallback);
    }
    return names;
}

/// Takes "[2]" or ".NAME" off the front of `path`.
RowPlace take_row(toml::array& rows, const std::string& kind, std::string_view& path,
                  bool may_be_new) {
    if (path.starts_with('[')) {
        const std::size_t end = path.find(']');
        const double index = to_number(path.substr(1, end - 1)).value_or(-1);
        path.remove_prefix(std::min(end, path.size() - 1) + 1);
        const std::size_t places = rows.size() + (may_be_new && path.empty() ? 1 : 0);
        if (index < 0 || index >= static_cast<double>(places) || index != std::floor(index) ||
            end == std::string_view::npos) {
            throw InputError("there are {} of '{}', numbered from [0]", rows.size(), kind);
        }
        return {rows, static_cast<std::size_t>(index)};
    }
    path.remove_prefix(1);
    const std::vector<std::string> names = names_of(rows, kind);
    RowPlace found{rows, rows.size()};
    for (std::size_t i = 0; i < names.size(); ++i) { // the longest, since a name may hold a dot
        const std::size_t size = names[i].size();
        if (size > found.name.size() && same_word(path.substr(0, size), names[i]) &&
            (path.size() == size || path[size] == '.')) {
            found.index = i;
            found.name = names[i];
        }
    }
    if (found.index == rows.size()) {
        if (!may_be_new || path.find('.') != std::string_view::npos) {
            throw InputError("no {0} is named '{1}'; the scene has [{2}]. Write "
                             "{0}.NAME.KEY=VALUE, or add one with {0}.{1}={{KEY=VALUE, ...}}",
                             kind, path.substr(0, path.find('.')), fmt::join(names, ", "));
        }
        found.name = path;
    }
    path.remove_prefix(found.name.size());
    return found;
}

/// Adds, replaces or removes a whole row.
void assign_row(const RowPlace& place, std::string_view value, const Field& list) {
    const auto& [rows, index, name] = place;
    const Fields keys = row_keys(std::get<List>(list.value));
    const bool has_names = std::ranges::count(keys, "name", &Field::key) > 0;
    const auto at = rows.cbegin() + static_cast<std::ptrdiff_t>(index);
    if (value.empty()) {
        const std::vector<std::string> names = names_of(rows, list.key);
        for (std::size_t i = index; has_names && i < rows.size(); ++i) { // or they would move up
            erase_key(*rows[i].as_table(), "name");
            rows[i].as_table()->insert("name", names[i]);
        }
        rows.erase(at);
        return;
    }
    toml::table holder;
    assign(holder, "row", value, list);
    toml::table* row = holder["row"].as_table();
    if (row == nullptr) {
        throw InputError("a whole {} is a table of its keys, in braces, with texts in quotes",
                         list.key);
    }
    if (has_names && !name.empty() && find_key(*row, "name") == nullptr) {
        row->insert("name", name);
    }
    index < rows.size() ? rows.replace(at, *row) : rows.insert(at, *row);
}

void set_path(toml::table& table, const Fields& fields, const std::string& table_name,
              std::string_view path, std::string_view value) {
    const std::size_t dot = path.find_first_of(".[");
    const auto field = std::ranges::find(fields, to_lower(path.substr(0, dot)), &Field::key);
    if (field == fields.end()) {
        throw InputError("{}", unknown_key(path.substr(0, dot), table_name, fields));
    }
    for (const Field& other : fields) {
        if (!value.empty() && !other.one_of.empty() && other.one_of == field->one_of &&
            other.key != field->key) {
            erase_key(table, other.key);
        }
    }
    if (dot == std::string_view::npos) {
        assign(table, field->key, value, *field);
        return;
    }
    path.remove_prefix(dot);
    if (const auto* list = std::get_if<List>(&field->value)) {
        const RowPlace row =
            take_row(rows_of(table, field->key), field->key, path, value.starts_with('{'));
        if (path.empty()) {
            assign_row(row, value, *field);
        } else {
            set_path(*row.rows[row.index].as_table(), row_keys(*list), field->key, path.substr(1),
                     value);
        }
    } else if (path.starts_with('[')) {
        throw InputError("{} is no list of tables; give its whole value", field->key);
    } else if (const auto* group = std::get_if<Group>(&field->value)) {
        set_path(subtable(table, field->key), group_keys(*group), field->key, path.substr(1),
                 value);
    } else { // one entry of mass_fractions or materials
        assign(subtable(table, field->key), std::string(path.substr(1)), value, *field);
    }
}

/// For a line that is no TOML.
std::string_view advice_on(std::string_view line) {
    const auto has = [line](std::string_view part) { return line.find(part) != line.npos; };
    const auto decimal_comma = [line](std::size_t i) {
        const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
        return is_digit(line[i - 1]) && line[i] == ',' && is_digit(line[i + 1]);
    };
    if (std::ranges::any_of(std::array{"“", "”", "„", "‘", "’"}, has)) {
        return ". Type straight quotes";
    }
    if (has("\\")) {
        return ". Write a path with /, not with backslashes";
    }
    if (!has("=") && !has("[") && !has("]")) {
        return ". If this line is a title or a remark, start it with #";
    }
    if (has(";")) {
        return ". Put commas between the entries of a list, not semicolons";
    }
    for (std::size_t i = 1; i + 1 < line.size(); ++i) {
        if (decimal_comma(i)) {
            return ". Write numbers with a decimal point and no thousands mark";
        }
    }
    return "";
}

} // namespace

toml::table parse_toml(std::string_view text, const std::string& title) {
    text = naming(title, [text] { return plain_text(text); });
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::size_t line = error.source().begin.line;
        const std::vector<std::string_view> lines = split(text, '\n');
        throw KeyError(fmt::format("{}:{}", title, line), static_cast<int>(line),
                       fmt::format("this is not valid TOML: {}{}", error.description(),
                                   line - 1 < lines.size() ? advice_on(lines[line - 1]) : ""));
    }
}

const toml::node* find_key(const toml::table& table, std::string_view key) {
    return table.get(spelling_in(table, key));
}

void erase_key(toml::table& table, std::string_view key) {
    table.erase(spelling_in(table, key));
}

std::string unknown_key(std::string_view key, std::string_view table_name, const Fields& fields) {
    std::vector<std::string> known;
    for (const Field& field : fields) {
        known.push_back(field.key);
    }
    return fmt::format("unknown key '{}' in {}. Did you mean '{}'?", key, table_name,
                       nearest_word(key, known));
}

std::string default_name(std::string_view kind, std::size_t index) {
    return fmt::format("{}{}", kind, index + 1);
}

void apply_setting(toml::table& root, const std::string& setting) {
    const std::string_view text = setting;
    const std::size_t equals = text.find('=');
    try {
        if (equals == std::string_view::npos) {
            throw InputError("write KEY=VALUE, such as run.seed=2");
        }
        Scene blank; // only its keys are used
        set_path(root, fields(blank), "scene", trim(text.substr(0, equals)),
                 trim(text.substr(equals + 1)));
    } catch (const InputError& error) {
        throw KeyError("--set " + setting, 0, error.what());
    }
}

} // namespace kerma
