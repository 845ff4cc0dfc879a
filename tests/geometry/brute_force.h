// What lies where in a scene, by asking every shape about a point. It shares no code with the
// navigator, and casts no ray.
#pragma once

#include "compute/core/figure.h"
#include "compute/geometry/matter.h"
#include "compute/scene/scene.h"

#include <functional>
#include <random>

namespace kerma::test {

bool holds(const Shape& shape, const DVec3& point);

/// Each object has a material of its own, whose name is its number.
class BruteForce {
public:
    explicit BruteForce(Scene scene);

    const Scene& scene() const { return scene_; }
    const Matter& matter() const { return matter_; }

    /// The topmost object at a point; the objects' count for the world, and -1 outside it.
    int object_at(const DVec3& point) const;
    double density_at(const DVec3& point) const;

private:
    Scene scene_;
    std::vector<DMat3> axes_;
    Matter matter_;
};

/// The integral over a box, from one random point in each of `side`³ cells, twice over.
Figure integral_over(const Shape& box, int side, const std::function<double(const DVec3&)>& value);

/// A sphere of air that cuts some of so many overlapping shapes of every exact kind.
Scene random_scene(int seed, int objects, double smallest_mm, double largest_mm);

/// With one to three cuts in each object, and one in the world.
Scene with_random_cuts(Scene scene);

} // namespace kerma::test
