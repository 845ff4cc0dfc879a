// The volumes and masses of bodies and bins.
#include "compute/geometry/mass.h"

#include "compute/core/units.h"
#include "compute/geometry/cubature.h"
#include "compute/scene/scene.h"

#include <algorithm>
#include <set>

namespace kerma {
namespace {

/// Endless vacuum, in which to measure a solid by itself.
const Matter& empty_space() {
    static const Matter space({.world = {"vacuum"}}, nullptr, {.size_mm = DVec3{far_away_mm}});
    return space;
}

/// One bin of a region, as a box and the solids that clip it.
struct Bin {
    Solid outer, inner;
    OrientedBox box;
    double from, to;

    Bin(const BinnedSolid& region, int bin)
        : outer(region.solid), inner(region.solid), box(box_of(region.solid)),
          from(region.edge(bin)), to(region.edge(bin + 1)) {
        if (outer.kind == ShapeKind::sphere) {
            outer.half = box.half = DVec3{to};
            inner.half = DVec3{from};
            inner.cut_count = 0;
        } else {
            box.center = box.to_patient({0, 0, (from + to) / 2});
            box.half.z = (to - from) / 2;
        }
    }

    std::vector<Clip> clips() const {
        std::vector<Clip> all{{&outer}};
        if (outer.kind == ShapeKind::sphere && from > 0) {
            all.push_back({.solid = &inner, .hollow = true});
        }
        return all;
    }

    /// None where it has no closed form.
    std::optional<double> exact_volume_mm3() const {
        if (outer.cut_count > 0) {
            return std::nullopt;
        }
        const DVec3 half(outer.half);
        switch (outer.kind) {
        case ShapeKind::sphere:
            return 4 * pi / 3 * (to * to * to - from * from * from);
        case ShapeKind::cylinder:
            return pi * half.x * half.x * (to - from);
        case ShapeKind::hexagon:
            return 3 * half.x * half.y * (to - from);
        case ShapeKind::box:
            return box.volume_mm3();
        default:
            return std::nullopt;
        }
    }

    double volume_mm3(SharedProgress& progress) const {
        if (const std::optional<double> exact = exact_volume_mm3()) {
            return *exact;
        }
        const Cubature cubature(empty_space(), progress);
        return cubature.integrate(box, cubature.neighbours(box, clips()), {[](int) { return 1.0; }},
                                  body_tolerance);
    }

    double mass_g(const Matter& matter, double volume, SharedProgress& progress) const {
        const Cubature cubature(matter, progress);
        const Neighbours round = cubature.neighbours(box, clips());
        const bool sees_phantom =
            matter.phantom && (round.beneath == 1 || std::ranges::count(round.layers, 1) > 0);
        const double seen = sees_phantom ? cubature.phantom_density(box, round) : 0;
        const auto density = [&](int body) {
            const Body& own = matter.bodies[body];
            return !own.is_phantom ? own.medium.density_g_cm3 : std::isnan(seen) ? 0 : seen;
        };
        // Most bins lie in one body, which a ray from the middle finds.
        int usual = round.beneath;
        cubature.along(round, {box.center, box.axes[0]}, box.half.x, [&usual](double, int body) {
            usual = body != Neighbours::left_out ? body : usual;
        });
        const double reference = usual >= 0 && exact_volume_mm3() ? density(usual) : 0;
        return cubature.integrate(box, round, {density, reference, reference * volume},
                                  voxel_tolerance) /
               mm3_per_cm3;
    }
};

Integrand indicator_of(int body) {
    return {.of_body = [body](int found) { return found == body ? 1.0 : 0.0; }, .most_cells = 5000};
}

/// Adds the visible volumes of a lattice's parts, cell by cell. Cells of one kind that nothing
/// covers or cuts are measured once.
class LatticeVolumes {
public:
    LatticeVolumes(const Matter& matter, int layer, SharedProgress& progress)
        : matter_(matter), layer_(layer), lattice_(matter.lattices[matter.bodies[layer].lattice]),
          cubature_(matter, progress), progress_(progress) {}

    void add_to(std::vector<double>& volumes) {
        const Neighbours above = cubature_.neighbours(box_of(lattice_.box), {}, layer_ + 1);
        std::map<int, std::pair<IVec3, double>> whole; // by first part: one such cell, and how many
        for (IVec3 cell{0}; cell.y < lattice_.size.y; ++cell.y) {
            for (cell.x = 0; cell.x < lattice_.size.x; ++cell.x) {
                if (const BodyRange parts = matter_.cells[lattice_.index_of(cell)];
                    parts.count > 0) {
                    add_column(cell, lattice_.size.z, above, volumes, whole[parts.first]);
                }
            }
        }
        for (const auto& [first_part, found] : whole) {
            if (found.second > 0) {
                add_cell(found.first, found.second, volumes);
            }
        }
    }

private:
    /// So many cells from one up, in patient coordinates.
    Solid prism(const IVec3& cell, int layers) const {
        Solid own = cell_solid(lattice_, cell);
        own.center.z += static_cast<float>(layers - 1) * own.half.z;
        own.half.z *= static_cast<float>(layers);
        own.center = lattice_.box.to_patient(own.center);
        own.axes = lattice_.box.axes * own.axes;
        return own;
    }

