// The names and sizes of a run's files, known before it starts.
#pragma once

#include "compute/study/loaded_scene.h"

#include <array>

namespace kerma {

inline constexpr const char* result_name = "result.json";
inline constexpr const char* saved_scene_name = "scene.toml";
/// Where the scene that is run has that name itself.
inline constexpr const char* other_scene_name = "scene-as-run.toml";
inline constexpr const char* rtdose_name = "dose.dcm";
inline constexpr const char* pet_dicom_name = "activity.dcm";
inline constexpr const char* preview_name = "preview.png";

inline constexpr std::array list_names{"hits", "singles", "coincidences", "emitted", "escaped"};
inline constexpr std::array sinogram_names{"prompts", "scatters", "delayeds"};

/// "image-front.png". What a file's name cannot hold is escaped, so that two names never meet.
std::string detector_file(std::string_view kind, std::string_view detector,
                          std::string_view extension = "nrrd");
std::vector<std::string> detector_files(std::string_view detector, bool has_views = false);

/// Each list in each of its formats.
std::vector<std::string> all_list_files();

/// Whether a neutron scene gets volumes of kerma: from a fixed source, with nuclear data and with
/// no lattice.
bool scores_neutron_kerma(const Scene& scene);

/// Whether the phantom is a DICOM CT.
bool has_dicom_patient(const LoadedScene& loaded);

/// Whether it is, or there is a plan, and the grid fits an RTDOSE.
bool can_have_rtdose(const LoadedScene& loaded);

struct ResultPlan {
    std::vector<std::string> names; ///< all that the study may write, less scene and result.json
    double bytes = 0;               ///< of the volumes and images that it is sure to write
};
ResultPlan plan_results(const LoadedScene& loaded, bool with_volumes);

/// Throws InputError unless the folder's disk has room for `what`, with a little to spare.
void require_room(const std::filesystem::path& folder, double bytes, std::string_view what,
                  std::string_view advice);

} // namespace kerma
