// A scene as a value that never changes. Its keys are read off their declaration, and an edit is a
// `--set` that gives a new value; kerma/_scene.py makes attributes of both.
#include "app/python/bindings.h"

#include "compute/io/files.h"
#include "compute/io/own_file.h"
#include "compute/io/scene/keys_file.h"
#include "compute/io/scene/scene_file.h"
#include "compute/io/scene/scene_toml.h"
#include "compute/scene/scene_fields.h"
#include "compute/study/open_scene.h"
#include "compute/study/scene_assets.h"
#include "compute/study/scene_walk.h"

namespace kerma::python {
namespace {

/// The way from the scene to one of its tables: keys, and after a list's key a row's number.
using Way = std::vector<std::variant<std::string, std::size_t>>;

const Field& field_named(const Fields& table, const std::string& key) {
    const auto found = std::ranges::find(table, key, &Field::key);
    if (found == table.end() || !found->is_set()) {
        throw InputError("the scene no longer has this {}", key);
    }
    return *found;
}

Fields table_at(Scene& scene, const Way& way) {
    Fields table = fields(scene);
    for (auto step = way.begin(); step != way.end(); ++step) {
        const Field field = field_named(table, std::get<std::string>(*step));
        if (const auto* list = std::get_if<List>(&field.value)) {
            table = list->fields(std::get<std::size_t>(way.at(++step - way.begin())));
        } else {
            table = std::get<Group>(field.value).fields();
        }
    }
    return table;
}

/// Of a list, its length; of a table, whether it is there.
Json value_of(const Field& field) {
    const auto triple = [](const DVec3& v) { return Json{v.x, v.y, v.z}; };
    return std::visit(
        Overloaded{[](const Choice& choice) { return Json(choice.words.at(choice.get())); },
                   [&](const Group&) { return Json(field.is_set()); },
                   [](const List& list) { return Json(list.size()); },
                   [](std::optional<double>* number) { return or_null(*number); },
                   [&](DVec3* v) { return triple(*v); },
                   [&](std::optional<DVec3>* v) { return *v ? triple(**v) : Json(); },
                   [](std::filesystem::path* file) { return Json(file->string()); },
                   [](auto* member) { return Json(*member); }},
        field.value);
}

const char* kind_of(const Field& field) {
    return std::visit(Overloaded{[](const Group&) { return "table"; },
                                 [](const List&) { return "list"; },
                                 [](std::filesystem::path*) { return "file"; },
                                 [](std::map<int, std::string>*) { return "labels"; },
                                 [](const auto&) { return "value"; }},
                      field.value);
}

Anything keys_at(Scene& scene, const Way& way) {
    Json keys = Json::object();
    for (const Field& field : table_at(scene, way)) {
        const auto* choice = std::get_if<Choice>(&field.value);
        keys[field.key] = {{"kind", kind_of(field)},
                           {"value", value_of(field)},
                           {"applies", field.applies},
                           {"is_set", field.is_set()},
                           {"is_needed", field.required || !field.at_default},
                           {"unit", field.unit},
                           {"help", field.help},
                           {"low", field.limits.low}, // null where it is infinite
                           {"high", field.limits.high},
                           {"words", choice != nullptr ? choice->words : field.words}};
    }
    return Anything(python_of(keys));
}

/// Empty texts for rows of a kind that has no names.
std::vector<std::string> names_at(Scene& scene, const Way& way, const std::string& key) {
    const Fields table = table_at(scene, way);
    const List& list = std::get<List>(std::ranges::find(table, key, &Field::key)->value);
    std::vector<std::string> names(list.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Fields row = list.fields(i);
        if (const auto name = std::ranges::find(row, "name", &Field::key); name != row.end()) {
            names[i] = *std::get<std::string*>(name->value);
        }
    }
    return names;
}

/// The lines of this text are none that the user has seen, so a fault gives only its cause.
Scene edited(const Scene& scene, const std::vector<std::string>& settings) try {
    return parse_scene(scene_text(scene, "/"), "the scene", {}, settings);
} catch (const KeyError& error) {
    throw InputError("{}", error.cause);
}

/// Its own file keeps its comments. Any other that a user wrote is kept unless `overwrite`.
void save_scene(const Scene& scene, const FileName& name, const FileName& own_name,
                bool overwrite) {
    const std::filesystem::path file = file_of(name);
    if (!names_a_scene(file.string()) || names_an_example(file.string())) {
        throw InputError("{}: a scene's name must end in .toml", file.string());
    }
    std::error_code missing;
    const bool is_own = std::filesystem::equivalent(file, file_of(own_name), missing);
    const bool has_comments = is_own && !written_by_kerma(file);
    const std::string former = has_comments ? read_text(file) : "";
    OutputGuard guard({}, foreign_files(overwrite));
    guard.stop_listening();
    if (is_own) {
        guard.vouch_for(file);
    }
    guard.check({file});
    guard.write([&] {
        const std::string text = revised_scene_text(with_assets_written(scene, file.parent_path()),
                                                    file.parent_path(), former);
        write_text(file, has_comments ? text : sealed(text));
    });
}

} // namespace

void bind_scenes(nb::module_& module) {
    nb::class_<Scene>(module, "_Scene")
        .def(nb::init<>())
        .def_static("open", [](const FileName& name) { return open_scene(file_of(name).string()); })
        .def("edited", edited)
        .def("keys", keys_at)
        .def("names", names_at)
        .def("unknown_key",
             [](Scene& scene, const Way& way, const std::string& key, const std::string& table) {
                 return unknown_key(key, table, table_at(scene, way));
             })
        .def("files",
             [](const Scene& scene) { return Anything(python_of(Json(files_named_in(scene)))); })
        .def("text", [](const Scene& scene) { return scene_text(scene, "/"); })
        .def("save", save_scene, "file"_a, "own_file"_a.none(), "overwrite"_a);
    module.def("_quoted", quoted_for_toml);
}

} // namespace kerma::python
