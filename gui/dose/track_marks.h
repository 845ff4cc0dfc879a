// Photon tracks, as lines over a view.
#pragma once

#include "compute/model/dose_result.h"
#include "gui/scene/views/ink.h"

namespace kerma::gui {

/// Draws so many flights of each track; by default all.
void draw_tracks(const Ink& ink, const std::vector<Track>& tracks,
                 std::optional<int> shown_flights);

void draw_track_key(const Ink& ink);

} // namespace kerma::gui
