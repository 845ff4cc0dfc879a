#include "compute/io/scene_file.h"

#include "compute/io/as_saved.h"
#include "compute/io/files.h"
#include "compute/io/toml.h"
#include "compute/model/scene_check.h"
#include "compute/model/scene_fields.h"

#include <fmt/ranges.h>

#include <sstream>

namespace kerma {
namespace {

namespace fs = std::filesystem;

std::string quoted(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

/// Keys stay in the order in which they are declared, which a toml::table would not keep. Numbers
/// are the shortest that read back exactly.
class SceneWriter {
public:
    explicit SceneWriter(const fs::path& folder)
        : folder_(without_dots(fs::absolute(folder.empty() ? "." : folder))) {}

    /// "key = value" for each field that a file needs.
    std::vector<std::string> entries(const Fields& fields) const {
        std::vector<std::string> lines;
        for (const Field& field : fields) {
            if (field.applies && field.is_set() && (field.required || !field.at_default)) {
                lines.push_back(
                    field.key + " = " +
                    std::visit([this](const auto& value) { return text(value); }, field.value));
            }
        }
        return lines;
    }

private:
    static std::string text(const bool* value) { return *value ? "true" : "false"; }
    static std::string text(const std::int64_t* value) { return fmt::to_string(*value); }
    static std::string text(const double* value) { return fmt::to_string(*value + 0.0); }
    static std::string text(const std::string* value) { return quoted(*value); }
    static std::string text(const Choice& choice) { return quoted(choice.words.at(choice.get())); }

    static std::string text(const DVec3* v) {
        return fmt::format("[{}, {}, {}]", v->x + 0.0, v->y + 0.0, v->z + 0.0);
    }

    static std::string text(const std::vector<double>* list) {
        return list->size() == 1 ? text(&list->front())
                                 : fmt::format("[{}]", fmt::join(*list, ", "));
    }

    /// Texts or rows of numbers; a line for each, if there are many.
    template <class T>
    static std::string text(const std::vector<T>* list) {
        std::vector<std::string> entries;
        entries.reserve(list->size());
        for (const T& entry : *list) {
            if constexpr (std::is_same_v<T, std::string>) {
                entries.push_back(quoted(entry));
            } else {
                entries.push_back(fmt::format("[{}]", fmt::join(entry, ", ")));
            }
        }
        const std::string line = fmt::format("[{}]", fmt::join(entries, ", "));
        return line.size() <= 60 ? line
                                 : fmt::format("[\n    {},\n]", fmt::join(entries, ",\n    "));
    }

    template <class T>
    static std::string text(const std::optional<T>* value) {
        return text(&value->value());
    }

    template <class Key, class Value>
    static std::string text(const std::map<Key, Value>* table) {
        std::vector<std::string> pairs;
        pairs.reserve(table->size());
        for (const auto& [key, value] : *table) {
            const std::string name = fmt::to_string(key);
            const bool bare = name.find(' ') == std::string::npos;
            pairs.push_back(fmt::format("{} = {}", bare ? name : quoted(name), text(&value)));
        }
        return fmt::format("{{ {} }}", fmt::join(pairs, ", "));
    }

    /// Relative, so that a scene can move with its files, unless they share nothing but the root
    /// or a `..` would leave a linked folder for another file.
    std::string text(const fs::path* path) const {
        const fs::path full = without_dots(fs::absolute(*path));
        const auto top = [](const fs::path& p) {
            const fs::path below_root = p.relative_path();
            return below_root.empty() ? below_root : *below_root.begin();
        };
        const fs::path relative = full.lexically_proximate(folder_);
        const bool leads_there =
            top(full) == top(folder_) && without_dots(folder_ / relative) == full;
        return quoted((leads_there ? relative : full).generic_string());
    }

    std::string text(const Group& group) const {
        return fmt::format("{{ {} }}", fmt::join(entries(group.fields()), ", "));
    }

    std::string text(const List& list) const {
        std::string rows = "[\n";
        for (std::size_t i = 0; i < list.size(); ++i) {
            rows += fmt::format("    {{ {} }},\n", fmt::join(entries(list.fields(i)), ", "));
        }
        return rows + "]";
    }

    fs::path folder_;
};

} // namespace

std::string scene_text(const Scene& scene, const fs::path& folder) {
    const SceneWriter writer(folder);
    Scene tidy = tidied(scene);
    std::string out = fmt::format("format = {}\n", scene_format);
    for (const Field& section : fields(tidy)) {
        if (!section.applies) {
            continue;
        }
        if (const auto* list = std::get_if<List>(&section.value)) {
            for (std::size_t i = 0; i < list->size(); ++i) {
                out += fmt::format("\n[[{}]]\n{}\n", section.key,
                                   fmt::join(writer.entries(list->fields(i)), "\n"));
            }
        } else if (const auto lines = writer.entries(std::get<Group>(section.value).fields());
                   !lines.empty()) {
            out += fmt::format("\n[{}]\n{}\n", section.key, fmt::join(lines, "\n"));
        }
    }
    return out;
}

void write_scene(const Scene& scene, const fs::path& file) {
    write_text(file, scene_text(scene, file.parent_path()));
}

} // namespace kerma
