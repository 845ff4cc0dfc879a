// The methods behind find_matches. Their input has been checked.
#pragma once

#include "compute/detect/detect.h"
#include "compute/detect/pattern.h"
#include "compute/detect/pyramid.h"

#include <algorithm>

namespace kerma::detect {

/// The most places that are followed up.
inline constexpr std::size_t max_candidates = 50'000;

struct Search {
    Pyramid& image;
    const Pattern& pattern;
    const Settings& settings;
    const Progress& progress;
};

/// Each returns all that reach the threshold, overlapping or not.
Detection search_ncc(const Search& search);
Detection search_rings(const Search& search);

/// Cuts a list to the best `max_candidates`, with a warning.
template <class Scored>
void keep_best(std::vector<Scored>& found, Warnings& warnings) {
    if (found.size() <= max_candidates) {
        return;
    }
    std::ranges::stable_sort(found, std::greater{}, &Scored::score);
    found.resize(max_candidates);
    if (warnings.empty()) {
        warnings.push_back(fmt::format("Only the {} likeliest places were examined. Raise the "
                                       "threshold, or use a more distinct template.",
                                       max_candidates));
    }
}

} // namespace kerma::detect
