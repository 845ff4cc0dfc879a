#pragma once

#include "compute/study/dose_study.h"

namespace kerma {

/// Writes the volumes, preview.png, the scene and, last, result.json into an existing folder.
/// `scene_file` is the file that the scene came from, if any; it is never overwritten.
void write_result_files(const DoseOutcome& outcome, const std::filesystem::path& folder,
                        const std::filesystem::path& scene_file);

} // namespace kerma
