#pragma once

#include "compute/detect/detect.h"

namespace kerma::detect {

/// The share of the smaller of two matches' boxes that the other covers.
double overlap(const Match& a, const Match& b, const IVec2& template_size);

/// The indices of the matches to keep, best first. A match goes if it repeats a kept one, or if a
/// kept one that scores at least `lead` more covers too much of it. That one becomes `ambiguous`
/// if it has won narrowly over another angle.
std::vector<std::size_t> drop_overlapped(std::vector<Match>& matches, const IVec2& template_size,
                                         double max_overlap, double lead = 0);

} // namespace kerma::detect