    // NOLINTNEXTLINE(misc-no-recursion)
    void add_column(const IVec3& cell, int layers, const Neighbours& above,
                    std::vector<double>& volumes, std::pair<IVec3, double>& whole) {
        progress_.poll();
        const Neighbours round =
            above.uniform() ? above : cubature_.narrow(above, box_of(prism(cell, layers)));
        if (round.beneath != 0) { // covered, or outside the world
            return;
        }
        if (round.uniform()) {
            whole = {cell, whole.second + layers};
        } else if (layers == 1) {
            add_cell(cell, 1, volumes);
        } else {
            add_column(cell, layers / 2, round, volumes, whole);
            add_column(cell + IVec3{0, 0, layers / 2}, layers - layers / 2, round, volumes, whole);
        }
    }

    void add_cell(const IVec3& cell, double copies, std::vector<double>& volumes) const {
        const Solid walls = prism(cell, 1);
        const OrientedBox box = box_of(walls);
        const Neighbours round = cubature_.neighbours(box, {{&walls}}, layer_);
        const BodyRange parts = matter_.cells[lattice_.index_of(cell)];
        std::set<int> kinds;
        for (int part = parts.first; part < parts.first + parts.count; ++part) {
            matter_.for_each_part(part, [&kinds](int body) { kinds.insert(body); });
        }
        for (const int body : kinds) {
            const double volume =
                copies * cubature_.integrate(box, round, indicator_of(body), body_tolerance);
            volumes[body] += volume;
            volumes[layer_] += volume;
        }
    }

    const Matter& matter_;
    int layer_;
    const LatticeCells& lattice_;
    Cubature cubature_;
    SharedProgress& progress_;
};

} // namespace

std::vector<double> visible_volumes(const Matter& matter, const Progress& progress) {
    std::vector<double> volumes(matter.first_own);
    SharedProgress shared(progress, matter.layer_count);
    const Cubature cubature(matter, shared);
    const auto integrate = [&](int layer) {
        const OrientedBox box = box_of(matter.bodies[layer].solid);
        return cubature.integrate(box, cubature.neighbours(box, {}, layer), indicator_of(layer),
                                  body_tolerance);
    };

    // A body that holds all those over it, as a tank holds seeds, is its own volume less theirs.
    std::vector<std::optional<std::vector<int>>> held(matter.layer_count);
    parallel_for(held.size(), [&](std::size_t index) {
        const auto layer = static_cast<int>(index);
        const Solid& solid = matter.bodies[layer].solid;
        const Neighbours above = cubature.neighbours(box_of(solid), {}, layer + 1);
        const auto is_held = [&](int other) {
            return contact(solid, box_of(matter.bodies[other].solid)).cover == Cover::all;
        };
        if (matter.bodies[layer].lattice < 0 && above.beneath == 0) {
            if ((layer == 0 || above.clips.empty()) && std::ranges::all_of(above.layers, is_held)) {
                held[layer] = above.layers;
                volumes[layer] = Bin({solid}, 0).volume_mm3(shared);
            } else {
                volumes[layer] = integrate(layer);
            }
        }
        shared.advance();
    });
    for (int layer = matter.layer_count - 1; layer >= 0; --layer) {
        if (matter.bodies[layer].lattice >= 0) {
            LatticeVolumes(matter, layer, shared).add_to(volumes);
        } else if (held[layer]) {
            double left = volumes[layer];
            for (const int other : *held[layer]) {
                left -= volumes[other];
            }
            // A small remainder would magnify the errors of the others.
            volumes[layer] = left > 0.3 * volumes[layer] ? left : integrate(layer);
        }
    }
    return volumes;
}

std::vector<double> material_masses(const Matter& matter, std::span<const double> volumes_mm3,
                                    std::vector<double> phantom_masses_g) {
    std::vector<double> masses = std::move(phantom_masses_g);
    masses.resize(matter.materials.size());
    for (std::size_t body = 0; body < volumes_mm3.size(); ++body) {
        const Medium& medium = matter.bodies[body].medium; // of no density, unless it is uniform
        masses[medium.material] += medium.density_g_cm3 * volumes_mm3[body] / mm3_per_cm3;
    }
    return masses;
}

std::vector<std::vector<BinContent>>
bin_contents(const Matter* matter, std::span<const BinnedSolid> regions, const Progress& progress) {
    std::vector<std::vector<BinContent>> contents;
    std::vector<std::pair<std::size_t, int>> bins;
    for (const BinnedSolid& region : regions) {
        for (int bin = 0; bin < region.bins; ++bin) {
            bins.emplace_back(contents.size(), bin);
        }
        contents.emplace_back(region.bins);
    }
    SharedProgress shared(progress, bins.size());
    parallel_for(bins.size(), [&](std::size_t i) {
        const auto [region, index] = bins[i];
        const Bin bin(regions[region], index);
        const double volume = bin.volume_mm3(shared);
        contents[region][index] = {volume,
                                   matter != nullptr ? bin.mass_g(*matter, volume, shared) : 0};
        shared.advance();
    });
    return contents;
}

double volume_mm3(const Solid& solid, const Progress& progress) {
    SharedProgress shared(progress, 1);
    return Bin({solid}, 0).volume_mm3(shared);
}

} // namespace kerma
