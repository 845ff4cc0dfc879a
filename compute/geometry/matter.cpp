#include "compute/geometry/matter.h"

#include "compute/geometry/contact.h"
#include "compute/geometry/hierarchy_builder.h"
#include "compute/geometry/solid_mesh.h"
#include "compute/scene/capsule.h"
#include "compute/scene/reflection.h"

#include <algorithm>

namespace kerma {
namespace {

static_assert(deepest_lattice == max_lattice_depth);

class MatterBuilder {
public:
    MatterBuilder(Matter& matter, const Scene& scene) : matter_(matter), scene_(scene) {}

    Body body_of(const Shape& shape, const std::string& material,
                 std::span<const MaterialRecipe> recipes) {
        const auto [known, fresh] = media_.try_emplace({material, recipes.data()});
        if (fresh) {
            const Material found = find_material(material, recipes);
            known->second = {find_or_add(matter_.materials, found),
                             static_cast<float>(found.density_g_cm3)};
        }
        return {make_solid(shape), known->second};
    }

    /// Appends its parts to the bodies, once however often it is named.
    Body body_of(const Lattice& lattice) { // NOLINT(misc-no-recursion)
        if (!lattices_.contains(&lattice)) {
            add_lattice(lattice);
        }
        const int index = lattices_.at(&lattice);
        return {.solid = matter_.lattices[index].box, .lattice = index};
    }

    /// So that no part belongs to two layers.
    void forget_lattices() { lattices_.clear(); }

private:
    void add_lattice(const Lattice& lattice) { // NOLINT(misc-no-recursion)
        std::vector<std::pair<const LatticePart*, Body>> parts;
        for (const LatticePart& part : lattice.parts) {
            if (part.lattice.empty()) {
                parts.emplace_back(&part, body_of(part.shape, part.material, scene_.materials));
            } else if (const Lattice* inner = find_lattice(scene_.lattices, part.lattice)) {
                parts.emplace_back(&part, body_of(*inner));
            }
        }
        const LatticeLayout layout(lattice, scene_.lattices);
        LatticeCells made{.box = make_solid(layout.box),
                          .hexagonal = lattice.type == LatticeType::hexagonal,
                          .size = layout.size,
                          .first = layout.first_mm,
                          .pitch = static_cast<float>(lattice.pitch_mm),
                          .height = static_cast<float>(layout.steps_mm[2].z),
                          .first_cell = static_cast<int>(matter_.cells.size()),
                          .first_part = static_cast<int>(matter_.bodies.size())};
        std::map<char, BodyRange> ranges;
        for (const char letter : layout.letters) {
            const auto [range, fresh] =
                ranges.try_emplace(letter, static_cast<int>(matter_.bodies.size()));
            for (std::size_t i = 0; fresh && i < parts.size(); ++i) {
                if (parts[i].first->is_in(letter)) {
                    matter_.bodies.push_back(parts[i].second);
                    ++range->second.count;
                }
            }
            matter_.cells.push_back(range->second);
        }
        made.part_count = static_cast<int>(matter_.bodies.size()) - made.first_part;
        lattices_[&lattice] = static_cast<int>(matter_.lattices.size());
        matter_.lattices.push_back(made);
    }

