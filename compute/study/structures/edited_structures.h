// Carries out the steps of `structures.edit`.
#pragma once

#include "compute/core/progress.h"
#include "compute/model/structure.h"
#include "compute/model/volume.h"
#include "compute/scene/scene.h"

namespace kerma {

/// What the steps start from.
struct UneditedStructures {
    std::shared_ptr<const Volume> ct;        ///< before any override; null without a phantom
    std::shared_ptr<const StructureSet> set; ///< of the files, or the phantom's own; may be null

    bool operator==(const UneditedStructures&) const = default;
};

/// It goes on from any earlier result that is still in use, so only new steps take time. Throws
/// InputError, naming the step.
std::shared_ptr<const StructureSet> edited_structures(const UneditedStructures& start,
                                                      std::span<const StructureEdit> edits,
                                                      const Progress& progress = {});

/// How many of the first steps can change what a run transports, or a mesh is made of.
std::size_t edits_that_matter(const Scene& scene);
/// Without the steps after those.
Scene deciding_edits_only(Scene scene);

/// Renames a structure, and makes all that named it follow.
void rename_structure(Scene& scene, const std::string& from, const std::string& to);

} // namespace kerma
