#include "render/source_outline.h"

#include "compute/core/units.h"

#include <algorithm>
#include <cmath>

namespace kerma::render {
namespace {

using Loop = std::vector<DVec3>;

/// The rim of a field, as offsets from its middle.
Loop field_rim(const DMat3& axes, const std::vector<double>& field_mm) {
    if (field_mm.size() == 2) {
        const DVec3 right = axes[0] * field_mm[0] / 2.0;
        const DVec3 up = axes[1] * field_mm[1] / 2.0;
        return {right + up, up - right, -right - up, right - up};
    }
    constexpr int steps = 48;
    Loop rim;
    for (int i = 0; i < steps; ++i) {
        const double angle = 2 * pi * i / steps;
        rim.push_back(axes * DVec3{std::cos(angle), std::sin(angle), 0} * field_mm.at(0) / 2.0);
    }
    return rim;
}

void add_beam(Outline& outline, const Source& beam, const Bounds& scene_mm) {
    const double to_target = glm::distance(beam.position_mm, beam.target_mm);
    if (to_target < 1e-6) {
        return;
    }
    const DMat3 axes = beam_axes(beam);
    const DVec3 forward = -axes[2];
    const double length =
        std::max(to_target, glm::dot(scene_mm.center() - beam.position_mm, forward) +
                                glm::dot(glm::abs(forward), scene_mm.size()) / 2);
    const DVec3 end = beam.position_mm + forward * length;
    outline.guides.push_back(
        {beam.position_mm, beam.type == SourceType::pencil ? end : beam.target_mm});
    if (beam.type == SourceType::pencil) {
        return;
    }

    const bool cone = beam.type == SourceType::cone;
    const auto near = [&](const DVec3& offset) {
        return beam.position_mm + offset * (cone ? 0.0 : 1.0);
    };
    const auto far = [&](const DVec3& offset) {
        return end + offset * (cone ? length / to_target : 1);
    };
    const Loop rim = field_rim(axes, beam.field_mm);
    for (std::size_t i = 0; i < rim.size(); ++i) {
        const DVec3& a = rim[i];
        const DVec3& b = rim[(i + 1) % rim.size()];
        outline.faces.push_back({near(a), far(a), far(b)});
        outline.edges.push_back({beam.target_mm + a, beam.target_mm + b});
        if (!cone) {
            outline.faces.push_back({near(a), far(b), near(b)});
            outline.edges.push_back({near(a), near(b)});
        }
        if (i % (rim.size() / 4) == 0) {
            outline.edges.push_back({near(a), beam.target_mm + a});
        }
    }
}

void add_orbit(Outline& outline, const Source& source, const Bounds& scene_mm) {
    const int steps = static_cast<int>(std::clamp(72 * orbit_turns(source.orbit), 72.0, 4000.0));
    const double longest_mm = source.orbit.radius_mm; // anything longer is a jump between turns
    for (int i = 0; i < steps; ++i) {
        const DVec3 from = tube_position(source, static_cast<double>(i) / steps);
        const DVec3 to = tube_position(source, (i + 0.999) / steps);
        if (glm::distance(from, to) < longest_mm) {
            outline.guides.push_back({from, to});
        }
    }
    Source fan;
    fan.position_mm = tube_position(source, 0);
    fan.target_mm = {source.target_mm.x, source.target_mm.y, fan.position_mm.z};
    fan.field_mm = {source.orbit.fan_mm, source.orbit.collimation_mm};
    add_beam(outline, fan, scene_mm);
}

} // namespace

Outline outline_of(const Source& source, const Bounds& scene_mm) {
    Outline outline;
    if (source.is_beam()) {
        add_beam(outline, source, scene_mm);
    } else if (source.type == SourceType::orbit) {
        add_orbit(outline, source, scene_mm);
    } else if (source.type == SourceType::dwells) {
        for (std::size_t i = 1; i < source.dwells.size(); ++i) {
            outline.guides.push_back(
                {source.dwells[i - 1].position_mm, source.dwells[i].position_mm});
        }
    }
    return outline;
}

Outline outline_of(const Grid& panel) {
    Loop rim = field_rim(panel.axes, {panel.extent_mm().x, panel.extent_mm().y});
    for (DVec3& corner : rim) {
        corner += panel.center_mm();
    }
    Outline outline{.faces = {{rim[0], rim[1], rim[2]}, {rim[0], rim[2], rim[3]}}};
    for (std::size_t i = 0; i < rim.size(); ++i) {
        outline.edges.push_back({rim[i], rim[(i + 1) % rim.size()]});
    }
    return outline;
}

} // namespace kerma::render
