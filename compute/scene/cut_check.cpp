#include "compute/core/error.h"
#include "compute/model/shape_cuts.h"
#include "compute/scene/checks.h"

namespace kerma {
namespace {

void check_cuts_of(const Shape& shape, const std::string& owner) {
    if (std::ssize(shape.cuts) > max_cuts) {
        throw InputError("{}: it has {} cuts; the limit is {}", owner, shape.cuts.size(), max_cuts);
    }
    for (std::size_t i = 0; i < shape.cuts.size(); ++i) {
        if (shape.cuts[i].normal == DVec3{0}) {
            throw InputError("{}: cut {}: normal is [0, 0, 0]; it must point to what is removed",
                             owner, i + 1);
        }
    }
    if (is_cut_to_nothing(shape)) {
        throw InputError("{}: its cuts leave nothing of it. A cut removes what lies on its "
                         "normal's side, and offset_mm counts from the shape's centre",
                         owner);
    }
}

void check_cuts_in(const auto& items, std::string_view kind) {
    for (const auto& item : items) {
        check_cuts_of(item.shape, fmt::format("{} '{}'", kind, item.name));
    }
}

} // namespace

void check_cuts(const Scene& scene) {
    check_cuts_of(scene.world.shape, "world");
    check_cuts_in(scene.objects, "object");
    check_cuts_in(scene.regions, "region");
    check_cuts_in(scene.sources, "source");
    for (const Lattice& lattice : scene.lattices) {
        for (std::size_t i = 0; i < lattice.parts.size(); ++i) {
            check_cuts_of(lattice.parts[i].shape,
                          fmt::format("lattice '{}': part {}", lattice.name, i + 1));
        }
    }
}

} // namespace kerma
