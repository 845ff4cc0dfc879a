#include "compute/geometry/mass.h"

#include "compute/core/threads.h"
#include "compute/core/units.h"

#include <algorithm>
#include <numeric>

namespace kerma {
namespace {

/// Calls `visit(ray, span, offset)` for chords that fill a box evenly. They run along its diagonal
/// and wrap round at the sides, so each sees a foil parallel to any face in its true share.
/// `count` is a Fibonacci number: the starts form a golden-ratio lattice.
template <class Visit>
void fill_with_chords(const Solid& box, int count, Visit visit) {
    const Vec3 diagonal = 2.0F * box.half;
    const float length = glm::length(diagonal);
    const Vec3 direction = box.axes * (diagonal / length);
    for (int i = 0; i < count; ++i) {
        const double place = i + 0.5;
        const Vec3 start(place / count, glm::fract(place * std::numbers::phi), 0);
        const std::array cuts{0.0F, 1 - std::max(start.x, start.y), 1 - std::min(start.x, start.y),
                              1.0F};
        for (int piece = 0; piece < 3; ++piece) {
            const float half_share = (cuts.at(piece + 1) - cuts.at(piece)) / 2;
            const Vec3 middle = glm::fract(start + cuts.at(piece) + half_share);
            visit(Ray{box.to_patient((middle - 0.5F) * diagonal), direction},
                  Span{-half_share * length, half_share * length},
                  static_cast<float>(glm::fract(place * std::numbers::sqrt2)));
        }
    }
}

/// Calls `visit(medium, length)` for the matter along a stretch of a ray.
template <class Visit>
void for_matter(const Navigator& matter, const Ray& ray, const Span& range, float offset,
                Visit visit) {
    matter.walk(ray, range, {}, [&](const Span& span, const Body& body) {
        matter.sample_media(ray, span, body, offset, visit);
    });
}

/// Density times length along a stretch of a ray.
double thickness(const Navigator& matter, const Ray& ray, const Span& range, float offset) {
    double sum = 0;
    for_matter(matter, ray, range, offset,
               [&](const Medium& medium, float length) { sum += medium.density_g_cm3 * length; });
    return sum;
}

/// The volume between two edges of a region; for a quadric, only that of its box.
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
    const double filled =
        box.kind == ShapeKind::quadric ? inside / (chords * glm::length(2.0F * box.half)) : 1;
    return {filled * volume_between(region.solid, from, to), inside};
}

constexpr int chords_per_solid = 6765;

/// The phantom's voxels that overlap one of the grid's along an axis, and their share of it.
using Overlaps = std::vector<std::pair<int, float>>;

std::vector<Overlaps> overlaps_along(int axis, const Grid& grid, const Grid& phantom) {
    const double first = phantom.to_index(grid.to_patient(DVec3{-0.5}))[axis] + 0.5;
    const double width = grid.spacing_mm[axis] / phantom.spacing_mm[axis];
    std::vector<Overlaps> all(grid.size[axis]);
    for (int i = 0; i < grid.size[axis]; ++i) {
        const double low = first + i * width;
        const double high = std::min<double>(low + width, phantom.size[axis]);
        for (auto j = static_cast<int>(std::clamp<double>(low, 0, phantom.size[axis])); j < high;
             ++j) {
            const double share = (std::min(high, j + 1.0) - std::max<double>(low, j)) / width;
            if (share > 1e-9) {
                all[i].emplace_back(j, static_cast<float>(share));
            }
        }
    }
    return all;
}

class VoxelWeigher {
public:
    VoxelWeigher(const Navigator& matter, const Grid& grid, const Phantom* phantom)
        : matter_(matter), grid_(grid), phantom_(phantom),
          reach_(static_cast<float>(glm::length(grid.spacing_mm) / 2)) {
        for (int axis = 0; phantom != nullptr && axis < 3; ++axis) {
            overlaps_.at(axis) = overlaps_along(axis, grid, phantom->grid);
        }
    }

