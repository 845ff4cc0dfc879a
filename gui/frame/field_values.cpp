#include "gui/frame/field_values.h"

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "gui/widgets/inputs.h"
#include "gui/widgets/text.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kerma::gui {
namespace {

using Numbers = std::vector<double>;
using Fractions = std::map<std::string, double>;
using Labels = std::map<int, std::string>;
using Words = std::vector<std::string>;
using Matrix = std::vector<Numbers>;

template <class Entry, class Show>
QString joined(const std::vector<Entry>& entries, Show show) {
    QStringList texts;
    std::ranges::transform(entries, std::back_inserter(texts), show);
    return texts.join("; ");
}

/// Semicolons part them, or else spaces.
Words words_in(const QString& text) {
    Words words;
    for (QString word : text.split(text.contains(';') ? ';' : ' ')) {
        word = word.trimmed();
        word.chop(word.endsWith(',') ? 1 : 0);
        if (!word.isEmpty()) {
            words.push_back(word.toStdString());
        }
    }
    return words;
}

std::int64_t whole(double number) {
    if (number != std::floor(number) || std::abs(number) > 0x1p53) {
        throw InputError("{:g} is not a whole number of at most 15 digits", number);
    }
    return static_cast<std::int64_t>(number);
}

void set_numbers(const Field& field, const Numbers& numbers) {
    const auto need = [&](std::size_t count) {
        if (numbers.size() != count) {
            throw InputError("{} needs {}", field.label, count == 1 ? "a number" : "three numbers");
        }
        return count == 1 ? DVec3{numbers[0]} : DVec3{numbers[0], numbers[1], numbers[2]};
    };
    std::visit(Overloaded{[&](std::int64_t* x) { *x = whole(need(1).x); },
                          [&](double* x) { *x = need(1).x; },
                          [&](std::optional<double>* x) {
                              *x = numbers.empty() ? std::nullopt : std::optional{need(1).x};
                          },
                          [&](DVec3* v) { *v = need(3); },
                          [&](std::optional<DVec3>* v) {
                              *v = numbers.empty() ? std::nullopt : std::optional{need(3)};
                          },
                          [&](Numbers* list) { *list = numbers; }, [](const auto&) {}},
               field.value);
}

/// Gives the entry in `row` another key.
template <class Map>
void rekey(Map& map, int row, const typename Map::key_type& key) {
    const auto entry = std::next(map.begin(), row);
    if (entry->first != key && map.contains(key)) {
        throw InputError("{} is in the table already", key);
    }
    auto node = map.extract(entry);
    node.key() = key;
    map.insert(std::move(node));
}

void rename_in(const Fields& table, TextRole role, const std::string& from, const std::string& to) {
    const auto rename = [&](std::string& name) { name = same_word(name, from) ? to : name; };
    for (const Field& field : table) {
        if (const auto* group = std::get_if<Group>(&field.value);
            group != nullptr && field.is_set()) {
            rename_in(group->fields(), role, from, to);
        } else if (const auto* list = std::get_if<List>(&field.value)) {
            for (std::size_t row = 0; row < list->size(); ++row) {
                rename_in(list->fields(row), role, from, to);
            }
        } else if (field.role == role) {
            std::visit(Overloaded{[&](std::string* name) { rename(*name); },
                                  [&](Fractions* table) {
                                      if (auto entry = table->extract(from)) {
                                          entry.key() = to;
                                          table->insert(std::move(entry));
                                      }
                                  },
                                  [&](Labels* labels) {
                                      std::ranges::for_each(*labels | std::views::values, rename);
                                  },
                                  [](const auto&) {}},
                       field.value);
        }
    }
}

void copy_row(const Fields& from, const Fields& to) {
    for (std::size_t i = 0; i < to.size(); ++i) {
        const auto* list = std::get_if<List>(&to[i].value);
        if (list == nullptr) {
            set_text(to[i], text_of(from[i]));
            continue;
        }
        const List& original = std::get<List>(from[i].value);
        list->resize(original.size());
        for (std::size_t row = 0; row < original.size(); ++row) {
            copy_row(original.fields(row), list->fields(row));
        }
    }
}

/// Of keys that are alike in several tables, one that applies has the last word.
void collect_labels(const Fields& table, std::map<QString, QString>& labels) {
    for (const Field& field : table) {
        if (field.applies || !labels.contains(qt(field.key))) {
            labels[qt(field.key)] = qt(field.label);
        }
        if (const auto* group = std::get_if<Group>(&field.value);
            group != nullptr && field.is_set()) {
            collect_labels(group->fields(), labels);
        } else if (const auto* list = std::get_if<List>(&field.value)) {
            for (std::size_t row = 0; row < list->size(); ++row) {
                collect_labels(list->fields(row), labels);
            }
        }
    }
}

} // namespace

