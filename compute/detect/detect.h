// Finds every instance of a template in an image.
#pragma once

#include "compute/core/device.h"
#include "compute/core/progress.h"
#include "compute/model/image.h"

#include <array>

namespace kerma::detect {

enum class Method {
    ncc,  ///< normalised correlation, coarse to fine, over angles and scales
    rings ///< local moments, components and ring means: for round markers
};

/// Of an object against its background, compared with the template's.
enum class Contrast { same, reversed, either };

struct Range {
    double from = 0;
    double to = 0;

    bool operator==(const Range&) const = default;
};

/// An exact copy scores 1 but for rounding, so no threshold is taken to be higher than this.
inline constexpr double perfect_score = 0.9999;

struct Settings {
    Method method = Method::ncc;
    double threshold = 0.7; ///< the least score
    std::optional<int> max_count;
    /// The share of a box that a better match's box may cover.
    double max_overlap = 0.5;
    /// Counter-clockwise from `from` to `to`. By default all, or none for a round template.
    std::optional<Range> angles_deg;
    Range scales{1, 1};
    Contrast contrast = Contrast::same;
    /// Gives the place of a symmetric marker's own centre, however its template was cut.
    bool on_marker = false;
    bool keep_stages = false;

    bool operator==(const Settings&) const = default;
};

/// Throws InputError for a number out of its range.
void check_limits(const Settings& settings);

struct Match {
    DVec2 position{0};               ///< of the template's centre, in pixels
    std::optional<double> angle_deg; ///< counter-clockwise as displayed, 0 to 360; none if round
    double scale = 1;
    double score = 0;       ///< at most 1, and positive also where the contrast is reversed
    bool ambiguous = false; ///< another angle fits about as well
    bool reversed = false;

    /// Of the turned box of a template, from its top left, clockwise.
    std::array<DVec2, 4> corners(const IVec2& template_size) const;
};

/// A step of the search as a picture. It covers the whole image, perhaps with fewer pixels.
struct Stage {
    std::string name;
    Image image;
};

struct Detection {
    std::vector<Match> matches; ///< best first
    std::vector<Stage> stages;  ///< the last is the score map
    Warnings warnings;
    double seconds = 0; ///< copies to and from the device included
};

/// Throws InputError for settings out of range, and for a template that is flat or larger than the
/// image; or Cancelled.
Detection find_matches(Device device, const Image& image, const Image& pattern,
                       const Settings& settings, const Progress& progress = {});

} // namespace kerma::detect
