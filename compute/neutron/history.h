// One neutron's way. It is followed from surface to surface, and one optical depth lasts through
// all media and mirrors up to its next collision. Capture is analogue: a neutron is absorbed whole.
//
// Invariants: it stays within the world, whose wall is found once for each straight piece; and its
// random numbers depend on the seed and its id alone.
#pragma once

#include "compute/geometry/navigator.h"
#include "compute/neutron/neutron.h"

namespace kerma::neutron {

/// A neutron that takes more steps than this is taken to be trapped for ever.
inline constexpr int most_steps = 1'000'000;

enum class Fate { alive, absorbed, leaked, lost, trapped, split, dropped };

/// A stretch of a flight in one medium.
struct Stretch {
    Span span;
    float length = 0;
    Medium medium;
    Rates rates;
    Vec2 spare; ///< uniform numbers that the stretch does not depend on
};

/// One neutron's way, a step at a time, so that a warp's lanes stay together.
template <class Physics>
class History {
public:
    Neutron neutron;
    Collision last; ///< its last collision

    KERMA_HD History(const Navigator& matter, const Physics& physics, std::uint64_t seed)
        : matter_(matter), physics_(physics), random_(seed, 0) {}

    /// A source's neutron may start outside the world, and flies to it. Behind a mirror it is lost.
    KERMA_HD Fate start(const Neutron& born, bool from_source) {
        neutron = born;
        last = {};
        random_.restart(born.id);
        steps_ = 0;
        if (from_source && !matter_.world.holds(born.ray.origin)) {
            const Enclosure& world = matter_.world;
            const Span inside = cross(world.solid, born.ray, 0);
            if (inside.empty()) {
                return world.reflecting != 0 ? Fate::lost : Fate::leaked;
            }
            if (world.shuts_out(born.ray, inside.begin)) {
                return Fate::lost;
            }
            neutron.ray.origin = born.ray.at(inside.begin);
        }
        flying_ = false;
        at_ = 0;
        return Fate::alive;
    }

    /// Calls `flew(stretch)`, and then collides, crosses a surface, is reflected or leaks. It
    /// pauses after `longest_mm`, if that is above 0.
    template <class Flew>
    KERMA_HD Fate step(Flew flew, float longest_mm = 0) {
        if (!flying_) {
            u_ = random_.draw();
            depth_ = greater(-logf(u_.x), 0);
            material_ = -1;
            flying_ = true;
        }
        if (at_ == 0) {
            wall_ = matter_.world.exit(neutron.ray);
            const bool all_numbers = wall_.distance < far_away_mm && neutron.energy >= 0;
            if (!all_numbers) {
                return Fate::lost;
            }
        }
        if (++steps_ > most_steps) {
            return Fate::trapped;
        }
        const Distance limit =
            longest_mm > 0 ? glm::min<Distance>(wall_.distance, at_ + longest_mm) : wall_.distance;
        const MediumStep next = matter_.next_medium(neutron.ray, at_, limit);
        if (next.medium.material != material_) {
            material_ = next.medium.material;
            rates_ = physics_.rates(material_, neutron);
        }
        const float per_mm = rates_.total * next.medium.density_g_cm3;
        const auto room = static_cast<float>(next.end - at_);
        const bool collides = depth_ < per_mm * room;
        const float length = collides ? depth_ / per_mm : room;
        const Distance end = collides ? at_ + length : next.end;
        flew(Stretch{{at_, end}, length, next.medium, rates_, {u_.z, u_.w}});
        depth_ = greater(depth_ - per_mm * length, 0);
        at_ = end;
        return collides ? collide() : at_ < wall_.distance ? Fate::alive : meet_wall();
    }

    /// False at birth and after a collision.
    KERMA_HD bool flying() const { return flying_; }
    KERMA_HD Vec3 position() const { return neutron.ray.at(at_); }
    KERMA_HD Random& random() { return random_; }

private:
    KERMA_HD Fate collide() {
        neutron.ray.origin = neutron.ray.at(at_);
        at_ = 0;
        flying_ = false;
        last = physics_.collide(material_, rates_, u_, neutron, random_);
        return last.absorbed ? Fate::absorbed : Fate::alive;
    }

    KERMA_HD Fate meet_wall() {
        if (!matter_.world.reflects(wall_)) {
            neutron.ray.origin = neutron.ray.at(at_);
            return Fate::leaked;
        }
        neutron.ray = matter_.world.reflected(neutron.ray, wall_);
        at_ = 0;
        return Fate::alive;
    }

    const Navigator& matter_;
    const Physics& physics_;
    Random random_;
    int steps_ = 0;

    // Of the flight to the next collision.
    bool flying_ = false;
    Vec4 u_{0};
    float depth_ = 0; ///< mean free paths to go
    int material_ = -1;
    Rates rates_;

    // Of its straight part.
    Distance at_ = 0;
    Wall wall_;
};

} // namespace kerma::neutron
