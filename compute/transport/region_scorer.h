// What regions score: kerma and fluence by track length, or the energy that electrons leave.
#pragma once

#include "compute/core/tally.h"
#include "compute/scoring/regions.h"
#include "compute/transport/transport_view.h"

namespace kerma::transport {

/// What a region scores of the fluence; the bins of its spectrum follow.
enum FluenceChannel { path_length, energy_path, air_kerma, water_kerma, first_spectrum_bin };

/// Each bin has a deposit, then `channels` entries for all photons, primaries, and the rest.
struct ScoredRegion {
    int first_entry = 0;
    int channels = 0;
    float per_mm = 0;      ///< 1 / its diagonal
    int first_ambient = 0; ///< each bin has three there too

    KERMA_HD int entry(int bin) const { return first_entry + bin * (1 + 3 * channels); }
};

/// Scores are scaled to about 1 at most, so that one tally holds them all.
struct RegionScorer {
    Regions regions;
    const ScoredRegion* layouts = nullptr;
    TallyWriter tally;
    float per_kev = 0;   ///< 1 / the highest energy
    float per_kerma = 0; ///< 1 / a high value of energy times the transfer coefficient
    int air = 0, water = 0;
    bool any_fluence = false;
    bool to_water = false;
    TallyWriter ambient;
    const float* ambient_doses = nullptr; ///< H*(10) per fluence at each energy, over its highest

    KERMA_HD void score(const TransportView& view, const Particle& photon, const Flight& flight,
                        Lane& lane) const {
        regions.walk(photon.ray, {0, flight.length}, [&](int index, int bin, const Span& span) {
            const ScoredRegion& region = layouts[index];
            const float transferred = share_transferred(view, photon, flight, span);
            tally.add(region.entry(bin), photon.weight * transferred * photon.energy_kev * per_kev,
                      flight.spare.x, lane);
            if (region.channels > 0) {
                add_fluence(view.xs, region, bin, span, photon, flight, lane);
            }
        });
    }

    /// The same without the kerma.
    KERMA_HD void score_fluence(const TransportView& view, const Particle& photon,
                                const Flight& flight, Lane& lane) const {
        if (!any_fluence) {
            return;
        }
        regions.walk(photon.ray, {0, flight.length}, [&](int index, int bin, const Span& span) {
            if (layouts[index].channels > 0) {
                add_fluence(view.xs, layouts[index], bin, span, photon, flight, lane);
            }
        });
    }

    /// Energy that is left evenly along a stretch.
    KERMA_HD void score_deposit(const Ray& ray, Span range, float kev, float uniform,
                                Lane& lane) const {
        range.end = glm::max(range.end, range.begin + Distance{1e-7});
        const float per_mm = kev * per_kev / range.length();
        regions.walk(ray, range, [&](int index, int bin, const Span& span) {
            tally.add(layouts[index].entry(bin), per_mm * span.length(), uniform, lane);
        });
    }

private:
    /// The integral of the energy-transfer coefficient along a stretch.
    KERMA_HD float share_transferred(const TransportView& view, const Particle& photon,
                                     const Flight& flight, const Span& range) const {
        float sum = 0;
        const auto add = [&](const Medium& medium, float length) {
            sum += medium.density_g_cm3 * length *
                   view.xs.transfer(to_water ? water : medium.material, flight.energy);
        };
        view.matter.walk(photon.ray, range, view.own_bodies(photon),
                         [&](const Span& span, const Body& body) {
                             view.matter.sample_media(photon.ray, span, body, flight.spare.y, add);
                         });
        return sum;
    }

    KERMA_HD void add_fluence(const photon::CrossSections& xs, const ScoredRegion& region, int bin,
                              const Span& span, const Particle& photon, const Flight& flight,
                              Lane& lane) const {
        const int first = region.entry(bin) + 1;
        const float path = photon.weight * span.length() * region.per_mm;
        const int own_class = first + region.channels * (photon.flags == 0 ? 1 : 2);
        const auto add = [&](int channel, float score) {
            tally.add(first + channel, score, flight.spare.x, lane);
            tally.add(own_class + channel, score, flight.spare.x, lane);
        };
        const float share_of_highest = photon.energy_kev * per_kev;
        const float kerma_path = path * photon.energy_kev * per_kerma;
        add(path_length, path);
        add(energy_path, path * share_of_highest);
        add(air_kerma, kerma_path * xs.transfer(air, flight.energy));
        add(water_kerma, kerma_path * xs.transfer(water, flight.energy));
        const float ambient_path = path * photon::interpolate(ambient_doses, flight.energy);
        const int first_ambient = region.first_ambient + 3 * bin;
        ambient.add(first_ambient, ambient_path, flight.spare.x, lane);
        ambient.add(first_ambient + (photon.flags == 0 ? 1 : 2), ambient_path, flight.spare.x,
                    lane);
        if (const int bins = region.channels - first_spectrum_bin; bins > 0) {
            const auto step = static_cast<int>(share_of_highest * static_cast<float>(bins));
            add(first_spectrum_bin + glm::min(step, bins - 1), path);
        }
    }
};

} // namespace kerma::transport
