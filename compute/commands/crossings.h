#pragma once

namespace kerma::commands {

/// Whether a report counts the triangles that cross. That takes longer than all its other figures.
enum class Crossings { uncounted, counted };

} // namespace kerma::commands
