#include "compute/io/volume/slice_stack.h"

#include "compute/core/threads.h"
#include "compute/core/units.h"
#include "compute/io/volume/orientation.h"
#include "compute/io/volume/voxel_stream.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace kerma {
namespace {

/// How far off a position may be through rounding alone: some scanners write one decimal.
double slack_mm(double step_mm) {
    return std::clamp(0.06, 0.01 * step_mm, 0.1 * step_mm);
}

bool is_length(double mm) {
    return mm > 1e-6 && mm < 1e6;
}

bool are_square(const DVec3& one, const DVec3& other) {
    return std::abs(glm::dot(one, other)) <= 1e-3 * glm::length(one) * glm::length(other);
}

/// The grid that the stack would have if it were regular.
Grid nominal_grid(const SliceStack& stack) {
    Grid grid{
        {stack.size, stack.origins_mm.size()},
        {glm::length(stack.column_step_mm), glm::length(stack.row_step_mm), stack.thickness_mm},
        stack.origins_mm.front()};
    const DVec3 across = stack.column_step_mm / grid.spacing_mm.x;
    const DVec3 down = stack.row_step_mm / grid.spacing_mm.y;
    DVec3 normal = glm::normalize(glm::cross(across, down));
    grid.axes = {across, glm::cross(normal, across), normal};
    if (grid.size.z > 1) {
        const double height = glm::dot(stack.origins_mm.back() - grid.origin_mm, normal);
        grid.axes[2] *= height < 0 ? -1 : 1;
        grid.spacing_mm.z = std::abs(height) / (grid.size.z - 1);
    }
    const DVec3& step = grid.spacing_mm;
    if (!is_length(step.x) || !is_length(step.y) || !is_length(step.z) ||
        !(glm::length(grid.origin_mm) < 1e7)) {
        throw InputError("its voxels measure {:g} x {:g} x {:g} mm and start {:g} mm from the "
                         "origin; mend the spacing and position in its header",
                         step.x, step.y, step.z, glm::length(grid.origin_mm));
    }
    if (!are_square(across, down)) {
        throw InputError("its rows and columns are not at right angles; resample it");
    }
    if (stack.slice_step_mm && grid.size.z > 1) {
        grid.spacing_mm.z = glm::dot(*stack.slice_step_mm, grid.axes[2]);
    }
    return grid;
}

/// Where the slices lie, in mm along the nominal grid's axes from its origin.
struct Layout {
    std::vector<DVec3> shifts;
    std::vector<double> gaps; ///< from each slice to the next
    double usual_gap = 0;     ///< the lower quartile: it keeps thin slices, but not a stray one
    bool tilted = false;
    bool uneven = false;
};

Layout layout_of(const SliceStack& stack, const Grid& nominal) {
    Layout layout;
    const DVec3& step = nominal.spacing_mm;
    for (int k = 0; k < nominal.size.z; ++k) {
        const DVec3 shift = (stack.origins_mm[k] - nominal.origin_mm) * nominal.axes;
        layout.tilted |=
            std::abs(shift.x) > slack_mm(step.x) || std::abs(shift.y) > slack_mm(step.y);
        layout.uneven |= std::abs(shift.z - k * step.z) > slack_mm(step.z);
        if (k > 0) {
            layout.gaps.push_back(shift.z - layout.shifts.back().z);
            if (layout.gaps.back() < 0.01 * step.z) {
                throw InputError("two slices lie at z = {:g} mm, as in a series of several phases "
                                 "or echoes. Put one of them in a folder of its own",
                                 stack.origins_mm[k].z);
            }
        }
        layout.shifts.push_back(shift);
    }
    std::vector<double> sorted = layout.gaps;
    std::ranges::sort(sorted);
    layout.usual_gap = sorted.empty() ? step.z : sorted[sorted.size() / 4];
    return layout;
}

std::string uneven_warning(const SliceStack& stack, const Grid& nominal, const Layout& layout) {
    const int along = nearest_columns(glm::transpose(nominal.axes)).z;
    std::vector<std::string> holes;
    bool whole_steps = true;
    for (std::size_t k = 0; k < layout.gaps.size(); ++k) {
        const double steps = layout.gaps[k] / layout.usual_gap;
        whole_steps &= std::abs(steps - std::round(steps)) < 0.1;
        const double below = stack.origins_mm[k][along];
        const double above = stack.origins_mm[k + 1][along];
        if (steps > 2.5) {
            holes.push_back(
                fmt::format("between {} = {:g} and {:g} mm", "xyz"[along], below, above));
        } else if (steps > 1.5) {
            holes.push_back(fmt::format("at {} = {:g} mm", "xyz"[along], (below + above) / 2));
        }
    }
    constexpr std::size_t most_named = 5;
    if (whole_steps && !holes.empty() && holes.size() <= most_named) {
        return fmt::format("missing slice {}; filled in from the neighbours",
                           fmt::join(holes, ", "));
    }
    const auto [least, most] = std::ranges::minmax(layout.gaps);
    return fmt::format("slices are unevenly spaced or missing, {:.3g} to {:.3g} mm apart; "
                       "resampled to {:.3g} mm",
                       least, most, layout.usual_gap);
}

/// The patient-aligned grid round a tilted stack.
Grid upright_grid(const Grid& nominal, const Layout& layout) {
    Bounds bounds;
    const DVec3 face{DVec3(nominal.size - 1) * nominal.spacing_mm * DVec3(1, 1, 0)};
    for (const DVec3& shift : layout.shifts) {
        bounds.include(bounds_of_box(nominal.origin_mm + nominal.axes * (shift + face / 2.0),
                                     nominal.axes, face));
    }
    const DVec3 own{nominal.spacing_mm.x, nominal.spacing_mm.y, layout.usual_gap};
    const IVec3 columns = nearest_columns(nominal.axes);
    const DVec3 spacing{own[columns.x], own[columns.y], own[columns.z]};
    return {checked_size(glm::round(bounds.size() / spacing) + 1.0), spacing, bounds.low};
}

Grid even_grid(Grid nominal, const Layout& layout) {
    const double steps = std::round(layout.shifts.back().z / layout.usual_gap);
    nominal.size = checked_size({nominal.size.x, nominal.size.y, steps + 1});
    nominal.spacing_mm.z = layout.shifts.back().z / steps;
    return nominal;
}

/// Only DICOM says that a volume is a CT; in the other formats its air gives it away.
bool looks_like_ct(const SliceStack& stack) {
    const auto is_air = [](float value) { return value > -1100 && value < -900; };
    return stack.unit == "HU" || (stack.unit.empty() && std::ranges::any_of(stack.values, is_air));
}

/// A few whole numbers from 0, with no unit, in a format other than DICOM.
bool looks_like_labels(const SliceStack& stack) {
    constexpr std::size_t most_labels = 255;
    std::set<float> seen;
    float last = NAN;
    return stack.unit.empty() && stack.dicom_identity.empty() &&
           std::ranges::all_of(stack.values, [&](float value) {
               if (value == std::exchange(last, value)) {
                   return true;
               }
               if (value < 0 || value != std::round(value)) {
                   return false;
               }
               seen.insert(value);
               return seen.size() <= most_labels;
           });
}

/// Bilinear in the two slices either side of a point, and linear between them; or else the nearest.
struct StackSampler {
    const SliceStack& stack;
    const Layout& layout;
    glm::dvec2 pixels_per_mm;
    float outside;
    bool interpolates;