    Matter& matter_;
    const Scene& scene_;
    std::map<std::pair<std::string, const MaterialRecipe*>, Medium> media_;
    std::map<const Lattice*, int> lattices_;
};

Bounds bounds_of(const Solid& solid) {
    return bounds_of_box(solid.center, solid.axes, 2.0F * solid.half);
}

/// A float has 24 bits, and a thickness is the difference of two distances.
double least_plain_thickness_mm(const Scene& scene, std::span<const Body> layers) {
    Bounds all;
    for (const Body& body : layers) {
        all.include(bounds_of(body.solid));
    }
    for (const Source& source : scene.sources) {
        all.include(source.bounds());
    }
    for (const Region& region : scene.regions) {
        all.include(region.shape.bounds());
    }
    return 2e-4 * glm::length(all.size());
}

/// Told by the faces of their boxes. Those that differ only by rounding touch.
bool leave_thin_layer(const Bounds& one, const Bounds& other, double least_mm) {
    if (smallest(glm::min(one.high, other.high) - glm::max(one.low, other.low)) < -least_mm) {
        return false;
    }
    const double rounding =
        4e-7 * largest(glm::max(glm::max(-one.low, one.high), glm::max(-other.low, other.high)));
    const auto is_thin = [&](const DVec3& gaps) {
        return glm::any(glm::greaterThan(glm::abs(gaps), DVec3{rounding}) &&
                        glm::lessThan(glm::abs(gaps), DVec3{least_mm}));
    };
    return is_thin(one.low - other.low) || is_thin(one.low - other.high) ||
           is_thin(one.high - other.low) || is_thin(one.high - other.high);
}

bool any_thin_layer(std::span<const Body> layers, double least_mm) {
    for (const Body& body : layers) {
        if (2 * smallest(body.solid.half) < least_mm) {
            return true;
        }
        for (const Body& below : std::span(layers.data(), &body)) {
            if (leave_thin_layer(bounds_of(body.solid), bounds_of(below.solid), least_mm)) {
                return true;
            }
        }
    }
    return false;
}

/// Marks the bulky meshes. The box has a margin, since rays find its faces in single precision.
SampledBox box_round_bulky_meshes(std::span<Body> layers, double margin_mm) {
    Bounds box;
    for (Body& body : layers) {
        body.is_sampled = body.solid.kind == ShapeKind::mesh && body.solid.mesh.owner->is_bulky();
        box.include(body.is_sampled ? bounds_of(body.solid) : Bounds{});
    }
    if (box.empty()) {
        return {};
    }
    SampledBox sampled{box.center(), box.size() / 2.0 + margin_mm, 1};
    for (std::size_t layer = 1; layer < layers.size(); ++layer) {
        const Bounds own = bounds_of(layers[layer].solid);
        if (smallest(glm::min(own.high, box.high) - glm::max(own.low, box.low)) > -2 * margin_mm) {
            sampled.layers |= std::uint64_t{1} << layer;
        }
    }
    return sampled;
}

} // namespace

int find_or_add(std::vector<Material>& materials, const Material& material) {
    const auto last = std::find(materials.rbegin(), materials.rend(), material);
    if (last != materials.rend()) {
        return static_cast<int>(materials.rend() - last) - 1;
    }
    materials.push_back(material);
    return static_cast<int>(materials.size()) - 1;
}

Matter::Matter(const Scene& scene, std::shared_ptr<const Phantom> voxels, const Shape& world,
               const std::vector<Material>& known)
    : materials(known.empty() && voxels ? voxels->materials : known), phantom(std::move(voxels)),
      mirrors(reflecting_faces(scene.world)) {
    MatterBuilder builder(*this, scene);
    bodies.push_back(builder.body_of(world, scene.world.material, scene.materials));
    if (phantom) {
        bodies.push_back({.solid = make_solid(phantom->grid), .is_phantom = true});
    }
    for (const Object& object : scene.objects) {
        if (object.enabled) {
            bodies.push_back(builder.body_of(object.shape, object.material, scene.materials));
        }
    }
    const auto placed = [&scene](const Lattice& one) { return is_placed(one, scene.lattices); };
    std::size_t layer = bodies.size();
    bodies.resize(layer + std::ranges::count_if(scene.lattices, placed));
    const auto add_capsule = [&](const Source& source, const Dwell& dwell) {
        for (const Object& part : capsule_objects(*source.capsule(), dwell)) {
            bodies.push_back(builder.body_of(part.shape, part.material, capsule_materials()));
        }
    };
    first_seed = static_cast<int>(bodies.size());
    for (const Source& source : scene.sources) {
        for (std::size_t i = 0; source.type == SourceType::seeds && i < source.dwells.size(); ++i) {
            add_capsule(source, source.dwells[i]);
        }
    }
    layer_count = static_cast<int>(bodies.size());
    if (first_seed < layer_count) {
        find_or_add(materials, find_material("vacuum")); // they are weighed as hollows
    }
    for (const Lattice& lattice : scene.lattices) {
        if (placed(lattice)) {
            builder.forget_lattices();
            const Body body = builder.body_of(lattice);
            bodies[layer++] = body;
        }
    }

    first_own = static_cast<int>(bodies.size());
    for (const Source& source : scene.sources) {
        for (std::size_t i = 0; source.type == SourceType::dwells && i < source.dwells.size();
             ++i) {
            capsules.push_back({static_cast<int>(bodies.size()),
                                static_cast<int>(source.capsule()->parts.size())});
            add_capsule(source, source.dwells[i]);
        }
        if (source.type == SourceType::linac) {
            capsules.push_back({static_cast<int>(bodies.size())});
            for (const Bolus& bolus : source.linac.boluses) {
                if (bolus.shape.surface) {
                    Material water = find_material("water");
                    water.name = "bolus"; // so that it adds nothing to the dose in water
                    bodies.push_back(
                        {make_solid(bolus.shape),
                         {find_or_add(materials, water), static_cast<float>(bolus.density_g_cm3)}});
                    ++capsules.back().count;
                }
            }
        }
    }

    std::vector<Solid> solids;
    for (int i = 1; i < std::ssize(bodies); ++i) {
        if (i < layer_count) {
            solids.push_back(bodies[i].solid);
        }
        if (scene.world.has_shape && (i < layer_count || i >= first_own)) {
            world_cuts |= contact(bodies[0].solid, box_of(bodies[i].solid)).cover != Cover::all;
        }
    }
    hierarchy = hierarchy_of(solids, 1);

    const auto layers = std::span(bodies).first(layer_count);
    least_plain_mm = least_plain_thickness_mm(scene, layers);
    if (!phantom && lattices.empty() && layer_count <= SampledBox::most_layers) {
        sampled = box_round_bulky_meshes(layers, least_plain_mm / 10);
    }
    has_thin_layer = hierarchy.empty() && // or it is not plain anyway
                     any_thin_layer(layers.subspan(scene.world.has_shape ? 0 : 1), least_plain_mm);
}

Navigator Matter::navigator() const {
    return {.world = {bodies[0].solid, mirrors},
            .world_is_vacuum = bodies[0].medium.density_g_cm3 == 0,
            .world_cuts = world_cuts,
            .bodies = bodies.data(),
            .layer_count = layer_count,
            .first_own = first_own,
            .first_seed = first_seed,
            .hierarchy = {hierarchy.data(), static_cast<std::int32_t>(hierarchy.size())},
            .sampled = sampled,
            .lattices = lattices.data(),
            .cells = cells.data(),
            .phantom = phantom ? VoxelFrame(phantom->grid) : VoxelFrame{},
            .voxels = phantom ? phantom->voxels.data() : nullptr,
            .media = phantom ? phantom->media.data() : nullptr};
}

Navigator Matter::navigator(DeviceArrays& arrays) const {
    std::vector<Body> uploaded = bodies;
    for (Body& body : uploaded) {
        body.solid = on_device(body.solid, arrays.device());
    }
    Navigator copy = navigator();
    copy.bodies = arrays.copy(uploaded);
    copy.hierarchy.nodes = arrays.copy(hierarchy);
    copy.lattices = arrays.copy(lattices);
    copy.cells = arrays.copy(cells);
    if (phantom) {
        copy.voxels = arrays.share(phantom, phantom->voxels);
        copy.media = arrays.share(phantom, phantom->media);
    }
    return copy;
}

bool Matter::is_plain() const {
    return !has_thin_layer && hierarchy.empty() && lattices.empty() && first_seed == layer_count &&
           std::ranges::all_of(bodies, &Solid::is_plain, &Body::solid);
}

} // namespace kerma
