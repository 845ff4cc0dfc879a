#include "compute/core/stages.h"
#include "compute/io/structure_formats.h"

#include <cmath>

namespace kerma {
namespace {

using EdgesByLabel = std::map<int, std::vector<Edge>>;

/// Outlines the labels of one slice along the faces of its voxels.
class Tracer {
public:
    Tracer(const Volume& labels, int k)
        : size_(labels.grid.size), spacing_mm_(labels.grid.spacing_mm),
          corner_mm_(labels.grid.to_patient(DVec3{-0.5}) * labels.grid.axes),
          values_(&labels.values[labels.grid.offset({0, 0, k})]) {}

    EdgesByLabel trace() && {
        for (const int along : {0, 1}) {
            for (int line = 0; line <= size_[1 - along]; ++line) {
                trace_line(along, line);
            }
        }
        return std::move(edges_);
    }

private:
    static glm::ivec2 place(int along, int step, int line) {
        return along == 0 ? glm::ivec2(step, line) : glm::ivec2(line, step);
    }

    float value(const glm::ivec2& pixel) const {
        const bool inside = pixel.x >= 0 && pixel.y >= 0 && pixel.x < size_.x && pixel.y < size_.y;
        return inside ? values_[static_cast<std::size_t>(pixel.y) * size_.x + pixel.x] : 0;
    }

    /// Walks between two rows or columns. Faces that follow on make one edge.
    void trace_line(int along, int line) {
        std::array<float, 2> running{}; // the label that has an edge here, on either side
        std::array<int, 2> since{};
        for (int step = 0; step <= size_[along]; ++step) {
            std::array sides{value(place(along, step, line - 1)), value(place(along, step, line))};
            if (sides[0] == sides[1]) {
                sides = {};
            }
            for (const int side : {0, 1}) {
                if (sides[side] != running[side]) {
                    add_edge(running[side], place(along, since[side], line),
                             place(along, step, line));
                    running[side] = sides[side];
                    since[side] = step;
                }
            }
        }
    }

    void add_edge(float label, const glm::dvec2& from, const glm::dvec2& to) {
        constexpr float most_label = 1 << 24; // floats hold every whole number up to here
        if (label != std::round(label) || label < 0 || label > most_label) {
            throw InputError("holds the value {:g}, so it is no label volume. Labels are whole "
                             "numbers from 0, on evenly spaced slices",
                             label);
        }
        if (label != 0) {
            edges_[static_cast<int>(label)].push_back(
                {corner_mm_ + from * spacing_mm_, corner_mm_ + to * spacing_mm_});
        }
    }

    glm::ivec2 size_;
    glm::dvec2 spacing_mm_;
    glm::dvec2 corner_mm_;
    const float* values_;
    EdgesByLabel edges_;
};

} // namespace

StructureSet structures_from_labels(const Volume& labels, const std::map<int, std::string>& names,
                                    const Progress& progress) {
    const Grid& grid = labels.grid;
    std::vector<EdgesByLabel> slices(grid.size.z);
    parallel_with_progress(slices.size(), part_of(progress, 0, 0.7), [&](std::size_t k) {
        slices[k] = Tracer(labels, static_cast<int>(k)).trace();
    });
    std::map<int, std::vector<Slab>> slabs;
    const auto floor_of = [&grid](int k) {
        return glm::dot(grid.origin_mm, grid.axes[2]) + (k - 0.5) * grid.spacing_mm.z;
    };
    for (int k = 0; k < grid.size.z; ++k) {
        for (auto& [label, edges] : slices[k]) {
            slabs[label].push_back({floor_of(k), floor_of(k + 1), std::move(edges)});
        }
    }
    if (slabs.empty() || slabs.size() > max_structures) {
        throw InputError("holds {} labels other than 0; a label volume has from 1 to {}",
                         slabs.size(), max_structures);
    }
    StructureSet set;
    for (auto& [label, stack] : slabs) {
        progress.report(0.7 + 0.3 * static_cast<double>(set.structures.size()) /
                                  static_cast<double>(slabs.size()));
        set.add(
            make_structure(names.contains(label) ? names.at(label) : fmt::format("label {}", label),
                           structure_colour(label), grid.axes, std::move(stack)));
    }
    return set;
}

} // namespace kerma