std::size_t number_slots(const Field& field) {
    using Count = std::size_t;
    return std::visit(
        Overloaded{[](std::int64_t*) { return Count{1}; }, [](double*) { return Count{1}; },
                   [](std::optional<double>*) { return Count{1}; }, [](DVec3*) { return Count{3}; },
                   [](std::optional<DVec3>*) { return Count{3}; },
                   [&](Numbers*) { // a list of any length is typed as one text
                       return field.counts.empty() ? 0 : std::ranges::max(field.counts);
                   },
                   [](const auto&) { return Count{0}; }},
        field.value);
}

Numbers numbers_of(const Field& field) {
    const auto three = [](const DVec3& v) { return Numbers{v.x, v.y, v.z}; };
    return std::visit(
        Overloaded{[](std::int64_t* x) { return Numbers{static_cast<double>(*x)}; },
                   [](double* x) { return Numbers{*x}; },
                   [](std::optional<double>* x) { return *x ? Numbers{**x} : Numbers{}; },
                   [&](DVec3* v) { return three(*v); },
                   [&](std::optional<DVec3>* v) { return *v ? three(**v) : Numbers{}; },
                   [](Numbers* list) { return *list; }, [](const auto&) { return Numbers{}; }},
        field.value);
}

void set_number(const Field& field, std::size_t slot, const QString& text) {
    Numbers numbers = numbers_of(field);
    const Numbers::size_type most = number_slots(field);
    const bool any_count = std::holds_alternative<Numbers*>(field.value);
    const auto allowed = [&](std::size_t count) {
        return any_count ? std::ranges::count(field.counts, count) > 0
                         : count == 0 || count == most;
    };
    if (text.isEmpty()) {
        numbers.resize(std::min(slot, numbers.size()));
        while (!numbers.empty() && !allowed(numbers.size())) {
            numbers.pop_back();
        }
    } else {
        // Numbers that must come with this one: zeros for a position, its like for a size.
        const double number = parse_number(text);
        while (numbers.size() <= slot || !allowed(numbers.size())) {
            numbers.push_back(field.limits.low > 0 ? number : 0);
        }
        numbers[slot] = number;
    }
    set_numbers(field, numbers);
}

QString text_of(const Field& field) {
    return std::visit(
        Overloaded{[](bool* on) { return QString(*on ? "yes" : "no"); },
                   [](std::int64_t* x) { return QString::number(*x); },
                   [](std::string* text) { return qt(*text); },
                   [](std::filesystem::path* path) { return qt(*path); },
                   [](Words* words) { return joined(*words, [](const auto& w) { return qt(w); }); },
                   [](Matrix* rows) { return joined(*rows, numbers_text); },
                   [](const Choice& choice) { return qt(choice.words.at(choice.get())); },
                   [&](const auto&) { return numbers_text(numbers_of(field)); }},
        field.value);
}

void set_text(const Field& field, const QString& text) {
    std::visit(
        Overloaded{[&](bool* on) { *on = text == "yes"; },
                   [&](std::string* own) { *own = text.toStdString(); },
                   [&](Words* words) { *words = words_in(text); },
                   [&](Matrix* rows) {
                       rows->clear();
                       for (const QString& row : text.split(';', Qt::SkipEmptyParts)) {
                           rows->push_back(parse_numbers(row));
                       }
                   },
                   [&](std::filesystem::path* path) {
                       if (!field.take_word(text.toStdString())) {
                           *path = text.isEmpty() ? "" : std::filesystem::absolute(to_path(text));
                       }
                   },
                   [&](const Choice& choice) {
                       const auto found = std::ranges::find(choice.words, text.toStdString());
                       if (found == choice.words.end()) {
                           throw InputError("{} cannot be '{}'", field.label, text.toStdString());
                       }
                       choice.set(static_cast<int>(found - choice.words.begin()));
                   },
                   [&](const auto&) { set_numbers(field, parse_numbers(text)); }},
        field.value);
}

QString title_of(const Field& field) {
    return qt(field.unit.empty() ? field.label : field.label + " (" + field.unit + ')');
}

QString tip_of(const Field& field) {
    std::string tip = field.help;
    if (std::isfinite(field.limits.low)) {
        tip += fmt::format(" From {:g} to {:g}{}{}.", field.limits.low, field.limits.high,
                           field.unit.empty() ? "" : " ", field.unit);
    }
    return plain_tip(qt(tip + " Key: " + field.key));
}

