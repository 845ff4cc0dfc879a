// What happens next to one photon, electron or positron, and what that sets in motion.
//
// Invariants: each particle's random numbers depend on the seed, its history and its ancestors
// alone; an observer cannot alter a history; and but for roulette and splitting a history's energy,
// with 1022 keV for each positron, is deposited or escapes in full.
#pragma once

#include "compute/transport/coupled_view.h"
#include "compute/transport/waiting_particles.h"

namespace kerma::transport {

/// A charged particle that is turned so often in a row outside matter is taken to be trapped.
inline constexpr int most_idle_turns = 30'000;

/// `Work` is a lane's own: its `lane`, the observer's `notes` and its `waiting` particles; and
/// a way to hand over a new particle of the other kind than the one that is being followed.
template <class Scorer, class Work>
struct CoupledEvents {
    const CoupledView& view;
    const Scorer& observer;

    /// For the most that one event makes, and for putting back the particle that it happened to.
    static constexpr int places_for_event = 4;

    /// A charged particle is handed over, and `photon` then has no energy.
    KERMA_HD void begin_history(std::uint64_t history, Particle& photon, Random& random,
                                Work& work) const {
        if (full_geometry && view.bank != nullptr) {
            const BankedPhoton banked = view.bank[history];
            random.restart(banked.id);
            photon = {banked.ray, banked.energy_kev, banked.weight};
            return;
        }
        random.restart(history);
        const auto per_mm = [this](int material, float energy_kev) {
            return view.xs.total(material, view.xs.locate(energy_kev));
        };
        photon = view.emitters.emit_any(per_mm, random);
        observer.emitted(photon);
        if (photon.species != Species::photon && photon.energy_kev > 0) {
            const auto early = (view.electrons.step_sizes - 1) * electron::steps_of_a_size;
            work.hand_over_charged(
                {random.stream(), photon, view.water, static_cast<std::uint8_t>(early)});
            photon.energy_kev = 0;
        }
    }

    /// To its next collision, however many mirrors are on the way.
    KERMA_HD void move_photon(Particle& photon, Random& random, Work& work) const {
        Flight flight;
        for (int reflections = 0;; ++reflections) {
            flight =
                photon::fly(view, photon.ray, photon.energy_kev, view.own_bodies(photon), random);
            const bool splits = full_geometry && view.splits();
            const bool has_room = work.waiting.has_room_for(2 * places_for_event);
            const int depth = splits ? view.depth_after(photon, has_room, flight) : 0;
            observer.flew(photon, flight, work.lane);
            if (splits && !outlasts_splitting(photon, depth, flight, random, work)) {
                return;
            }
            if (!full_geometry || !flight.meets_mirror) {
                break;
            }
            if (reflections == most_reflections) {
                observer.trapped(photon);
                break;
            }
            photon.ray =
                view.matter.world.reflected(photon.ray, view.matter.world.exit(photon.ray));
        }
        if (flight.collides()) {
            photon.ray.origin = photon.ray.at(flight.length);
            collide_photon(photon, flight, random, work);
        } else {
            observer.escaped(photon);
            photon.energy_kev = 0;
        }
    }

    /// Whether the flight's end still awaits it.
    KERMA_HD bool outlasts_splitting(Particle& photon, int depth, const Flight& flight,
                                     Random& random, Work& work) const {
        const Splitting::Fate fate = Splitting::settle(photon, depth, flight, random);
        if (fate == Splitting::Fate::splits) {
            work.waiting.push_photon(photon, random.branch());
        } else if (fate == Splitting::Fate::ends) {
            observer.dropped(photon);
            photon.energy_kev = 0;
        }
        return fate == Splitting::Fate::goes_on;
    }

