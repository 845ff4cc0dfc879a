#include "compute/study/sweep.h"

#include "compute/core/error.h"
#include "compute/core/stages.h"
#include "compute/scene/scene_fields.h"
#include "compute/study/report.h"

namespace kerma {
namespace {

/// It may change the number.
using NumberVisit = std::function<void(const std::string& key, const Field& field, double& number)>;

void visit_numbers(const Fields& table, const std::string& prefix, const NumberVisit& visit) {
    for (const Field& field : table) {
        if (!field.applies || !field.is_set() || field.key == "edit") {
            continue;
        }
        const std::string key = prefix + field.key;
        const auto each = [&](std::span<double> numbers) {
            for (std::size_t i = 0; i < numbers.size(); ++i) {
                visit(numbers.size() == 1 ? key : fmt::format("{}[{}]", key, i), field, numbers[i]);
            }
        };
        std::visit(
            Overloaded{[&](double* number) { each({number, 1}); },
                       [&](std::optional<double>* number) { each({&number->value(), 1}); },
                       [&](DVec3* vector) { each({&vector->x, 3}); },
                       [&](std::optional<DVec3>* vector) { each({&vector->value().x, 3}); },
                       [&](std::vector<double>* numbers) { each(*numbers); },
                       [&](std::int64_t* whole) {
                           auto number = static_cast<double>(*whole);
                           each({&number, 1});
                           *whole = number == static_cast<double>(*whole) ? *whole
                                                                          : std::llround(number);
                       },
                       [&](std::map<std::string, double>* named) {
                           for (auto& [name, number] : *named) {
                               visit(fmt::format("{}.{}", key, name), field, number);
                           }
                       },
                       [&](const Group& group) { visit_numbers(group.fields(), key + '.', visit); },
                       [&](const List& list) {
                           for (std::size_t row = 0; row < list.size(); ++row) {
                               const Fields own = list.fields(row);
                               const auto name = std::ranges::find(own, "name", &Field::key);
                               visit_numbers(own,
                                             name != own.end() && name->is_set()
                                                 ? fmt::format("{}.{}.", key,
                                                               *std::get<std::string*>(name->value))
                                                 : fmt::format("{}[{}].", key, row),
                                             visit);
                           }
                       },
                       [](const auto&) {}},
            field.value);
    }
}

void visit_numbers(Scene& scene, const NumberVisit& visit) {
    Fields tables = fields(scene);
    std::erase_if(tables, [](const Field& table) { return is_kept_table(table.key); });
    visit_numbers(tables, "", visit);
}

} // namespace

std::vector<SceneNumber> numbers_in(Scene scene) {
    std::vector<SceneNumber> all;
    visit_numbers(scene, [&all](const std::string& key, const Field& field, double& number) {
        all.push_back({key, field.unit, number});
    });
    return all;
}

double set_number(Scene& scene, const std::string& key, double value) {
    bool found = false;
    visit_numbers(scene, [&](const std::string& own, const Field& field, double& number) {
        if (own == key) {
            const bool whole =
                field.limits.whole || std::holds_alternative<std::int64_t*>(field.value);
            number = value = whole ? std::round(value) : value;
            found = true;
        }
    });
    if (!found) {
        throw InputError("the scene has no number '{}'", key);
    }
    return value;
}

Figures Sweep::run(const Scene& scene, const Progress& progress) {
    runner_.start(scene, part_of(progress, 0, 0));
    while (!runner_.status().complete) {
        runner_.advance_for(0.05);
        progress.report(runner_.status().fraction);
    }
    const Outcome outcome = runner_.finish(part_of(progress, 1, 1));
    StudyReport report;
    outcome.simulation->describe(outcome.result, report);
    return figures_in(report.fields);
}

} // namespace kerma
