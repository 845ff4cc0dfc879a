// Reads a DICOM RT Structure Set (PS3.3 C.8.8.6). It gives contours, but not their thickness.
#include "compute/io/dicom_file.h"
#include "compute/io/structure_formats.h"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

using Contour = std::vector<DVec3>;

/// Contours nearer than this lie in one plane: programs round z differently from point to point.
constexpr double same_plane_mm = 0.06;

struct Roi {
    std::string name;
    Colour colour{};
    DMat3 axes{1};
    std::vector<Slab> planes; ///< rising, and without thickness
};

std::vector<Contour> closed_contours(const DicomData& item, const std::string& name,
                                     Warnings& warnings) {
    std::vector<Contour> contours;
    bool has_others = false;
    for (const DicomData& contour : item.items(Tag::contour_sequence)) {
        if (!contour.text(Tag::contour_geometric_type).starts_with("CLOSED")) {
            has_others = true;
            continue;
        }
        const std::vector<double> numbers = contour.numbers(Tag::contour_data);
        if (numbers.size() % 3 != 0 ||
            std::ranges::any_of(numbers, [](double mm) { return std::abs(mm) > 1e6; })) {
            throw InputError("a contour of '{}' is not a list of x, y and z in mm. Export it again",
                             name);
        }
        Contour points;
        for (std::size_t i = 0; i < numbers.size(); i += 3) {
            points.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
        }
        if (points.size() >= 3) {
            contours.push_back(std::move(points));
        }
    }
    if (has_others) {
        warnings.push_back(fmt::format(
            "'{}' has points or open lines, which enclose nothing and were left out", name));
    }
    return contours;
}

/// Axes whose third is the contours' normal, weighted by their areas; the identity for axial ones.
DMat3 axes_of(const std::vector<Contour>& contours) {
    DVec3 sum{0};
    bool axial = true;
    for (const Contour& points : contours) {
        DVec3 area{0};
        for (std::size_t i = 1; i < points.size(); ++i) {
            area += glm::cross(points[i - 1] - points[0], points[i] - points[0]);
            axial &= std::abs(points[i].z - points[0].z) < same_plane_mm;
        }
        sum += glm::dot(area, sum) < 0 ? -area : area;
    }
    if (axial || glm::length(sum) == 0) {
        return DMat3{1};
    }
    const DVec3 normal = glm::normalize(sum.z < 0 ? -sum : sum);
    const DVec3 down = glm::normalize(
        glm::cross(normal, std::abs(normal.x) < 0.9 ? DVec3(1, 0, 0) : DVec3(0, 1, 0)));
    return {glm::cross(down, normal), down, normal};
}

std::vector<Slab> planes_of(const std::vector<Contour>& contours, const Roi& roi) {
    std::multimap<double, std::vector<Edge>> by_height;
    for (const Contour& points : contours) {
        Bounds bounds;
        std::vector<Edge> edges;
        for (std::size_t i = 0; i < points.size(); ++i) {
            bounds.include(points[i] * roi.axes);
            edges.push_back({points[i] * roi.axes, points[(i + 1) % points.size()] * roi.axes});
        }
        if (bounds.size().z > 10 * same_plane_mm) {
            throw InputError(
                "the contours of '{}' do not lie in parallel planes. Export it on the CT's slices",
                roi.name);
        }
        by_height.emplace(bounds.center().z, std::move(edges));
    }
    std::vector<Slab> planes;
    for (const auto& [height, edges] : by_height) {
        if (planes.empty() || height - planes.back().low_mm > same_plane_mm) {
            planes.push_back({height, height, {}});
        }
        planes.back().edges.insert(planes.back().edges.end(), edges.begin(), edges.end());
    }
    return planes;
}

Roi roi_of(const DicomData& definition, const DicomData& file, std::size_t index,
           Warnings& warnings) {
    Roi roi{definition.text(Tag::roi_name), structure_colour(index)};
    if (roi.name.empty()) {
        roi.name = "ROI " + definition.text(Tag::roi_number);
    }
    std::vector<Contour> contours;
    for (const DicomData& item : file.items(Tag::roi_contour_sequence)) {
        if (item.number(Tag::referenced_roi_number) != definition.number(Tag::roi_number)) {
            continue;
        }
        std::ranges::move(closed_contours(item, roi.name, warnings), std::back_inserter(contours));
        if (const std::vector<double> rgb = item.numbers(Tag::roi_display_color); rgb.size() == 3) {
            std::ranges::transform(rgb, roi.colour.begin(), [](double level) {
                return static_cast<std::uint8_t>(std::clamp(level, 0.0, 255.0));
            });
        }
    }
    roi.axes = axes_of(contours);
    roi.planes = planes_of(contours, roi);
    return roi;
}