    KERMA_HD void collide_photon(Particle& photon, const Flight& flight, Random& random,
                                 Work& work) const {
        const Particle before = photon;
        const float kev = photon.energy_kev;
        const Vec3& forward = before.ray.direction;
        const int material = flight.medium.material;
        const photon::Collision collision =
            photon::sample_collision(view.xs, material, flight.energy, flight.pick, kev, random);
        const Process process = collision.process;
        const bool has_room = work.waiting.has_room_for(places_for_event);
        observer.collided(photon, process);

        const bool goes_on =
            process != Process::pair && collision.out.energy_kev >= lowest_photon_kev;
        photon.energy_kev = goes_on ? collision.out.energy_kev : 0;
        photon.ray.direction = deflect(forward, collision.out.versine, collision.out.azimuth);
        photon.flags = flags_after(process, photon.flags);
        float left_kev = kev - photon.energy_kev;
        if (collision.second_kev > 0 && has_room) {
            const Vec4 u = random.draw();
            work.waiting.push_photon(
                product(before, Species::photon, collision.second_kev, isotropic(u.x, u.y)),
                random.branch());
            left_kev -= collision.second_kev;
        }
        const bool makes_pair = process == Process::pair && has_room;
        left_kev = greater(left_kev - (makes_pair ? 2 * electron::rest_kev : 0), 0);
        if (left_kev > 0) {
            observer.transferred(before, flight, left_kev, work.lane);
        }

        Particle electron = product(before, Species::electron, 0, forward);
        const float stationary_kev = has_room ? view.electrons.stationary_kev : kev + 1;
        if (process == Process::compton) {
            electron.energy_kev = left_kev;
            electron.ray.direction = electron::recoil_direction(
                forward * kev, photon.ray.direction * collision.out.energy_kev);
        } else if (makes_pair) {
            const float positron_kev = greater(
                electron::sample_pair_kev(kev, view.electrons.atomic_numbers[material], random),
                1e-6F);
            const Vec4 u = random.draw();
            const Vec3 way = deflect(forward, electron::forward_versine(positron_kev, u.x), u.z);
            work.hand_over_charged(
                {random.branch(), product(before, Species::positron, positron_kev, way), material});
            left_kev = electron.energy_kev = greater(left_kev - positron_kev, 0);
            electron.ray.direction =
                deflect(forward, electron::forward_versine(left_kev, u.y), glm::fract(u.z + 0.5F));
        } else if (process != Process::rayleigh) {
            const float binding_kev = process == Process::fluorescence
                                          ? collision.binding_kev
                                          : view.xs.binding_kev(material, flight.energy);
            electron.energy_kev = lesser(kev - binding_kev, left_kev);
            if (electron.energy_kev >= stationary_kev) {
                const Vec2 angles = electron::sample_photoelectron(electron.energy_kev, random);
                electron.ray.direction = deflect(forward, angles.x, angles.y);
            }
        }
        if (electron.energy_kev >= stationary_kev) {
            work.hand_over_charged({random.branch(), electron, material});
            left_kev -= electron.energy_kev;
        }
        if (left_kev > 0) {
            observer.deposited(before,
                               {.span = {0, Distance{1e-6}},
                                .loss_kev = left_kev,
                                .medium = flight.medium,
                                .body = flight.body},
                               flight.spare.y, work.notes, work.lane);
        }
        play_roulette(photon, low_bits(collision.out.azimuth));
    }

    KERMA_HD void play_roulette(Particle& photon, float uniform) const {
        if (!view.roulette.spares(photon, uniform)) {
            observer.dropped(photon);
            photon.energy_kev = 0;
        }
    }

    /// What an event at the start of the parent's ray gives rise to.
    KERMA_HD static Particle product(const Particle& parent, Species species, float kev,
                                     const Vec3& direction) {
        return {{parent.ray.origin, direction},
                kev,
                parent.weight,
                parent.emitter,
                species,
                born_in_matter,
                parent.stands_for,
                parent.shielded};
    }

    /// One segment, whose loss is yet to be deposited.
    KERMA_HD electron::Segment move_charged(Particle& particle, electron::Course& course,
                                            Random& random, const Work& work) const {
        using electron::Ending;
        const electron::CrossSections& xs = view.electrons;
        if (course.to_hinge == 0) {
            electron::hinge(particle, course, xs, random);
        }
        electron::Segment segment = electron::fly(
            electron::stretch_ahead(view.matter, particle, course.at, view.own_bodies(particle)),
            particle, course, xs, view.field);
        if (segment.ending == Ending::rest && particle.species == Species::positron) {
            if (work.waiting.has_room_for(2)) {
                segment.ending = Ending::collision;
            } else {
                segment.loss_kev += 2 * electron::rest_kev;
            }
        }
        observer.moved(particle, segment);
        return segment;
    }

    /// If a hard event ends the segment, returns its middle energy for `collide_charged`, and
    /// otherwise 0.
    KERMA_HD float end_segment(Particle& particle, electron::Course& course,
                               const electron::Segment& segment) const {
        using electron::Ending;
        constexpr float hardly_matter_g_cm3 = 1e-6F;
        course.idle = segment.medium.density_g_cm3 > hardly_matter_g_cm3 ? 0 : course.idle;

        if (segment.ending == Ending::collision) {
            return particle.energy_kev + segment.loss_kev / 2;
        }
        if (segment.ending == Ending::kick || segment.ending == Ending::mirror) {
            turn_aside(particle, course, segment.ending);
        } else if (segment.ending == Ending::escape) {
            observer.escaped(particle);
            particle.energy_kev = 0;
        }
        return 0;
    }