    double weight(double share) const { return interpolates ? share : std::round(share); }

    float in_slice(std::size_t k, const DVec3& own_mm) const {
        const glm::dvec2 pixel = glm::dvec2(own_mm - layout.shifts[k]) * pixels_per_mm;
        const glm::dvec2 last(stack.size - 1);
        if (pixel.x < -0.5 || pixel.y < -0.5 || pixel.x > last.x + 0.5 || pixel.y > last.y + 0.5) {
            return outside;
        }
        const glm::dvec2 inside = glm::clamp(pixel, glm::dvec2(0), last);
        const glm::ivec2 low(inside);
        const glm::ivec2 high = glm::min(low + 1, stack.size - 1);
        const glm::dvec2 share = inside - glm::dvec2(low);
        const auto in_row = [&](int j) {
            const float* row = &stack.values[(k * stack.size.y + j) * stack.size.x];
            return glm::mix<double>(row[low.x], row[high.x], weight(share.x));
        };
        return static_cast<float>(glm::mix(in_row(low.y), in_row(high.y), weight(share.y)));
    }

    float operator()(const DVec3& own_mm) const {
        if (own_mm.z < -layout.gaps.front() / 2 ||
            own_mm.z > layout.shifts.back().z + layout.gaps.back() / 2) {
            return outside;
        }
        const auto above =
            std::ranges::upper_bound(layout.shifts.begin() + 1, layout.shifts.end() - 1, own_mm.z,
                                     {}, [](const DVec3& at) { return at.z; });
        const std::size_t k = above - layout.shifts.begin() - 1;
        const double share = std::clamp((own_mm.z - layout.shifts[k].z) / layout.gaps[k], 0.0, 1.0);
        return glm::mix(in_slice(k, own_mm), in_slice(k + 1, own_mm), weight(share));
    }
};

std::vector<float> resampled(const SliceStack& stack, const Grid& nominal, const Layout& layout,
                             const Grid& grid, const VolumeUse& use, const Progress& progress) {
    const StackSampler sample{stack, layout, 1.0 / glm::dvec2(nominal.spacing_mm),
                              use.corners            ? *use.corners
                              : looks_like_ct(stack) ? *as_ct.corners
                                                     : 0,
                              use.interpolates ? *use.interpolates : !looks_like_labels(stack)};
    const DVec3 step = grid.axes[0] * grid.spacing_mm.x * nominal.axes;
    auto values = blank_voxels<float>(grid.voxel_count(), progress);
    for (int k = 0; k < grid.size.z; ++k) {
        progress.report(static_cast<double>(k) / grid.size.z);
        parallel_for(grid.size.y, [&](std::size_t j) {
            const IVec3 first{0, j, k};
            const DVec3 start = (grid.to_patient(first) - nominal.origin_mm) * nominal.axes;
            for (int i = 0; i < grid.size.x; ++i) {
                values[grid.offset(first) + i] = sample(start + step * static_cast<double>(i));
            }
        });
    }
    return values;
}

} // namespace

