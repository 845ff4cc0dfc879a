#include "compute/source/volume.h"

#include "compute/core/error.h"
#include "compute/core/stages.h"
#include "compute/geometry/chords.h"
#include "compute/source/shares.h"

namespace kerma {
namespace {

constexpr double thin_share = 0.05;
constexpr int lines_in_a_batch = 1024;
constexpr int batches = 256;
/// Fewer would show as a pattern in the dose close by.
constexpr std::size_t least_chords = 2000;

/// Of one batch of lines through a solid that lies at the origin, unturned.
std::vector<VolumeChord> cast_lines(const Solid& solid, int batch) {
    std::vector<VolumeChord> chords;
    for (int line = batch * lines_in_a_batch; line < (batch + 1) * lines_in_a_batch; ++line) {
        for_chord(box_of(solid), line, [&](const Ray& ray, double length) {
            for (Span inside;
                 !(inside = cross(solid, ray, inside.end).within({0, length})).empty();) {
                chords.push_back({ray.at(inside.begin) / solid.half, 0,
                                  ray.direction * inside.length() / solid.half});
            }
        });
    }
    return chords;
}

} // namespace

std::vector<VolumeChord> chords_if_thin(const Solid& solid, const Progress& progress) {
    if (solid.convex() && solid.cut_count == 0) {
        return {};
    }
    Solid own = solid;
    own.center = Vec3{0};
    own.axes = Mat3{1};
    // A line rises by 2 in all, in these units.
    double rise = 0;
    for (const VolumeChord& chord : cast_lines(own, 0)) {
        rise += chord.path.z;
    }
    if (rise > thin_share * 2 * lines_in_a_batch) {
        return {};
    }
    std::vector<std::vector<VolumeChord>> found(batches);
    parallel_with_progress(found.size(), progress,
                           [&](std::size_t i) { found[i] = cast_lines(own, static_cast<int>(i)); });
    std::vector<VolumeChord> chords;
    std::vector<double> shares;
    for (const std::vector<VolumeChord>& batch : found) {
        for (const VolumeChord& chord : batch) {
            chords.push_back(chord);
            shares.push_back(chord.path.z);
        }
    }
    if (chords.size() < least_chords) {
        throw InputError("its shape takes up next to none of the box round it; {}",
                         solid.kind == ShapeKind::mesh ? "split the mesh into smaller sources"
                         : solid.cut_count > 0 ? "check its cuts, or cut a smaller shape"
                                               : "check the coefficients, or shrink size_mm");
    }
    set_cumulative(std::span(chords), shares);
    return chords;
}

} // namespace kerma
