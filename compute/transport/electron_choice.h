#pragma once

#include "compute/geometry/matter.h"
#include "compute/transport/problem.h"

#include <optional>

namespace kerma::transport {

/// Whether a problem needs the loop that follows electrons: it has charged particles of its own, or
/// asks for it, or the range of its photons' electrons matters to a voxel, a bin or an object.
bool follows_electrons(const Problem& problem);

/// Whether kerma then gets a tally of its own beside the dose.
bool has_kerma_tally(const Problem& problem);

/// The tables for such a problem. Their cut-off follows the thinnest thing that is scored.
electron::TableOrder electron_tables_for(const Problem& problem, const Matter& matter);

Roulette roulette_for(const Problem& problem);

} // namespace kerma::transport
