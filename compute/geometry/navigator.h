// What lies along a ray, for every particle and for weighing.
//
// Matter is a list of bodies, each of which lies over those before it: the world, the phantom, the
// objects, the lattices. The world cuts off all that reaches out of it, and outside it is vacuum.
// A step asks each body near the ray for its first stretch, and keeps the earliest and topmost.
//
// All surfaces are measured from the ray's one origin. So the distance at which a step ends is
// exactly where the next begins, and no push across a boundary is needed. Invariants: every step
// ends after the distance that it was asked from; and it may end where the matter does not change.
#pragma once

#include "compute/geometry/enclosure.h"
#include "compute/geometry/lattice_cells.h"
#include "compute/geometry/voxels.h"
#include "compute/model/medium.h"

namespace kerma {

struct Body {
    Solid solid;
    Medium medium; ///< unused in the phantom and in a lattice
    bool is_phantom = false;
    bool is_sampled = false; ///< a mesh that lies in the SampledBox
    int lattice = -1;        ///< in the list of lattices; `solid` is then the box round its cells
};

/// Some bodies that follow each other in the list.
struct BodyRange {
    int first = 0;
    int count = 0;
};

/// A stretch of a ray in one body. Before it, from where the step was asked, is vacuum.
struct Step {
    Span span;
    int body = -1;     ///< negative where none was met; the span is then empty
    int layer = -1;    ///< the body or, for a lattice's part, that of the outermost lattice
    bool last = false; ///< it is known that nothing follows

    /// Keeps whichever of this and another body's stretch comes first, or is on top.
    KERMA_HD void take(const Span& other, int other_body, int other_layer) {
        if (other.empty()) {
            return;
        }
        if (other.begin < span.begin) {
            // The world is offered last. If nothing else was met, the ray leaves after it.
            const bool alone =
                other_layer == 0 && body < 0 && (!full_geometry || other.end < span.begin);
            *this = {
                {other.begin, glm::min(other.end, span.begin)}, other_body, other_layer, alone};
        } else if (full_geometry && other_layer > layer && other.begin < span.end) {
            // Only a hierarchy offers a body after one that lies beneath it.
            *this = other.begin == span.begin ? Step{span.within(other), other_body, other_layer}
                                              : Step{{span.begin, other.begin}, body, layer};
        }
    }

    /// For what is unknown from a distance on, such as the wall of a lattice's cell.
    KERMA_HD void end_by(Distance distance) {
        if (distance <= span.begin) {
            *this = {{distance, distance}};
        }
        span.end = glm::min(span.end, distance);
    }
};

/// A stretch in one medium, from where it was asked.
struct MediumStep {
    Distance end = 0;
    Medium medium;
    int layer = 0;
};

/// A box round the bulky meshes, in which photons ask what lies at points and seek no surface.
struct SampledBox {
    static constexpr int most_layers = 64;

    Vec3 center{0}, half{0};
    std::uint64_t layers = 0; ///< a bit for each that reaches into it; none where there is no box

    KERMA_HD bool has(int layer) const { return (layers >> layer & 1) != 0; }

    KERMA_HD Span cross(const Ray& ray) const {
        solid_detail::Chord chord{ray.origin - center, ray.direction};
        chord.keep_box(half);
        return {greater(chord.enter, 0), chord.leave};
    }
};

/// Outside the SampledBox a step need not ask the meshes in it.
enum class Asking : bool { all, unsampled };

struct Navigator {
    Enclosure world;
    bool world_is_vacuum = true;
    bool world_cuts = false; ///< some body may reach out of it

    /// First the `layer_count` that lie in the scene, the world leading. The lattices' parts
    /// follow. From `first_own` on are bodies that only one source's particles meet, such as a
    /// dwell's capsule; they lie over all others.
    const Body* bodies = nullptr;
    int layer_count = 0;
    int first_own = 0;
    int first_seed = 0;  ///< the layers from here on are the parts of seeds
    Hierarchy hierarchy; ///< of the layers above the world
    SampledBox sampled;

    const LatticeCells* lattices = nullptr;
    const BodyRange* cells = nullptr; ///< the parts in each cell

    VoxelFrame phantom;
    const std::uint16_t* voxels = nullptr;
    const Medium* media = nullptr;

