#include "compute/geometry/mass.h"

#include "compute/core/threads.h"
#include "compute/geometry/chords.h"

#include <utility>

namespace kerma {
namespace {

/// The phantom's voxels that overlap one of the grid's along an axis, and their share of it.
using Overlaps = std::vector<std::pair<int, double>>;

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
                all[i].emplace_back(j, share);
            }
        }
    }
    return all;
}

/// How far a box reaches from its centre along each of a solid's axes.
Vec3 reach_along(const Solid& solid, const Solid& box) {
    return Vec3(
        bounds_of_box(DVec3{0}, glm::transpose(solid.axes) * box.axes, 2.0F * box.half).high);
}

bool may_cut(const Solid& solid, const Solid& box) {
    return surface_may_be_near(solid, box.center, glm::length(box.half)) &&
           largest(glm::abs(solid.to_local(box.center)) - solid.half -
                   0.9999F * reach_along(solid, box)) < 0;
}

double density_at(const Navigator& matter, const Vec3& point) {
    constexpr double step = 1e-6;
    return thickness(matter, {point, {0, 0, 1}}, {0, step}, 0) / step;
}

class VoxelWeigher {
public:
    VoxelWeigher(const Navigator& matter, const Grid& grid, const Phantom* phantom)
        : matter_(matter), grid_(grid), phantom_(phantom),
          voxel_{ShapeKind::box, Vec3{0}, Mat3(grid.axes), Vec3(grid.spacing_mm / 2.0)} {
        for (int axis = 0; phantom != nullptr && axis < 3; ++axis) {
            overlaps_.at(axis) = overlaps_along(axis, grid, phantom->grid);
        }
    }

    float density(const IVec3& voxel) const {
        Solid box = voxel_;
        box.center = grid_.to_patient(voxel);
        double sum = 0;
        double open = 1; // the share of the voxel that no higher body fills
        for (int layer = matter_.body_count - 1; layer >= 0 && open > 1e-6; --layer) {
            const Body& body = matter_.bodies[layer];
            if (body.is_phantom) {
                add_phantom(voxel, sum, open);
            } else if (may_cut(body.solid, box)) {
                return static_cast<float>(cut_density(box, layer));
            } else if (contains(body.solid, box.center)) {
                sum += std::exchange(open, 0) * body.medium.density_g_cm3;
            }
        }
        return static_cast<float>(sum);
    }

private:
    void add_phantom(const IVec3& voxel, double& sum, double& open) const {
        for (const auto& [k, share_z] : overlaps_[2][voxel.z]) {
            for (const auto& [j, share_y] : overlaps_[1][voxel.y]) {
                for (const auto& [i, share_x] : overlaps_[0][voxel.x]) {
                    const double share = share_x * share_y * share_z;
                    sum += share * phantom_->medium({i, j, k}).density_g_cm3;
                    open -= share;
                }
            }
        }
    }

    /// Of a voxel that the surface of the body at `layer` may cut.
    double cut_density(const Solid& box, int layer) const {
        // A solid that is thin in two directions, such as a seed or a wire, needs many chords.
        const Body& cutting = matter_.bodies[layer];
        const Vec3& half = cutting.solid.half;
        const float thickness_in_voxels =
            (half.x + half.y + half.z - smallest(half) - largest(half)) / glm::length(box.half);
        const double density = by_chords(box, thickness_in_voxels < 1   ? 4181
                                              : thickness_in_voxels < 8 ? 233
                                                                        : 21);

        // Where the voxel's mass is a sliver of dense matter, the chords are too few to weigh it,
        // and its dose would be far off. They are exact for a box that lies along the grid.
        Navigator below = matter_;
        below.body_count = layer;
        const double densest =
            std::max<double>(cutting.medium.density_g_cm3, density_at(below, box.center));
        const Mat3 turn = glm::transpose(cutting.solid.axes) * box.axes;
        const bool exact = cutting.solid.kind == ShapeKind::box &&
                           largest(glm::abs(turn[0])) > 0.999999F &&
                           largest(glm::abs(turn[1])) > 0.999999F;
        if (exact || thickness_in_voxels < 1 || density > 0.15 * densest) {
            return density;
        }
        return by_halving(box, density > 0.02 * densest ? 3 : 4);
    }

    double by_chords(const Solid& box, int chords) const {
        double sum = 0;
        fill_with_chords(box, chords, [&](const Ray& ray, const Span& range, float offset) {
            sum += thickness(matter_, ray, range, offset);
        });
        return sum / (2.0 * glm::length(box.half) * chords);
    }

    double by_halving(const Solid& box, int levels) const {
        if (std::none_of(matter_.bodies, matter_.bodies + matter_.body_count,
                         [&box](const Body& body) {
                             return !body.is_phantom && may_cut(body.solid, box);
                         })) {
            return density_at(matter_, box.center);
        }
        if (levels == 0) {
            return by_chords(box, 2);
        }
        double sum = 0;
        Solid part = box;
        part.half /= 2;
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 side(corner & 1, corner >> 1 & 1, corner >> 2);
            part.center = box.to_patient((2.0F * side - 1.0F) * part.half);
            sum += by_halving(part, levels - 1);
        }
        return sum / 8;
    }

    const Navigator& matter_;
    const Grid& grid_;
    const Phantom* phantom_;
    Solid voxel_;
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

} // namespace kerma