    /// By the field or a mirror, which could go on for ever.
    KERMA_HD void turn_aside(Particle& particle, electron::Course& course,
                             electron::Ending ending) const {
        const Enclosure& world = view.matter.world;
        if (ending == electron::Ending::kick) {
            electron::kick(particle, course, view.field);
        } else if (full_geometry) {
            particle.ray = world.reflected(particle.ray, world.exit(particle.ray));
            course.at = 0;
        }
        const electron::MagneticField& field = view.field;
        const Vec3& at = particle.ray.origin;
        // A source's particle may be bent towards the matter, but not back along the field's lines.
        const float beyond = glm::dot(at - world.solid.center, field.axis) *
                             copysignf(1, glm::dot(particle.ray.direction, field.axis));
        const bool lost = course.met_matter
                              ? smallest(glm::min(at - field.low_mm, field.high_mm - at)) < 0
                              : beyond > 1.001F * glm::length(world.solid.half);
        const bool trapped = ++course.idle == most_idle_turns;
        if (trapped) {
            observer.trapped(particle);
        }
        if (trapped || (lost && ending == electron::Ending::kick)) {
            observer.escaped(particle);
            particle.energy_kev = 0;
        }
    }

    /// A hard event, picked as at `middle_kev`, or the annihilation of a positron at rest. After a
    /// knock-on collision the faster of the two waits, and the slower goes on.
    KERMA_HD void collide_charged(Particle& particle, electron::Course& course, float middle_kev,
                                  Random& random, Work& work) const {
        using electron::EventRates;
        const electron::CrossSections& xs = view.electrons;
        WaitingParticles& waiting = work.waiting;
        electron::turn_to(particle, course, particle.ray.direction);
        const bool positron = particle.species == Species::positron;
        const int row = electron::CrossSections::row_of(course.material, positron);
        const float kev = particle.energy_kev;
        const Vec3 forward = particle.ray.direction;
        const Vec4 u = random.draw();
        if (kev == 0) {
            annihilate(particle, electron::rest_kev, isotropic(u.x, u.y), random, work);
            return;
        }
        course.to_collision = -logf(u.x);
        const bool last_flight = kev <= xs.cut_off_kev;
        if (!waiting.has_room_for(places_for_event)) {
            return;
        }
        const float pick =
            last_flight ? 0 : u.y - xs.event_rate(&EventRates::radiation, row, middle_kev);
        if (pick < 0) {
            const int node = electron::CrossSections::pick_shape_node(kev, u.z);
            const electron::Loss loss = electron::sample_bremsstrahlung(
                xs.radiation[row * electron::shape_nodes + node], kev, random);
            const float left_kev = greater(kev - loss.kev, 1e-3F);
            Particle photon = product(particle, Species::photon, kev - left_kev, forward);
            play_roulette(photon, u.w);
            if (photon.energy_kev > 0) {
                const float versine = electron::sample_radiation_versine(
                    kev, loss.kev, xs.atomic_numbers[course.material], random);
                photon.ray.direction = deflect(forward, versine, loss.azimuth);
                work.hand_over_photon({random.branch(), photon});
            }
            electron::slow_to(particle, course, left_kev, xs);
        } else if (positron && (last_flight ||
                                pick < xs.event_rate(&EventRates::annihilation, row, middle_kev))) {
            const electron::AnnihilationPhoton first = electron::sample_annihilation(kev, random);
            annihilate(particle, first.kev, deflect(forward, first.versine, first.azimuth), random,
                       work);
        } else if (kev * electron::greatest_loss(positron) > xs.cut_off_kev) {
            const electron::Loss loss =
                electron::sample_knock_on(kev, xs.cut_off_kev, positron, random);
            const float left_kev = greater(kev - loss.kev, 1e-3F);
            const Particle knock_on =
                product(particle, Species::electron, kev - left_kev,
                        deflect(forward, electron::knock_on_versine(kev, loss.kev), loss.azimuth));
            particle.ray.direction = deflect(forward, electron::knock_on_versine(kev, left_kev),
                                             glm::fract(loss.azimuth + 0.5F));
            electron::slow_to(particle, course, left_kev, xs);
            const Random::Stream branch = random.branch();
            waiting.push_charged({particle, random.stream(), course});
            particle = knock_on;
            course = {.material = course.material};
            random.go_on(branch);
            observer.born(particle);
        }
    }

    /// The second photon has the rest of the energy and the momentum.
    KERMA_HD void annihilate(Particle& positron, float first_kev, const Vec3& first_direction,
                             Random& random, Work& work) const {
        observer.annihilated(positron);
        const Vec3 momentum = positron.ray.direction * electron::momentum_kev(positron.energy_kev);
        Particle photon = product(positron, Species::photon, first_kev, first_direction);
        work.hand_over_photon({random.branch(), photon});
        photon.energy_kev = positron.energy_kev + 2 * electron::rest_kev - first_kev;
        photon.ray.direction = electron::recoil_direction(momentum, first_direction * first_kev);
        work.hand_over_photon({random.branch(), photon});
        positron.energy_kev = 0;
    }
};

} // namespace kerma::transport
