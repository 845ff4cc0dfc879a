// Saving a scene that names values in memory.
#pragma once

#include "compute/scene/scene.h"

namespace kerma {

/// Writes each of the scene's assets into the folder, and returns the scene that names those files.
/// A file's name has its key and a checksum, as in labels-1a2b3c4d.nrrd, so that one which another
/// scene names never changes. Throws InputError.
Scene with_assets_written(Scene scene, const std::filesystem::path& folder);

} // namespace kerma
