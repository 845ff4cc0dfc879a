#include "compute/detect/components.h"

#include "compute/core/atomic.h"
#include "compute/core/launch.h"
#include "compute/detect/plane.h"

namespace kerma::detect {
namespace {

// A label is 1 more than the offset of a pixel of the same component, and in the end of its last.

struct Number {
    Plane binary;
    std::uint32_t* labels;

    KERMA_HD void operator()(std::uint64_t i) const {
        labels[i] = binary.values[i] != 0 ? static_cast<std::uint32_t>(i) + 1 : 0;
    }
};

/// Points the pixel that a label names to a neighbour's higher label.
struct Link {
    Plane binary;
    const std::uint32_t* labels;
    std::uint32_t* links;
    std::uint32_t* changed;

    KERMA_HD void operator()(std::uint64_t i) const {
        const std::uint32_t own = labels[i];
        if (own == 0) {
            return;
        }
        std::uint32_t highest = own;
        for (const IVec2 step : {IVec2{1, 0}, IVec2{-1, 0}, IVec2{0, 1}, IVec2{0, -1}}) {
            if (const IVec2 next = binary.pixel(i) + step; binary.holds(next)) {
                highest = glm::max(highest, labels[binary.offset(next)]);
            }
        }
        if (highest > own) {
            atomic_max(links[own - 1], highest);
            atomic_max(*changed, 1);
        }
    }
};

struct FollowLinks {
    std::uint32_t* labels;
    const std::uint32_t* links;

    KERMA_HD void operator()(std::uint64_t i) const {
        std::uint32_t label = labels[i];
        while (label != 0 && links[label - 1] != 0) {
            label = links[label - 1];
        }
        labels[i] = label;
    }
};

/// How far a component reaches towards each edge of the image, measured from the opposite one.
struct Reach {
    std::uint32_t right, down, left, up;
};

struct MeasureReach {
    Plane binary;
    const std::uint32_t* labels;
    Reach* reaches;

    KERMA_HD void operator()(std::uint64_t i) const {
        if (labels[i] != 0) {
            const IVec2 p = binary.pixel(i);
            Reach& reach = reaches[labels[i] - 1];
            atomic_max(reach.right, p.x + 1);
            atomic_max(reach.down, p.y + 1);
            atomic_max(reach.left, binary.size.x - p.x);
            atomic_max(reach.up, binary.size.y - p.y);
        }
    }
};

struct DropLong {
    IVec2 size;
    int too_long;
    const Reach* reaches;
    std::uint32_t* labels;

    KERMA_HD void operator()(std::uint64_t i) const {
        if (labels[i] != 0) {
            const Reach& reach = reaches[labels[i] - 1];
            const IVec2 extent = IVec2(reach.right + reach.left, reach.down + reach.up) - size;
            labels[i] = glm::max(extent.x, extent.y) < too_long ? labels[i] : 0;
        }
    }
};

} // namespace

Buffer<std::uint32_t> label_components(const Buffer<float>& binary, const IVec2& size,
                                       int too_long) {
    const Device device = binary.device();
    const Plane plane{binary.data(), size};
    const std::size_t count = binary.size();
    Buffer<std::uint32_t> labels(device, count);
    Buffer<std::uint32_t> links(device, count);
    Buffer<std::uint32_t> changed(device, 1);
    launch(device, count, Number{plane, labels.data()});
    do {
        changed.zero();
        launch(device, count, Link{plane, labels.data(), links.data(), changed.data()});
        launch(device, count, FollowLinks{labels.data(), links.data()});
    } while (changed.read(0) != 0);
    Buffer<Reach> reaches(device, count);
    launch(device, count, MeasureReach{plane, labels.data(), reaches.data()});
    launch(device, count, DropLong{size, too_long, reaches.data(), labels.data()});
    return labels;
}

} // namespace kerma::detect