std::vector<double> gaps_of(const Roi& roi) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < roi.planes.size(); ++i) {
        gaps.push_back(roi.planes[i].low_mm - roi.planes[i - 1].low_mm);
    }
    return gaps;
}

double lower_median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[(values.size() - 1) / 2];
}

/// What all the structures together tell of the slices that they were drawn on.
struct Slices {
    std::vector<double> heights; ///< rising
    std::vector<double> gaps;

    bool any_between(double low, double high) const {
        const auto next = std::ranges::upper_bound(heights, low + same_plane_mm);
        return next != heights.end() && *next < high - same_plane_mm;
    }
};

/// Each plane reaches halfway to its neighbours, unless the structure breaks off between them:
/// then, as at its ends, it reaches as far as on its other side. A break is a gap half as wide
/// again as usual, where that is not just the CT going over to thicker slices.
std::vector<Slab> thickened(const Roi& roi, const Slices& slices) {
    const std::vector<double> gaps = gaps_of(roi);
    constexpr double lone_plane_mm = 1;
    const double usual = gaps.size() > 1       ? lower_median(gaps)
                         : slices.gaps.empty() ? lone_plane_mm
                                               : lower_median(slices.gaps);
    const auto joins =
        [&](std::size_t i) { // plane i and the next; before the first, i has wrapped round
            if (i >= gaps.size()) {
                return false;
            }
            const double beside =
                std::max(i > 0 ? gaps[i - 1] : 0, i + 1 < gaps.size() ? gaps[i + 1] : 0);
            return gaps[i] < 1.5 * usual ||
                   (gaps[i] < 1.5 * beside &&
                    !slices.any_between(roi.planes[i].low_mm, roi.planes[i + 1].low_mm));
        };
    std::vector<Slab> slabs = roi.planes;
    for (std::size_t i = 0; i < slabs.size(); ++i) {
        const double below = joins(i - 1) ? gaps[i - 1] : joins(i) ? gaps[i] : usual;
        const double above = joins(i) ? gaps[i] : below;
        slabs[i].high_mm += std::min(above, i < gaps.size() ? gaps[i] : above) / 2;
        slabs[i].low_mm = joins(i - 1)
                              ? slabs[i - 1].high_mm
                              : slabs[i].low_mm - std::min(below, i > 0 ? gaps[i - 1] : below) / 2;
    }
    return slabs;
}

} // namespace

StructureSet read_rtstruct(const std::filesystem::path& file, Warnings& warnings,
                           const Progress& progress) {
    const DicomData data = read_dicom_header(file).data;
    const std::vector<DicomData>& definitions = data.items(Tag::structure_set_roi_sequence);
    if (definitions.empty() || definitions.size() > max_structures ||
        data.items(Tag::roi_contour_sequence).empty()) {
        throw InputError("names {} structures and has contours for {}; there must be from 1 to {}. "
                         "If it is cut off, copy or export it again",
                         definitions.size(), data.items(Tag::roi_contour_sequence).size(),
                         max_structures);
    }
    std::vector<Roi> rois;
    Slices slices;
    for (const DicomData& definition : definitions) {
        progress.report(static_cast<double>(rois.size()) / static_cast<double>(definitions.size()));
        const Roi& roi = rois.emplace_back(roi_of(definition, data, rois.size(), warnings));
        std::ranges::transform(roi.planes, std::back_inserter(slices.heights), &Slab::low_mm);
        std::ranges::copy(gaps_of(roi), std::back_inserter(slices.gaps));
    }
    std::ranges::sort(slices.heights);
    if (slices.gaps.empty() && !slices.heights.empty()) {
        warnings.emplace_back("no structure spans two slices, so contours are taken as 1 mm thick");
    }
    StructureSet set{{}, definitions.front().text(Tag::referenced_frame_of_reference_uid)};
    for (std::size_t i = 0; i < rois.size(); ++i) {
        const Roi& roi = rois[i];
        const std::string frame = definitions[i].text(Tag::referenced_frame_of_reference_uid);
        if (frame != set.frame_of_reference && !frame.empty() && !set.frame_of_reference.empty()) {
            warnings.push_back(
                fmt::format("'{}' was drawn in another frame of reference than '{}', "
                            "so one of them may be out of place",
                            roi.name, rois.front().name));
        }
        set.add(make_structure(roi.name, roi.colour, roi.axes, thickened(roi, slices)));
    }
    return set;
}

} // namespace kerma
