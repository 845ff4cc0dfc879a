#pragma once

#include "compute/study/simulation.h"

namespace kerma {

/// Three slices through the most telling of a run's volumes, over its anatomy. Writes a PNG
/// atomically.
void write_result_preview(const Snapshot& result, const LoadedScene& loaded,
                          const std::filesystem::path& file);

} // namespace kerma
