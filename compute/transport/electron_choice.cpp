#include "compute/transport/electron_choice.h"

#include "compute/electron/elastic.h"
#include "compute/electron/stopping.h"
#include "compute/model/shape_cuts.h"
#include "compute/photon/attenuation.h"

#include <algorithm>
#include <cmath>

namespace kerma::transport {
namespace {

constexpr double highest_cut_off_kev = 312.5;

/// The range in water, mm, from a table with four energies to each doubling.
double water_range_mm(double kev) {
    static const std::vector<double> logs = [] {
        const electron::Stopping water(find_material("water"), electron::Charge::electron);
        std::vector<double> all(62);
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = std::log(water.range_g_cm2(std::exp2(static_cast<double>(i) / 4)) * mm_per_cm);
        }
        return all;
    }();
    const double at = 4 * std::log2(std::max(kev, 1.0));
    const auto low = static_cast<std::size_t>(at);
    return std::exp(std::lerp(logs.at(low), logs.at(low + 1), glm::fract(at)));
}

/// The mean range in water of the electrons that a source gives, weighted by their energy.
double mean_range_mm(const Spectrum& spectrum) {
    static const Material water = find_material("water");
    double energy = 0;
    double ranges = 0;
    const auto add = [&](double weight, double kev) {
        energy += weight;
        ranges += weight * water_range_mm(kev);
    };
    const bool charged = spectrum.has_charged();
    for (std::size_t i = 0; i < spectrum.bins.size(); ++i) {
        const double kev = std::max(spectrum.bins[i].center_kev(), min_photon_kev);
        const double weight = spectrum.bins[i].weight;
        if (spectrum.species_of(i) != Species::photon) {
            add(weight * kev, kev);
        } else if (!charged) {
            const photon::Attenuation mu = photon::attenuation(water, kev);
            const double edge_kev = kev / (1 + electron_mass_kev / (2 * kev));
            add(weight * mu.photoelectric * kev, kev);
            add(weight * mu.compton * edge_kev / 2, 0.75 * edge_kev);
            add(weight * mu.pair * kev, kev / 2);
        }
    }
    return ranges / energy;
}

/// Calls `visit(material, thickness_mm)` for each object and each part of a lattice.
template <class Visit>
void for_each_solid(const Scene& scene, Visit visit) {
    std::map<std::string, double> thinnest;
    const auto add = [&](const std::string& material, const Shape& shape) {
        double& mm = thinnest.try_emplace(material, HUGE_VAL).first->second;
        mm = std::min(mm, thickness_mm(shape));
    };
    for (const Object& object : scene.objects) {
        add(object.material, object.shape);
    }
    for (const Lattice& lattice : scene.lattices) {
        for (const LatticePart& part : lattice.parts) {
            if (part.lattice.empty()) {
                add(part.material, part.shape);
            }
        }
    }
    for (const auto& [name, mm] : thinnest) {
        if (const Material material = find_material(name, scene.materials);
            material.density_g_cm3 > 0) {
            visit(material, mm);
        }
    }
}

/// The thinnest voxel, bin or object, in mm of water of the same mass. A gas counts as water: the
/// dose in it follows the electrons that cross it.
double thinnest_scored_mm(const Problem& problem) {
    const Scene& scene = problem.scene;
    double objects_mm = HUGE_VAL;
    // Voxels and bins are taken to lie in the lightest matter that there is, gases aside.
    double lightest = problem.phantom ? 1 : HUGE_VAL;
    const auto add = [&](const Material& material, double mm) {
        const bool gas = material.density_g_cm3 < densest_gas_g_cm3;
        objects_mm = std::min(objects_mm, mm * (gas ? 1 : material.density_g_cm3));
        lightest = std::min(lightest, gas ? HUGE_VAL : std::max(material.density_g_cm3, 1.0));
    };
    for_each_solid(scene, add);
    add(find_material(scene.world.material, scene.materials), HUGE_VAL);
    double bins_mm = smallest(problem.grid.spacing_mm);
    for (const Region& region : scene.regions) {
        const DVec3 extent = region.shape.extent_mm();
        const double along = region.shape.kind == ShapeKind::sphere ? extent.z / 2 : extent.z;
        bins_mm = std::min(
            {bins_mm, thickness_mm(region.shape), along / static_cast<double>(region.bins)});
    }
    return std::min(objects_mm, bins_mm * (lightest < HUGE_VAL ? lightest : 1));
}

/// A beam's first steps must be short beside the thinnest object, and beside a voxel or a bin.
int step_sizes_for(const Problem& problem, const electron::Resolution& resolution,
                   double thinnest_mm) {
    constexpr int most_halvings = 8;
    int halvings = 0;
    for (std::size_t i = 0; i < problem.spectra.size(); ++i) {
        if (!problem.spectra[i].has_charged()) {
            continue;
        }
        const double kev = std::max(problem.spectra[i].mean_kev(), resolution.cut_off_kev);
        const double step = electron::step_length(kev, resolution);
        const auto allow_for = [&](const Material& material, double mm) {
            const double path =
                mm / mm_per_cm * material.density_g_cm3 *
                electron::Elastic(material, kev, electron::Charge::electron).transport_cm2_g();
            halvings = std::max(halvings, static_cast<int>(std::ceil(std::log2(step / path))));
        };
        allow_for(find_material("water"), thinnest_mm / 2);
        if (problem.scene.sources[i].is_beam()) {
            halvings = std::max(halvings, 5); // to resolve the narrow cone of its bremsstrahlung
            for_each_solid(problem.scene, [&](const Material& material, double mm) {
                if (material.density_g_cm3 >= densest_gas_g_cm3) {
                    allow_for(material, mm / 16);
                }
            });
        }
    }
    return 1 + std::min(halvings, most_halvings);
}

electron::Resolution resolution_for(const Problem& problem) {
    if (problem.scene.run.electrons == Electrons::local) {
        return {.cut_off_kev = 2 * max_photon_kev, .stationary_kev = 2 * max_photon_kev};
    }
    // The last flight is crude, so its range is kept under 0.4 of the thinnest thing. It is
    // also kept under an eighth of the source's own range, unless that is too small to be seen.
    const double thinnest_mm = thinnest_scored_mm(problem);
    double range_mm = 0.4 * thinnest_mm;
    for (const Spectrum& spectrum : problem.spectra) {
        range_mm = std::min(range_mm, std::max(mean_range_mm(spectrum) / 8, thinnest_mm / 20));
    }
    // In few, fixed steps, so that a small edit needs no new tables.
    double kev = highest_cut_off_kev;
    while (kev > electron::lowest_cut_off_kev && water_range_mm(kev) > range_mm) {
        kev = std::max(kev * 0.8, electron::lowest_cut_off_kev);
    }
    // Steps shorter than that flight would resolve nothing more.
    electron::Resolution resolution{
        .cut_off_kev = kev, .stationary_kev = kev / 4, .least_step_mm = water_range_mm(kev)};
    resolution.step_sizes = step_sizes_for(problem, resolution, thinnest_mm);
    return resolution;
}

/// Each at the geometric mean of its least and its greatest density; 0 for one that is not used.
std::vector<Material> materials_as_found(const Matter& matter) {
    std::vector<glm::dvec2> ranges(matter.materials.size(), {HUGE_VAL, 0});
    const auto add = [&ranges](const Medium& medium) {
        if (glm::dvec2& range = ranges[medium.material]; medium.density_g_cm3 > 0) {
            range = {std::min<double>(range.x, medium.density_g_cm3),
                     std::max<double>(range.y, medium.density_g_cm3)};
        }
    };
    for (const Body& body : matter.bodies) {
        add(body.medium);
    }
    if (matter.phantom) {
        std::ranges::for_each(matter.phantom->media, add);
    }
    std::vector<Material> materials = matter.materials;
    for (std::size_t i = 0; i < materials.size(); ++i) {
        const bool is_water = materials[i] == find_material("water"); // sources start as in it
        materials[i].density_g_cm3 = ranges[i].y > 0 ? std::sqrt(ranges[i].x * ranges[i].y)
                                     : is_water      ? 1
                                                     : 0;
    }
    return materials;
}

} // namespace