FieldTable table_of(const Field& field) {
    FieldTable table;
    if (const auto* fractions = std::get_if<Fractions*>(&field.value)) {
        table = {field.unit.empty() ? QStringList{"Element", "Fraction"}
                                    : QStringList{qt(field.label), qt(field.unit)},
                 {field.role, TextRole::plain}};
        for (const auto& [symbol, fraction] : **fractions) {
            table.rows << QStringList{qt(symbol), number_text(fraction)};
        }
    } else if (const auto* labels = std::get_if<Labels*>(&field.value)) {
        table = {{"Label", "Material"}, {TextRole::plain, field.role}};
        for (const auto& [label, name] : **labels) {
            table.rows << QStringList{QString::number(label), qt(name)};
        }
    } else {
        const List& list = std::get<List>(field.value);
        for (std::size_t row = 0; row < list.size(); ++row) {
            QStringList& texts = table.rows.emplace_back();
            for (const Field& cell : list.fields(row)) {
                texts << text_of(cell);
                if (row == 0) {
                    table.headings << title_of(cell).replace(" (", "\n(");
                    table.roles.push_back(cell.role);
                    if (std::holds_alternative<bool*>(cell.value)) {
                        table.switches << static_cast<int>(texts.size()) - 1;
                    }
                }
            }
        }
    }
    return table;
}

void set_cell(const Field& field, int row, int column, const QString& text) {
    if (const auto* fractions = std::get_if<Fractions*>(&field.value)) {
        if (column == 0) {
            rekey(**fractions, row, text.toStdString());
        } else {
            std::next((*fractions)->begin(), row)->second = parse_number(text);
        }
    } else if (const auto* labels = std::get_if<Labels*>(&field.value)) {
        if (column == 0) {
            rekey(**labels, row,
                  static_cast<int>(
                      std::clamp<std::int64_t>(whole(parse_number(text)), INT_MIN, INT_MAX - 1)));
        } else {
            std::next((*labels)->begin(), row)->second = text.toStdString();
        }
    } else {
        const Field cell = std::get<List>(field.value).fields(row).at(column);
        set_text(cell, text);
        check_value(cell);
    }
}

void add_row(const Field& field) {
    if (const auto* fractions = std::get_if<Fractions*>(&field.value)) {
        for (const char* filter : {"Al", "Cu", "Sn", "Be"}) {
            if (field.role == TextRole::material &&
                (*fractions)->emplace(filter, (*fractions)->empty() ? 1 : 0).second) {
                return;
            }
        }
        for (int z = 1; z <= max_atomic_number; ++z) {
            if ((*fractions)->emplace(element_symbol(z), (*fractions)->empty() ? 1 : 0).second) {
                break;
            }
        }
    } else if (const auto* labels = std::get_if<Labels*>(&field.value)) {
        Labels& table = **labels;
        table.emplace(table.empty() ? 0 : table.rbegin()->first + 1,
                      table.empty() ? "air" : "water");
    } else {
        const List& list = std::get<List>(field.value);
        const std::size_t last = list.size();
        list.resize(last + 1);
        if (last > 0) {
            copy_row(list.fields(last - 1), list.fields(last));
        }
    }
}

void remove_row(const Field& field, int row) {
    const auto erase = [row](auto* map) { map->erase(std::next(map->begin(), row)); };
    std::visit(Overloaded{[&](Fractions* map) { erase(map); }, [&](Labels* map) { erase(map); },
                          [row](const List& list) { list.erase(row); }, [](const auto&) {}},
               field.value);
}

void follow_renaming(const Scene& before, Scene& after) {
    const auto follow = [&after](const auto& old_rows, const auto& rows, TextRole role) {
        for (std::size_t i = 0; i < rows.size() && rows.size() == old_rows.size(); ++i) {
            if (rows[i].name != old_rows[i].name && !rows[i].name.empty() &&
                !old_rows[i].name.empty()) {
                rename_in(fields(after), role, old_rows[i].name, rows[i].name);
            }
        }
    };
    follow(before.materials, after.materials, TextRole::material);
    follow(before.sources, after.sources, TextRole::source);
    follow(before.lattices, after.lattices, TextRole::lattice);
}

QString in_form_words(const std::string& message, Scene scene) {
    // Keys of one word read as English already. Names in quotes and parts of paths are the user's.
    static const QRegularExpression key(
        R"((?<!\w)'[^']*'|(?<![\w/\\.-])(?:[a-z]+\.)?([a-z]+(?:_[a-z0-9]+)+)(?![\w/\\]|\.\w))");
    const QString text = qt(message);
    std::map<QString, QString> labels;
    QString told;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : key.globalMatch(text)) {
        if (labels.empty()) {
            collect_labels(fields(scene), labels);
        }
        if (const auto label = labels.find(match.captured(1)); label != labels.end()) {
            told += text.mid(done, match.capturedStart() - done) + "“" + label->second + "”";
            done = match.capturedEnd();
        }
    }
    return told + text.mid(done);
}

void check_value(const Field& field) {
    if (const auto fault = field.fault()) {
        throw InputError("{} {}", field.label, *fault);
    }
}

} // namespace kerma::gui
