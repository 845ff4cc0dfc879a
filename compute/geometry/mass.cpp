#include "compute/geometry/mass.h"

#include "compute/core/threads.h"
#include "compute/core/units.h"
#include "compute/geometry/chords.h"
#include "compute/geometry/world_cut.h"

#include <algorithm>
#include <mutex>
#include <span>

namespace kerma {
namespace {

/// The volume between two edges of a region; for a quadric or a mesh, only that of its box.
double volume_between(const Solid& solid, double from, double to) {
    const DVec3 half(solid.half);
    switch (solid.kind) {
    case ShapeKind::sphere:
        return 4 * pi / 3 * (to * to * to - from * from * from);
    case ShapeKind::cylinder:
        return pi * half.x * half.x * (to - from);
    case ShapeKind::hexagon:
        return 3 * half.x * half.y * (to - from);
    default:
        return 4 * half.x * half.y * (to - from);
    }
}

/// Calls `visit(ray, span, offset)` for chords that fill a bin evenly, and returns its volume
/// together with their summed length.
template <class Visit>
std::pair<double, double> fill_bin(const BinnedSolid& region, int bin, int chords, Visit visit) {
    const float from = region.edge(bin);
    const float to = region.edge(bin + 1);
    Solid box = region.solid;
    if (box.kind == ShapeKind::sphere) {
        box.half = Vec3{to};
    } else {
        box.center = box.to_patient({0, 0, (from + to) / 2});
        box.half.z = (to - from) / 2;
    }
    double inside = 0;
    fill_with_chords(box, chords, [&](const Ray& ray, const Span& range, float offset) {
        region.walk(ray, range, [&](int met, const Span& span) {
            if (met == bin) {
                inside += span.length();
                visit(ray, span, offset);
            }
        });
    });
    const double filled = box.convex() ? 1 : inside / (2.0 * chords * glm::length(box.half));
    return {filled * volume_between(region.solid, from, to), inside};
}

constexpr int chords_per_solid = 6765;

} // namespace

std::vector<double> phantom_masses(const Phantom& phantom) {
    std::vector<std::size_t> counts(phantom.media.size());
    std::mutex counting;
    parallel_ranges(phantom.voxels.size(), [&](std::size_t begin, std::size_t end) {
        std::vector<std::size_t> own(counts.size());
        for (const std::uint16_t medium : std::span(phantom.voxels).subspan(begin, end - begin)) {
            ++own[medium];
        }
        const std::scoped_lock lock(counting);
        std::ranges::transform(counts, own, counts.begin(), std::plus{});
    });
    std::vector<double> masses(phantom.materials.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
        masses[phantom.media[i].material] += static_cast<double>(counts[i]) *
                                             phantom.media[i].density_g_cm3 *
                                             phantom.grid.voxel_volume_mm3() / mm3_per_cm3;
    }
    return masses;
}

std::vector<double> material_masses(const Navigator& matter, std::vector<double> masses) {
    // Each body adds its own mass, and takes away that of what it covers.
    std::vector<std::vector<double>> changes(matter.body_count, std::vector<double>(masses.size()));
    parallel_for(changes.size(), [&](std::size_t layer) {
        const Body& body = matter.bodies[layer];
        Navigator below = matter;
        below.body_count = static_cast<int>(layer);
        std::vector<double>& change = changes[layer];
        const auto [volume, length] = fill_bin(
            {body.solid}, 0, chords_per_solid, [&](const Ray& ray, const Span& span, float offset) {
                for_matter(below, ray, span, offset, [&](const Medium& medium, float part) {
                    change[medium.material] -= medium.density_g_cm3 * part;
                });
            });
        for (double& mass : change) {
            mass *= length > 0 ? volume / length / mm3_per_cm3 : 0;
        }
        if (!body.is_phantom) {
            change[body.medium.material] += body.medium.density_g_cm3 * volume / mm3_per_cm3;
        }
    });
    for (const std::vector<double>& change : changes) {
        std::ranges::transform(masses, change, masses.begin(), std::plus{});
    }
    return masses;
}

void cut_to_world(const Navigator& matter, std::vector<double>& masses) {
    for (int layer = 1; layer < matter.body_count; ++layer) {
        const Body& own = matter.bodies[layer];
        std::vector<double> outside(masses.size());
        const auto add = [&outside](const Medium& medium, float part) {
            outside[medium.material] += medium.density_g_cm3 * part;
        };
        const auto add_outside = [&](const Ray& ray, const Span& span, float offset) {
            const Span inside = within_world(matter, ray, span);
            for (const Span& range : {Span{span.begin, inside.begin}, Span{inside.end, span.end}}) {
                matter.walk(ray, range, {}, [&](const Span& stretch, const Body& top) {
                    if (&top == &own) {
                        matter.sample_media(ray, stretch, own, offset, add);
                    }
                });
            }
        };
        const auto [volume, length] = fill_bin({own.solid}, 0, chords_per_solid, add_outside);
        for (std::size_t m = 0; m < masses.size() && length > 0; ++m) {
            masses[m] = std::max(0.0, masses[m] - outside[m] * volume / length / mm3_per_cm3);
        }
    }
}

std::vector<BinContent> bin_contents(const Navigator& matter, const BinnedSolid& region,
                                     Reach reach) {
    const int chords = region.bins > 200 ? 144 : region.bins > 5 ? 987 : chords_per_solid;
    const bool cut = reach == Reach::world && matter.body_count > 0;
    std::vector<BinContent> contents(region.bins);
    parallel_for(contents.size(), [&](std::size_t bin) {
        double sum = 0;
        const auto [volume, length] = fill_bin(
            region, static_cast<int>(bin), chords,
            [&](const Ray& ray, const Span& span, float offset) {
                sum += thickness(matter, ray, cut ? within_world(matter, ray, span) : span, offset);
            });
        contents[bin] = {volume, length > 0 ? sum / length * volume / mm3_per_cm3 : 0};
    });
    return contents;
}

double volume_mm3(const Solid& solid) {
    return fill_bin({solid}, 0, chords_per_solid, [](const Ray&, const Span&, float) {}).first;
}

} // namespace kerma
