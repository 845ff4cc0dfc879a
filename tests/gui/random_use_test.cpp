// A seeded user who never waits. KERMA_RANDOM_STEPS says for how long.
#include "tests/gui/window_test.h"

#include "compute/study/open_scene.h"
#include "gui/scene/items.h"

#include <QPixmapCache>
#include <QTest>

#include <malloc.h>

#include <random>

namespace kerma::gui::test {
namespace {

constexpr std::array tour_of_examples{"example:thorax", "example:markers", "example:pet-nema",
                                      "example:bare-sphere", "example:water-tank"};

double heap_mib() {
    const struct mallinfo heap = mallinfo();
    return (static_cast<double>(heap.uordblks) + heap.hblkhd) * 0x1p-20;
}

/// Adds the numbers that apply, from all tables and lists.
void collect_numbers(const Fields& fields, std::vector<double*>& numbers) {
    for (const Field& field : fields) {
        if (!field.applies) {
            continue;
        }
        std::visit(Overloaded{[&](double* number) { numbers.push_back(number); },
                              [&](DVec3* point) { numbers.push_back(&point->x); },
                              [&](const Group& group) {
                                  if (!group.present || group.present()) {
                                      collect_numbers(group.fields(), numbers);
                                  }
                              },
                              [&](const List& list) {
                                  for (std::size_t row = 0; row < list.size(); ++row) {
                                      collect_numbers(list.fields(row), numbers);
                                  }
                              },
                              [](const auto&) {}},
                   field.value);
    }
}

class RandomUse : public WindowTest {
protected:
    RandomUse() {
        Document& document = frame().document;
        QObject::connect(&document, &Document::changed, &document, &Document::mark_expendable);
        QObject::connect(&frame().runner, &Runner::updated, &document, [this] {
            pictures += frame().runner.latest().state == LiveState::running ? 1 : 0;
        });
    }

    void step() {
        const std::size_t choice = below(20);
        if (choice < 6) {
            change_a_number();
        } else if (choice < 8) {
            add_or_remove_an_object();
        } else if (choice < 11) {
            drag_a_handle();
        } else if (choice < 15) {
            keys(choice < 14 ? "Ctrl+Z" : "Ctrl+Y");
        } else if (choice < 18) {
            window().switch_to(one_of(window().workspaces())->objectName());
        } else if (choice < 19) {
            keys(one_of(std::array{"F5", "Shift+F5"}));
        } else {
            window().files().open({one_of(tour_of_examples)});
        }
        QTest::qWait(static_cast<int>(below(150)));
    }

    /// The heap after each example has been shown in each workspace.
    double heap_after_a_tour() {
        wait_until([this] { return frame().jobs.foremost() == nullptr; }, "a load");
        for (const char* name : tour_of_examples) {
            Scene brief = open_scene(name);
            brief.run.histories = 2e4;
            frame().document.reset(brief, name);
            for (const Workspace* page : window().workspaces()) {
                window().switch_to(page->objectName());
                settle();
            }
            EXPECT_FALSE(frame().runner.latest().result.empty()) << name;
            EXPECT_EQ(said(Banner::Topic::run_error), "") << name;
        }
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QPixmapCache::clear(); // Qt keeps up to 10 MiB of drawn controls
        return heap_mib();
    }

    double heap_after(qint64 steps) {
        window().files().open({tour_of_examples[0]});
        pictures = 0;
        for (qint64 done = 0; done < steps; ++done) {
            step();
        }
        return heap_after_a_tour();
    }

    int pictures = 0; ///< of runs that were under way

private:
    std::size_t below(std::size_t count) { return random_() % count; }

    template <class Range>
    Range::value_type one_of(const Range& range) {
        return range[below(range.size())];
    }

    void change_a_number() {
        Scene edited = scene();
        std::vector<double*> numbers;
        collect_numbers(fields(edited), numbers);
        if (!numbers.empty()) { // some of these values are refused, which is part of the test
            double& number = *one_of(numbers);
            number = number * one_of(std::array{0.8, 1.25, 1.0, -1.0}) + 1;
            frame().document.edit("Change", edited);
        }
    }

    void add_or_remove_an_object() {
        Scene edited = scene();
        if (below(2) == 0 && !edited.objects.empty()) {
            edited.objects.pop_back();
        } else {
            Object& object = edited.objects.emplace_back();
            object.name = "object " + std::to_string(random_());
            object.material = one_of(std::array{"water", "lead", "no such matter"});
            object.shape.size_mm = DVec3{20};
        }
        frame().document.edit("Add or remove", edited);
    }

    void drag_a_handle() {
        std::vector<std::pair<View*, QPoint>> handles;
        for (QWidget* widget : window().findChildren<QWidget*>()) {
            auto* shown = dynamic_cast<View*>(widget);
            if (shown != nullptr && shown->isVisible()) {
                for (const Handle& found : shown->handles()) {
                    const QPoint at = to_point(found.screen).toPoint();
                    if (window().childAt(shown->mapTo(&window(), at)) == shown) {
                        handles.emplace_back(shown, at);
                    }
                }
            }
        }
        if (!handles.empty()) {
            const auto [where, from] = one_of(handles);
            const int across = static_cast<int>(below(41)) - 20;
            drag(*where, from, from + QPoint(across, static_cast<int>(below(41)) - 20));
        }
    }

    std::mt19937 random_{2718}; // NOLINT(bugprone-random-generator-seed)
};

TEST_F(RandomUse, LeavesAWindowThatWorksAndHoldsNoMoreMemory) {
    const qint64 steps = qEnvironmentVariableIntegerValue("KERMA_RANDOM_STEPS").value_or(100);
    // Drivers keep each shader and kernel from its first use, and a tour does not use them all.
    const double warm_mib = heap_after(100);
    const double end_mib = heap_after(steps);
    fmt::print("{} steps and {} live updates; the heap went from {:.1f} to {:.1f} MiB\n", steps,
               pictures, warm_mib, end_mib);
    EXPECT_GT(pictures, steps / 20);
    EXPECT_LT(end_mib, warm_mib + 8); // room for a few shaders that were rare until then
}

} // namespace
} // namespace kerma::gui::test
