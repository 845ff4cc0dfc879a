#pragma once

#include "compute/photon/panel.h"
#include "compute/photon/region_scorer.h"

namespace kerma::photon {

/// Scores energy, in keV, into voxels, materials, regions and panels.
struct DoseScorer {
    VoxelFrame grid;
    Solid grid_box;
    TallyWriter voxels;
    bool voxels_along_tracks = false;

    /// All matter, then each material's name, then `panel_totals` for each panel.
    TallyWriter totals;
    const int* material_total = nullptr;
    int first_panel_total = 0;

    const Panel* panels = nullptr;
    int panel_count = 0;
    bool plain_panels = true; ///< all record what arrives, and need no variance
    float per_highest_kev = 1;
    TallyWriter pixels;

    RegionScorer regions;
    bool has_meshes = false; ///< as a body, a source or a region
};

/// Without `FollowsTracks` the kernel has no code for regions or the track estimator, and with
/// `PlainPanels` none for grids or scintillators, and so needs fewer registers.
template <bool FollowsTracks, bool PlainPanels>
struct DoseObserver : Observer {
    TransportView view;
    DoseScorer to;

    KERMA_HD void flew(const Photon& photon, const Flight& flight, Lane& lane) const {
        for (int i = 0; i < to.panel_count; ++i) {
            score_panel(i, photon, flight, lane);
        }
        if constexpr (FollowsTracks) {
            to.regions.score(view, photon, flight, lane);
            if (to.voxels_along_tracks) {
                score_track(photon, flight, lane);
            }
        }
    }

    KERMA_HD void collided(const Photon& photon, const Flight& flight, Process /*process*/,
                           float deposit_kev, Lane& lane) const {
        if (deposit_kev == 0) {
            return;
        }
        const float score = deposit_kev * emitter(photon).weight;
        to.totals.add(0, score, flight.spare.x, lane);
        to.totals.add(to.material_total[flight.medium.material], score, flight.spare.x, lane);
        const Vec3 at = to.grid.coordinates(photon.ray.origin);
        if (!(FollowsTracks && to.voxels_along_tracks) && to.grid.holds(at) &&
            flight.body < view.matter.body_count) {
            to.voxels.add(to.grid.offset(at), score, flight.spare.x, lane);
        }
    }

private:
    KERMA_HD const Emitter& emitter(const Photon& photon) const {
        return view.emitters.list[photon.emitter];
    }

    KERMA_HD void score_panel(int index, const Photon& photon, const Flight& flight,
                              Lane& lane) const {
        const Panel& panel = to.panels[index];
        const Vec3 slope = panel.pixels.slope(photon.ray.direction);
        const Vec3 start = panel.pixels.coordinates(photon.ray.origin);
        const float distance = (0.5F - start.z) / slope.z;
        if (slope.z >= 0 || distance < 0 || distance >= static_cast<float>(flight.length)) {
            return;
        }
        const Vec3 at{Vec2(start + slope * distance), 0.5F};
        if (!panel.pixels.holds(at) || emitter(photon).source != panel.source) {
            return;
        }
        const int scattered = photon.past == 0 ? 0 : 1;
        const int totals = to.first_panel_total + panel_totals * index;
        const float weight = emitter(photon).weight;
        Vec2 signal{photon.energy_kev * weight, 0};
        to.totals.add(totals + arriving_primary + scattered, signal.x, flight.spare.x, lane);
        if constexpr (!PlainPanels) {
            signal = weight * panel.record(view.xs, photon.energy_kev, flight.energy, slope, at.x);
            to.totals.add(totals + recorded_primary + scattered, signal.x, flight.spare.x, lane);
            if (scattered != 0) {
                to.totals.add(totals + scatter_squares, signal.y * to.per_highest_kev,
                              flight.spare.x, lane);
            }
        }
        to.pixels.add(panel.first_pixel + scattered * product(panel.pixels.size) +
                          panel.pixels.offset(at),
                      signal.x, flight.spare.x, lane);
    }

    /// The track-length estimate of kerma, taken at evenly spaced points, about one to a voxel,
    /// with a random offset. Each body on the way gets at least one, however thin it is.
    KERMA_HD void score_track(const Photon& photon, const Flight& flight, Lane& lane) const {
        const Ray& ray = photon.ray;
        const Navigator& matter = view.matter;
        const float energy = photon.energy_kev * emitter(photon).weight;
        const Span in_grid = cross(to.grid_box, ray, 0).within({0, flight.length});
        matter.walk(ray, in_grid, emitter(photon).own, [&](const Span& span, const Body& body) {
            const Vec3 grid_slope = to.grid.slope(ray.direction);
            const Vec3 phantom_slope = matter.phantom.slope(ray.direction);
            const int points = static_cast<int>(largest(glm::abs(grid_slope)) * span.length()) + 1;
            const float step = span.length() / static_cast<float>(points);
            const Vec3 first = ray.at(span.begin + step * flight.spare.y);
            const Vec3 grid_first = to.grid.coordinates(first);
            const Vec3 phantom_first = matter.phantom.coordinates(first);
            // Voxels are read a few at a time, so that their cache misses overlap.
            constexpr int group = 8;
            for (int done = 0; done < points; done += group) {
                std::array<std::uint16_t, group> media{};
                KERMA_UNROLL
                for (int i = 0; i < group; ++i) {
                    if (body.is_phantom && done + i < points) {
                        const float along = static_cast<float>(done + i) * step;
                        media[i] = matter.voxels[matter.phantom.offset(phantom_first +
                                                                       phantom_slope * along)];
                    }
                }
                KERMA_UNROLL
                for (int i = 0; i < group; ++i) {
                    if (done + i < points) {
                        const float along = static_cast<float>(done + i) * step;
                        const Medium medium =
                            body.is_phantom ? matter.media[media[i]] : body.medium;
                        const float per_mm =
                            medium.density_g_cm3 * view.xs.transfer(medium.material, flight.energy);
                        to.voxels.add(to.grid.offset(grid_first + grid_slope * along),
                                      energy * per_mm * step, flight.spare.x, lane);
                    }
                }
            }
        });
    }
};

/// Transports the histories [first, first + count), and scores them.
void transport_dose(Device device, const TransportView& view, const DoseScorer& scorer,
                    std::uint64_t first, std::uint64_t count);

/// The same with the one kernel that can do it all, meshes included. It is the slowest.
void transport_any_dose(Device device, const TransportView& view, const DoseScorer& scorer,
                        std::uint64_t first, std::uint64_t count);

} // namespace kerma::photon