void SliceStack::hold(StoredValues numbers) {
    if (auto* const floats = std::get_if<std::vector<float>>(&numbers)) {
        values = std::move(*floats);
    } else {
        integers = std::move(numbers);
    }
}

SliceStack slices_from_steps(const IVec3& size, const DMat3& steps_mm, const DVec3& origin_mm,
                             StoredValues values, std::string unit) {
    // Slices have square corners. A file that is sheared across its first two axes is cut anew.
    const auto is_square = [&steps_mm](int a, int b) {
        return are_square(steps_mm[a], steps_mm[b]);
    };
    StoredVolume stored{{size, DVec3{1}, origin_mm, steps_mm}, std::move(values)};
    if (!is_square(0, 1) && smallest(size) > 1 && (is_square(0, 2) || is_square(1, 2))) {
        const bool first_is_upright =
            std::abs(glm::normalize(steps_mm[0]).z) > std::abs(glm::normalize(steps_mm[1]).z);
        const bool along_first = is_square(1, 2) && (first_is_upright || !is_square(0, 2));
        permute(stored, along_first ? IVec3(2, 1, 0) : IVec3(2, 0, 1));
    }
    const DMat3& steps = stored.grid.axes;
    SliceStack stack{.size = stored.grid.size,
                     .column_step_mm = steps[0],
                     .row_step_mm = steps[1],
                     .thickness_mm = glm::length(steps[2]),
                     .unit = std::move(unit),
                     .slice_step_mm = steps[2]};
    stack.hold(std::move(stored.values));
    for (int k = 0; k < stored.grid.size.z; ++k) {
        stack.origins_mm.push_back(origin_mm + steps[2] * static_cast<double>(k));
    }
    return stack;
}

bool is_regular(const SliceStack& stack) {
    const Layout layout = layout_of(stack, nominal_grid(stack));
    return !layout.tilted && !layout.uneven;
}

StoredVolume stored_from_slices(SliceStack stack, const VolumeUse& use, Warnings& warnings,
                                const Progress& progress) {
    const Grid nominal = nominal_grid(stack);
    const Layout layout = layout_of(stack, nominal);
    const auto volume_on = [&](const Grid& grid, StoredValues values) {
        return in_patient_order(
            {grid, std::move(values), stack.unit, stack.window, stack.dicom_identity}, progress);
    };
    if (!layout.tilted && !layout.uneven) {
        return volume_on(nominal, stack.integers ? std::move(*stack.integers)
                                                 : StoredValues(std::move(stack.values)));
    }
    const bool of_integers = stack.integers.has_value();
    if (of_integers) {
        stack.values = to_floats(*std::exchange(stack.integers, {}));
    }
    if (layout.tilted) {
        const DVec3& reach = layout.shifts.back();
        warnings.push_back(
            fmt::format("slices are tilted by {:.1f} degrees; resampled onto the patient's axes",
                        std::atan2(std::hypot(reach.x, reach.y), reach.z) / radians_per_degree));
    }
    if (layout.uneven) {
        warnings.push_back(uneven_warning(stack, nominal, layout));
    }
    const Grid grid = layout.tilted ? upright_grid(nominal, layout) : even_grid(nominal, layout);
    constexpr std::size_t most_growth = 1000;
    if (grid.voxel_count() > std::max(most_growth * stack.values.size(), std::size_t{1} << 20)) {
        throw InputError("its slices lie so far apart or askew that {} voxels would become {}; "
                         "remove the stray slice, or mend the positions in its header",
                         stack.values.size(), grid.voxel_count());
    }
    std::vector<float> values = resampled(stack, nominal, layout, grid, use, progress);
    return volume_on(grid,
                     of_integers ? narrowed(std::move(values)) : StoredValues(std::move(values)));
}

Volume volume_from_slices(SliceStack stack, const VolumeUse& use, Warnings& warnings,
                          const Progress& progress) {
    return in_floats(stored_from_slices(std::move(stack), use, warnings, progress));
}

} // namespace kerma