    float density(const IVec3& voxel) const {
        const Vec3 center(grid_.to_patient(voxel));
        float sum = 0;
        float open = 1; // the share of the voxel that no higher body fills
        for (int layer = matter_.body_count - 1; layer >= 0 && open > 1e-5F; --layer) {
            const Body& body = matter_.bodies[layer];
            if (body.is_phantom) {
                add_phantom(voxel, sum, open);
            } else if (surface_may_be_near(body.solid, center, reach_)) {
                return density_by_chords(center, body.solid);
            } else if (contains(body.solid, center)) {
                return sum + open * body.medium.density_g_cm3;
            }
        }
        return sum;
    }

private:
    void add_phantom(const IVec3& voxel, float& sum, float& open) const {
        for (const auto& [k, share_z] : overlaps_[2][voxel.z]) {
            for (const auto& [j, share_y] : overlaps_[1][voxel.y]) {
                for (const auto& [i, share_x] : overlaps_[0][voxel.x]) {
                    const float share = share_x * share_y * share_z;
                    sum += share * phantom_->medium({i, j, k}).density_g_cm3;
                    open -= share;
                }
            }
        }
    }

    /// A solid that is thin in two directions, such as a seed or a wire, needs many more chords.
    float density_by_chords(const Vec3& center, const Solid& cutting) const {
        const Vec3& half = cutting.half;
        const float middle_side = half.x + half.y + half.z - smallest(half) - largest(half);
        const int chords = middle_side < reach_ ? 4181 : middle_side < 8 * reach_ ? 233 : 13;
        const Solid box{ShapeKind::box, center, Mat3(grid_.axes), Vec3(grid_.spacing_mm / 2.0)};
        double sum = 0;
        fill_with_chords(box, chords, [&](const Ray& ray, const Span& range, float offset) {
            sum += thickness(matter_, ray, range, offset);
        });
        return static_cast<float>(sum / (2.0 * reach_ * chords));
    }

    const Navigator& matter_;
    const Grid& grid_;
    const Phantom* phantom_;
    float reach_;
    std::array<std::vector<Overlaps>, 3> overlaps_;
};

} // namespace

std::vector<float> voxel_densities(const Navigator& matter, const Grid& grid,
                                   const Phantom* phantom) {
    const VoxelWeigher weigher(matter, grid, phantom);
    std::vector<float> densities(grid.voxel_count());
    parallel_for(grid.voxel_count() / grid.size.x, [&](std::size_t row) {
        for (IVec3 voxel = grid.voxel(row * grid.size.x); voxel.x < grid.size.x; ++voxel.x) {
            densities[grid.offset(voxel)] = weigher.density(voxel);
        }
    });
    return densities;
}

std::vector<double> phantom_masses(const Phantom& phantom) {
    std::vector<std::size_t> counts(phantom.media.size());
    for (const std::uint16_t medium : phantom.voxels) {
        ++counts[medium];
    }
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

std::vector<BinContent> bin_contents(const Navigator& matter, const BinnedSolid& region) {
    const int chords = region.bins > 200 ? 144 : region.bins > 5 ? 987 : chords_per_solid;
    std::vector<BinContent> contents(region.bins);
    parallel_for(contents.size(), [&](std::size_t bin) {
        double sum = 0;
        const auto [volume, length] = fill_bin(region, static_cast<int>(bin), chords,
                                               [&](const Ray& ray, const Span& span, float offset) {
                                                   sum += thickness(matter, ray, span, offset);
                                               });
        contents[bin] = {volume, length > 0 ? sum / length * volume / mm3_per_cm3 : 0};
    });
    return contents;
}

double volume_mm3(const Solid& solid) {
    return fill_bin({solid}, 0, chords_per_solid, [](const Ray&, const Span&, float) {}).first;
}

} // namespace kerma