bool follows_electrons(const Problem& problem) {
    const Scene& scene = problem.scene;
    if (problem.banked || std::ranges::any_of(problem.spectra, &Spectrum::has_charged) ||
        std::ranges::count(scene.sources, SourceType::linac, &Source::type) > 0) {
        return true;
    }
    if (scene.run.electrons != Electrons::automatic) {
        return scene.run.electrons == Electrons::follow;
    }
    // Electrons carry energy forward by about a third of their range, so at this limit kerma is 3 %
    // too high in the first voxel. Dwells have theirs inside the capsule, where nothing is scored.
    const double thinnest_mm = thinnest_scored_mm(problem);
    for (std::size_t i = 0; i < problem.spectra.size(); ++i) {
        const double share = scene.sources[i].capsule() != nullptr ? 0.4 : 0.1;
        if (mean_range_mm(problem.spectra[i]) > share * thinnest_mm) {
            return true;
        }
    }
    return false;
}

bool has_kerma_tally(const Problem& problem) {
    return !problem.banked && !is_treatment(problem.scene) && follows_electrons(problem);
}

Roulette roulette_for(const Problem& problem) {
    // Where scattered photons are what is looked at, or fill the scene, none can be spared.
    const Scene& scene = problem.scene;
    if (!scene.detectors.empty() || std::ranges::any_of(scene.regions, &Region::fluence) ||
        !std::ranges::all_of(scene.sources, &Source::is_aimed)) {
        return {};
    }
    // A survivor's weighted energy is no more than a beam's own particles have, or than an electron
    // leaves in four voxels.
    constexpr double electron_kev_per_mm = 200;
    double kev = 4 * electron_kev_per_mm * thinnest_scored_mm(problem);
    for (const Spectrum& spectrum : problem.spectra) {
        kev = std::min(kev, spectrum.mean_kev());
    }
    return {static_cast<float>(kev)};
}

electron::TableOrder electron_tables_for(const Problem& problem, const Matter& matter) {
    // An annihilation in flight may give a photon more than the positron's kinetic energy.
    double highest_kev = 0;
    for (const Spectrum& spectrum : problem.spectra) {
        highest_kev = std::max(highest_kev, spectrum.max_kev() + 2 * electron_mass_kev);
    }
    return {.materials = materials_as_found(matter),
            .highest_kev =
                std::min(std::exp2(std::ceil(std::log2(highest_kev))), highest_table_kev),
            .resolution = problem.resolution.value_or(resolution_for(problem)),
            .physics = problem.electron_physics};
}

} // namespace kerma::transport