    /// The first stretch in matter from `at` on. The search stops at `limit`. The phantom is one
    /// body, for Woodcock tracking.
    KERMA_HD Step next(const Ray& ray, Distance at, Distance limit, BodyRange own = {},
                       Asking asking = Asking::all) const {
        Step found = first_from(world_is_vacuum ? 1 : 0, ray, at, limit, own, asking);
        if (full_geometry && world_cuts) {
            const Span inside = cross(world.solid, ray, at);
            if (inside.empty()) {
                return {{far_away_mm, far_away_mm}};
            }
            const Distance end = glm::clamp(found.span.end, inside.begin, inside.end);
            found.span = {glm::clamp(found.span.begin, inside.begin, end), end};
            found.body = found.span.empty() ? -1 : found.body;
            found.last = end == inside.end && world.solid.convex();
        }
        KERMA_EXPECT(found.span.end > at);
        return found;
    }

    /// The stretch of one medium that starts at `at`, for tracking from surface to surface. The
    /// caller's `limit` must keep it within the world.
    KERMA_HD MediumStep next_medium(const Ray& ray, Distance at, Distance limit) const {
        const Step found = first_from(1, ray, at, limit, {}, Asking::all);
        if (found.span.begin > at || found.body < 0) {
            return {found.span.begin, bodies[0].medium, 0};
        }
        const Body& body = bodies[found.body];
        return body.is_phantom ? through_voxels(ray, at, found.span.end, found.layer)
                               : MediumStep{found.span.end, body.medium, found.layer};
    }

    /// Its layer is negative outside the world, where there is no medium.
    KERMA_HD MediumStep at_point(const Vec3& point) const {
        if (!contains(world.solid, point)) {
            return {.medium = {-1, 0}, .layer = -1};
        }
        if (full_geometry && (hierarchy.size > 0 || lattices != nullptr)) {
            return next_medium({point, {0, 0, 1}}, 0, Distance{1e-3});
        }
        int layer = layer_count - 1; // a point is quicker to test than a ray
        while (layer > 0 && !contains(bodies[layer].solid, point)) {
            --layer;
        }
        const Body& body = bodies[layer];
        return {0, body.is_phantom ? voxel_medium(phantom.coordinates(point)) : body.medium, layer};
    }

    /// For a point in the SampledBox; negative outside the world.
    KERMA_HD int sampled_layer(const Vec3& point) const {
        int layer = layer_count - 1;
        while (layer > 0 && !(sampled.has(layer) && contains(bodies[layer].solid, point))) {
            --layer;
        }
        return (layer > 0 && !world_cuts) || contains(world.solid, point) ? layer : -1;
    }

    /// What a capsule or a seed absorbs is no dose to the tissue in which it lies.
    KERMA_HD bool takes_dose(int body) const {
        return body < first_own && (!full_geometry || body < first_seed || body >= layer_count);
    }

    /// Calls `visit(span, body)` for each stretch within `range` that is in a body that takes dose,
    /// or with `AnyBody` in any.
    template <bool AnyBody = false, class Visit>
    KERMA_HD void walk(const Ray& ray, const Span& range, BodyRange own, Visit visit) const {
        for (Distance at = range.begin; at < range.end;) {
            const Step step = next(ray, at, range.end, own);
            if (step.body >= 0 && (AnyBody || takes_dose(step.body))) {
                visit(step.span, bodies[step.body]);
            }
            at = step.last ? range.end : step.span.end;
        }
    }

    /// Lets a step take one layer's first stretch from `at` on.
    KERMA_HD void offer(int layer, const Ray& ray, Distance at, Step& found) const {
        const Body& body = bodies[layer];
        const Span span = cross(body.solid, ray, at, Reach::any);
        if (full_geometry && body.lattice >= 0) {
            offer_cell<1>(body.lattice, layer, ray, span, found);
        } else {
            found.take(span, layer, layer);
        }
    }

    KERMA_HD Medium voxel_medium(const Vec3& coordinates) const {
        return media[voxels[phantom.offset(coordinates)]];
    }

    /// Calls `visit(medium, length)` for the matter along a stretch of one body. In the phantom it
    /// looks about once a voxel, at points shifted by `offset`: a uniform one gives no bias.
    template <class Visit>
    KERMA_HD void sample_media(const Ray& ray, const Span& span, const Body& body, float offset,
                               Visit visit) const {
        if (!body.is_phantom) {
            visit(body.medium, span.length());
            return;
        }
        const Vec3 start = phantom.coordinates(ray.at(span.begin));
        const Vec3 path = phantom.slope(ray.direction) * span.length();
        const int points = static_cast<int>(largest(glm::abs(path))) + 1;
        const float share = 1 / static_cast<float>(points);
        for (int i = 0; i < points; ++i) {
            visit(voxel_medium(start + path * ((static_cast<float>(i) + offset) * share)),
                  span.length() * share);
        }
    }

