// The shorthand in which scene keys are declared.
#pragma once

#include "compute/scene/scene_fields.h"

#include <utility>

namespace kerma {

/// Single precision resolves 0.01 mm at 100 m.
inline constexpr Limits position_limits{-1e5, 1e5};
inline constexpr Limits length_limits{1e-4, 2e5};
inline constexpr Limits density_limits{1e-12, 100};

/// Adds the details to a field that has just been declared.
class FieldDetails {
public:
    explicit FieldDetails(Field& field) : field_(field) {}

    FieldDetails& within(Limits limits) { return with(field_.limits, limits); }
    FieldDetails& counts(std::vector<std::size_t> counts) {
        return with(field_.counts, std::move(counts));
    }
    FieldDetails& names_a(TextRole role) { return with(field_.role, role); }
    FieldDetails& or_words(std::vector<std::string> words) {
        return with(field_.words, std::move(words));
    }
    FieldDetails& bulky() { return with(field_.bulky, true); }
    FieldDetails& one_of(std::string word) { return with(field_.one_of, std::move(word)); }
    FieldDetails& when(bool applies) { return with(field_.applies, field_.applies && applies); }
    FieldDetails& required(bool required = true) { return with(field_.required, required); }
    FieldDetails& cleared_if_unused() { return with(field_.cleared_if_unused, true); }
    /// Objects to `range`, which is the field's value, if its two ends are the wrong way round.
    FieldDetails& rising(const std::vector<double>& range);
    /// Objects to a text, or one in a list, that is none of these in any letter case.
    FieldDetails& among(const std::vector<std::string>& words);

private:
    template <class T>
    FieldDetails& with(T& detail, T value) {
        detail = std::move(value);
        return *this;
    }

    Field& field_;
};

/// A field's key, label, unit and help.
struct Naming {
    const char* key;
    const char* label;
    const char* unit;
    const char* help;
};

/// Declares members of `owner` as fields. None of them applies unless `applies`. A table within
/// is declared by `fields(table, context...)`, where the context is such as the study.
template <class Owner>
class FieldBuilder {
public:
    FieldBuilder(Fields& out, Owner& owner, bool applies = true)
        : out_(out), owner_(owner), applies_(applies) {}

    template <class T>
    FieldDetails value(T Owner::* member, const Naming& naming) {
        return add(member, naming, &(owner_.*member));
    }

    /// `words` are in the order of the enumerators.
    template <class Enum>
    FieldDetails choice(Enum Owner::* member, const Naming& naming,
                        std::vector<std::string> words) {
        Enum* chosen = &(owner_.*member);
        return add(member, naming,
                   Choice{std::move(words), [chosen] { return static_cast<int>(*chosen); },
                          [chosen](int index) { *chosen = static_cast<Enum>(index); }});
    }

    /// A choice that is more than one enumerator. It is at its default while `member` is.
    template <class T>
    FieldDetails custom_choice(T Owner::* member, const Naming& naming, Choice choice) {
        return add(member, naming, std::move(choice));
    }

    template <class T, class... Context>
    FieldDetails group(T Owner::* member, const Naming& naming, Context... context) {
        T* table = &(owner_.*member);
        return add(member, naming, Group{[=] { return fields(*table, context...); }});
    }

    template <class T, class... Context>
    FieldDetails group(std::optional<T> Owner::* member, const Naming& naming, Context... context) {
        std::optional<T>* table = &(owner_.*member);
        return add(member, naming,
                   Group{[=] { return fields(table->value(), context...); },
                         [table] { return table->has_value(); },
                         [table](bool present) {
                             *table = present ? std::optional{table->value_or(T{})} : std::nullopt;
                         }});
    }

    template <class T, class... Context>
    FieldDetails list(std::vector<T> Owner::* member, const Naming& naming, Context... context) {
        std::vector<T>* rows = &(owner_.*member);
        return add(member, naming,
                   List{[rows] { return rows->size(); },
                        [rows](std::size_t size) { rows->resize(size); },
                        [rows](std::size_t row) {
                            rows->erase(rows->begin() + static_cast<std::ptrdiff_t>(row));
                        },
                        [=](std::size_t row) { return fields(rows->at(row), context...); }});
    }

private:
    template <class T>
    FieldDetails add(T Owner::* member, const Naming& naming, Field::Value value) {
        static const Owner defaults;
        Field& field = out_.emplace_back(
            Field{naming.key, naming.label, naming.unit, naming.help, std::move(value)});
        field.applies = applies_;
        field.at_default = owner_.*member == defaults.*member;
        return FieldDetails(field);
    }

    Fields& out_;
    Owner& owner_;
    bool applies_;
};

/// name, enabled and visible.
void add_item_fields(Fields& out, Item& item);

/// What the table that has a shape's keys makes of them.
struct ShapeUse {
    bool applies = true;
    const char* center_help = "In patient coordinates (LPS).";
    /// Makes `file` apply whatever the shape, as a file of another sort, which this describes.
    const char* file_help = nullptr;
};

/// The words for ShapeKind.
const std::vector<std::string>& shape_words();

/// A shape's file, place, sizes and cuts.
void add_shape_measures(Fields& out, Shape& shape, const ShapeUse& use = {});

/// Of those, the scale, turn and shift of a mesh.
void add_mesh_placement(Fields& out, Shape& shape);

void add_kept_tables(Fields& out, Kept& kept);

/// The key `shape`, and then those.
void add_shape_fields(Fields& out, Shape& shape, const ShapeUse& use = {});

} // namespace kerma
