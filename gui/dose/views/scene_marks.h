// The scene's items, handles and photon tracks, as lines over a view.
#pragma once

#include "gui/dose/session.h"
#include "gui/dose/views/handles.h"
#include "gui/dose/views/ink.h"

namespace kerma::gui {

/// In a slice, solids and beams are drawn where it cuts them; in 3-D, by their edges.
void draw_items(const Ink& ink, const Session& session, bool slice);

/// `active` is under the pointer, or null.
void draw_handles(const Ink& ink, const std::vector<Handle>& handles, const Handle* active,
                  const ItemRef& selection, bool for_figure);

/// Tells a newcomer what to grab.
void draw_invitation(const Ink& ink, const std::vector<Handle>& handles);

void draw_tracks(const Ink& ink, const Session& session);
void draw_track_key(const Ink& ink);

} // namespace kerma::gui
