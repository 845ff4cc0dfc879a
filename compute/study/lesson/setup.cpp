#include "compute/study/lesson/setup.h"

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/scene_file.h"
#include "compute/study/lesson/formula.h"

#include <algorithm>

namespace kerma {
namespace {

constexpr std::string_view window_prefix = "window.";

/// The word of a choice that is named alone, or else a formula's number.
std::optional<std::string> text_of(const Lesson& lesson, const std::string& formula,
                                   const ControlValues& values) {
    const auto control = std::ranges::find(lesson.controls, formula, &LessonControl::name);
    if (control != lesson.controls.end() && !control->choices.empty()) {
        return control->choices.at(static_cast<std::size_t>(values.at(formula)));
    }
    const std::optional<Figure> result = value_of(lesson, formula, values);
    return result ? std::optional{fmt::format("{:.12g}", result->value)} : std::nullopt;
}

/// Replaces each {formula}. Braces with a space inside the first are TOML's own: { kvp = 80 }.
std::string filled(const Lesson& lesson, std::string setting, const ControlValues& values) {
    for (std::size_t open = 0; (open = setting.find('{', open)) != std::string::npos; ++open) {
        const std::size_t close = setting.find('}', open);
        if (close != std::string::npos && close > open + 1 && setting[open + 1] != ' ') {
            const auto text = text_of(lesson, setting.substr(open + 1, close - open - 1), values);
            if (!text) { // which removes the key
                return setting.substr(0, setting.find('=') + 1);
            }
            setting.replace(open, close - open + 1, *text);
        }
    }
    return setting;
}

} // namespace

ControlValues values_at_step(const Lesson& lesson, std::size_t step) {
    ControlValues values;
    for (const LessonControl& control : lesson.controls) {
        values[control.name] = control.value.value_or(control.low());
    }
    for (const LessonStep& passed : std::span(lesson.steps).first(step + 1)) {
        for (const auto& [name, value] : passed.values) {
            values[name] = value;
        }
    }
    return values;
}

LessonSetup setup_at(const Lesson& lesson, std::size_t step, const ControlValues& values) {
    LessonSetup setup;
    std::vector<std::string> settings;
    const auto take = [&](const std::vector<std::string>& templates) {
        for (const std::string& given : templates) {
            const std::string setting = filled(lesson, std::string(trim(given)), values);
            const std::size_t equals = setting.find('=');
            if (!to_lower(setting).starts_with(window_prefix) || equals == std::string::npos) {
                settings.push_back(setting);
                continue;
            }
            const std::string key =
                to_lower(trim(setting.substr(window_prefix.size(), equals - window_prefix.size())));
            auto option = std::ranges::find(setup.options, key, &WindowOption::first);
            if (option == setup.options.end()) {
                option = setup.options.emplace(option, key, "");
            }
            option->second = trim(std::string_view(setting).substr(equals + 1));
        }
    };
    for (const LessonStep& passed : std::span(lesson.steps).first(step + 1)) {
        take(passed.set);
    }
    for (const LessonControl& control : lesson.controls) {
        take(control.set);
    }
    setup.scene = parse_scene(lesson.scene_text, "scene", lesson.scene_folder, settings);
    return setup;
}

std::optional<Figure> value_of(const Lesson& lesson, const std::string& formula,
                               const ControlValues& values, Figures results) {
    for (const auto& [name, value] : values) {
        results[name] = {value};
    }
    return formula.empty() ? std::nullopt : Formula(formula, lesson.tables).of(results);
}

} // namespace kerma
