#pragma once

#include "compute/io/ace/ace_library.h"
#include "compute/neutron/problem.h"
#include "compute/study/file_stamp.h"
#include "compute/study/loaded_scene.h"

namespace kerma {

/// Turns loaded scenes into what the neutron engine runs. It keeps the tables that it has read.
class ProblemMaker {
public:
    /// Adds to the scene's warnings. Throws InputError or Cancelled.
    neutron::Problem make(LoadedScene& loaded, const Progress& progress = {});

private:
    AceLibrary& library(const std::filesystem::path& path, const Progress& progress);
    void add_mixtures(std::vector<neutron::Substance>& substances);

    FileStamp stamp_;
    std::optional<AceLibrary> library_;
    std::vector<neutron::Substance> mixed_; ///< those of the last problem
};

/// Whether a neutron scene has matter, and none of it multigroup. It opens no file, and is false
/// for a scene that names an unknown material.
bool needs_library(const Scene& scene);

} // namespace kerma