    /// A run of equal voxels. It is kept short, since a flight often ends within it.
    KERMA_HD MediumStep through_voxels(const Ray& ray, Distance at, Distance end, int layer,
                                       int longest_run = 8) const {
        const Vec3 origin = phantom.coordinates(ray.origin);
        const Vec3 slope = phantom.slope(ray.direction);
        const Vec3 sense{copysignf(1, slope.x), copysignf(1, slope.y), copysignf(1, slope.z)};
        const Vec3 pace = sense / glm::max(glm::abs(slope), 1e-20F);
        Vec3 middle = glm::floor(origin + slope * static_cast<float>(at)) + 0.5F;
        int medium = -1;
        Distance reached = at;
        for (int run = 0; run < longest_run && reached < end;) {
            const Vec3 walls = (middle + 0.5F * sense - origin) * pace;
            const float exit = smallest(walls);
            if (exit > reached) { // else rounding has left the ray in a voxel that is behind it
                const int here = voxels[phantom.offset(middle)];
                if (run++ > 0 && here != medium) {
                    break;
                }
                medium = here;
                reached = exit;
            }
            middle += sense * Vec3{walls.x == exit, walls.y == exit, walls.z == exit};
        }
        return {glm::min(reached, end), media[glm::max(medium, 0)], layer};
    }

private:
    /// Of the layers from `lowest` up. It has one call of `cross`, which is most of a kernel's
    /// code.
    KERMA_HD Step first_from(int lowest, const Ray& ray, Distance at, Distance limit, BodyRange own,
                             Asking asking) const {
        KERMA_EXPECT(at <= limit);
        Step found{{limit, limit}};
        Candidates layers(hierarchy, lowest, layer_count - lowest, ray);
        for (int layer = -1; layer != 0;) {
            if (own.count > 0) {
                layer = own.first + --own.count;
            } else if (!layers.next({at, found.span.end}, layer)) {
                if (layers.in_order() || lowest > 0) {
                    break;
                }
                layer = 0; // a hierarchy holds all but the world
            }
            if (!layers.in_order() && found.span.begin == at && layer < found.layer) {
                continue;
            }
            if (full_geometry && asking == Asking::unsampled && bodies[layer].is_sampled) {
                continue;
            }
            offer(layer, ray, at, found);
            if (found.span.begin == at && (layers.in_order() || layer >= first_own)) {
                break; // the rest lie beneath it
            }
        }
        found.last = found.last && world.solid.convex();
        return found;
    }

    /// Offers the parts of the one cell in which a ray's stretch in a lattice's box begins.
    template <int Depth>
    KERMA_HD void offer_cell(int lattice, int layer, const Ray& ray, const Span& in_box,
                             Step& found) const {
        if (in_box.empty() || in_box.begin >= found.span.end) {
            return;
        }
        const LatticeCells::Visit visit = lattices[lattice].visit(ray, in_box.begin);
        found.end_by(glm::min<Distance>(in_box.end, visit.exit));
        const BodyRange parts = visit.cell >= 0 ? cells[visit.cell] : BodyRange{};
        for (int part = parts.first + parts.count - 1; part >= parts.first; --part) {
            const Span span = cross(bodies[part].solid, visit.ray, in_box.begin);
            if (bodies[part].lattice < 0) {
                found.take(span, part, layer);
            } else if constexpr (Depth < deepest_lattice) {
                found = with_nested<Depth + 1>(bodies[part].lattice, layer, visit.ray, span, found);
            }
            if (found.span.begin <= in_box.begin && found.layer >= layer) {
                return;
            }
        }
    }

    /// Not inlined, so that plain lattices do not pay for its registers.
    template <int Depth>
    [[gnu::noinline]] KERMA_HD Step with_nested(int lattice, int layer, Ray ray, Span in_box,
                                                Step found) const {
        offer_cell<Depth>(lattice, layer, ray, in_box, found);
        return found;
    }
};

} // namespace kerma
