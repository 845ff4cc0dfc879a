#pragma once

#include "compute/core/device_arrays.h"
#include "compute/data/phantom.h"
#include "compute/geometry/navigator.h"

namespace kerma {

struct Scene;
struct Shape;

/// A scene's materials and bodies, on the host, for any particle. See Navigator for their order.
struct Matter {
    std::vector<Material> materials; ///< the phantom's first
    std::shared_ptr<const Phantom> phantom;

    std::vector<Body> bodies;
    int layer_count = 0;
    int first_own = 0;
    int first_seed = 0;
    std::vector<BodyRange> capsules; ///< of each dwell, and each linac's boluses, in order
    std::vector<LatticeCells> lattices;
    std::vector<BodyRange> cells;
    std::vector<HierarchyNode> hierarchy;
    SampledBox sampled;
    unsigned mirrors = 0; ///< the world's faces that reflect
    bool world_cuts = false;
    /// Single precision gets this thickness right to 0.1 %, from anywhere in the scene.
    double least_plain_mm = 0;
    bool has_thin_layer = false; ///< a body, or a gap or coat between two, is thinner

    /// Of the scene's enabled items, in `world`: its own shape, or a box round everything.
    /// `materials` starts as `known`, which begins with the phantom's; by default it is just those.
    /// The scene's meshes must outlive it.
    Matter(const Scene& scene, std::shared_ptr<const Phantom> voxels, const Shape& world,
           const std::vector<Material>& known = {});

    /// It points into this.
    Navigator navigator() const;
    /// A copy in a device's memory.
    Navigator navigator(DeviceArrays& arrays) const;

    /// Whether the kernels for KERMA_PLAIN_GEOMETRY can follow particles through it.
    bool is_plain() const;

    /// Calls `visit(body)` for a layer's own body or, if it is a lattice, for each kind of part.
    template <class Visit>
    void for_each_part(int body, const Visit& visit) const { // NOLINT(misc-no-recursion)
        if (bodies[body].lattice < 0) {
            visit(body);
            return;
        }
        const LatticeCells& lattice = lattices[bodies[body].lattice];
        for (int part = lattice.first_part; part < lattice.first_part + lattice.part_count;
             ++part) {
            for_each_part(part, visit);
        }
    }
};

/// The material's place in a list, to which it is added if it is new. The last copy counts: a
/// neutron run's phantom may hold boron that an object of the same tissue does not.
int find_or_add(std::vector<Material>& materials, const Material& material);

} // namespace kerma
