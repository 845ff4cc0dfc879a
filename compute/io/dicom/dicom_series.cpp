// The volumes that a DICOM file or folder offers, and picking one.
#include "compute/core/stages.h"
#include "compute/core/text.h"
#include "compute/io/dicom/dicom_acquisitions.h"
#include "compute/io/dicom/dicom_folder.h"
#include "compute/io/dicom/dicom_image.h"
#include "compute/io/files_under.h"
#include "compute/io/mesh/mesh_file.h"
#include "compute/io/volume/volume_formats.h"

namespace kerma {
namespace {

namespace fs = std::filesystem;

struct Contents {
    std::vector<Series> series;
    std::vector<DicomImage> others; ///< the DICOM files that hold no slices
};

Contents folder_contents(const fs::path& folder, Warnings& warnings, const Progress& progress) {
    std::vector<DicomImage> files = read_headers(files_under(folder, progress), warnings, progress);
    return {take_series(files), std::move(files)};
}

/// With the other planes of its dose that lie beside it. Planes in one place are several doses.
std::vector<DicomImage> with_other_planes(DicomImage plane, Warnings& warnings,
                                          const Progress& progress) {
    Warnings damaged;
    std::vector<DicomImage> planes = read_headers(files_beside(plane.file), damaged, progress);
    std::erase_if(planes, [&plane](const DicomImage& other) {
        return !are_planes_of_a_dose(plane.header.data, other.header.data) ||
               plane.header.data.text(Tag::image_orientation) !=
                   other.header.data.text(Tag::image_orientation);
    });
    std::vector<Series> dose = take_series(planes);
    if (dose.size() == 1 && dose.front().images.size() > 1 &&
        acquisitions_of(dose.front().images).size() == 1) {
        warnings.insert(warnings.end(), damaged.begin(), damaged.end());
        return std::move(dose.front().images);
    }
    return {std::move(plane)};
}

Contents file_contents(const fs::path& file, Warnings& warnings, const Progress& progress) {
    if (!looks_like_dicom(file)) {
        throw InputError("is no image that Kerma reads. Use DICOM, NIfTI (.nii, .nii.gz), NRRD "
                         "(.nrrd, .nhdr) or MetaImage (.mha, .mhd). A mesh's name ends in {}",
                         mesh_extensions_in_words());
    }
    DicomImage image{file, read_dicom_header(file)};
    const DicomData& data = image.header.data;
    if (!data.items(Tag::directory_record_sequence).empty()) { // a DICOMDIR, at the top of a disc
        return folder_contents(fs::absolute(file).parent_path(), warnings, progress);
    }
    const std::string modality = data.text(Tag::modality);
    if (modality == "SEG") {
        throw InputError("is a DICOM segmentation, which holds structures and no volume. Load it "
                         "as structures, with its CT or a dose");
    }
    if (!is_placed_image(data)) {
        throw InputError("is a DICOM file of modality '{}' with no grey image placed in a patient, "
                         "or is cut off. Open a CT, PET, reconstructed SPECT, MR or RTDOSE",
                         modality);
    }
    Series series{
        {data.text(Tag::series_instance_uid), data.text(Tag::series_description), modality}};
    if (are_planes_of_a_dose(data, data)) {
        series.images = with_other_planes(std::move(image), warnings, progress);
    } else {
        series.images.push_back(std::move(image));
    }
    return {{std::move(series)}};
}

Contents contents_of(const fs::path& path, Warnings& warnings, const Progress& progress) {
    std::error_code unreadable;
    return (fs::is_directory(path, unreadable) ? folder_contents : file_contents)(path, warnings,
                                                                                  progress);
}

/// Each of several acquisitions has its number after the series' UID: "1.2.3/2".
std::vector<SeriesSummary> acquisition_summaries(const Series& series,
                                                 const std::vector<Acquisition>& acquisitions) {
    std::vector<SeriesSummary> all;
    for (const Acquisition& acquisition : acquisitions) {
        SeriesSummary& one = all.emplace_back(series.summary);
        one.image_count = static_cast<int>(acquisition.frames.size());
        if (acquisitions.size() > 1) {
            one.uid += fmt::format("/{}", all.size());
            one.description += (one.description.empty() ? "" : ", ") + acquisition.name;
        }
    }
    return all;
}

InputError must_choose(const std::string& found, const std::vector<SeriesSummary>& choices) {
    std::string list;
    for (const SeriesSummary& one : choices) {
        list += fmt::format("\n  {}  {} '{}', {} images", one.uid, one.modality, one.description,
                            one.image_count);
    }
    return InputError("holds {}. Name one of these by its UID:{}", found, list);
}

/// Without a UID: the only series of a modality that is wanted, or else the only one of images, or
/// else the only dose.
const Series& pick_series(const std::vector<Series>& all, const std::string& uid,
                          const VolumeUse& use) {
    if (all.empty()) {
        throw InputError("holds no DICOM image series. To open a NIfTI, NRRD or MetaImage file, "
                         "name the file itself");
    }
    const auto rank = [&](const Series& series) {
        const SeriesSummary& one = series.summary;
        if (!uid.empty()) {
            return uid == one.uid || uid.starts_with(one.uid + '/') ? 1 : 0;
        }
        return std::ranges::count(split(use.modalities, ' '), one.modality) > 0 ? 3
               : one.modality != "RTDOSE"                                       ? 2
                                                                                : 1;
    };
    const Series& best = *std::ranges::max_element(all, {}, rank);
    if (rank(best) == 0 || std::ranges::count(all, rank(best), rank) > 1) {
        throw must_choose(uid.empty() ? "several series" : "no series " + uid, summaries_of(all));
    }
    return best;
}

Acquisition pick_acquisition(const Series& series, const std::string& uid) {
    std::vector<Acquisition> all = acquisitions_of(series.images);
    const std::vector<SeriesSummary> choices = acquisition_summaries(series, all);
    const bool whole_series = uid.empty() || uid == series.summary.uid;
    const auto chosen =
        std::ranges::find(choices, whole_series ? series.summary.uid : uid, &SeriesSummary::uid);
    if (chosen == choices.end()) {
        throw must_choose(whole_series ? fmt::format("{} acquisitions or phases that overlap, in "
                                                     "one series",
                                                     all.size())
                                       : "no series " + uid,
                          choices);
    }
    return std::move(all[chosen - choices.begin()]);
}

/// The plan lies in the CT's folder, or next to that folder or to the CT's one file.
void note_plan(const fs::path& path, const Contents& contents, SliceStack& ct,
               const Progress& progress) {
    const std::string frame = ct.dicom_identity.at(tag_key(Tag::frame_of_reference_uid));
    const DicomData* plan = plan_of_frame(contents.others, frame);
    std::vector<DicomImage> nearby;
    if (plan == nullptr && !frame.empty()) {
        nearby = read_plans(files_beside(path), progress);
        nearby.insert(nearby.end(), contents.others.begin(), contents.others.end());
        plan = plan_of_frame(nearby, frame);
    }
    if (plan != nullptr) {
        ct.dicom_identity[tag_key(Tag::referenced_sop_class_uid)] = plan->text(Tag::sop_class_uid);
        ct.dicom_identity[tag_key(Tag::referenced_sop_instance_uid)] =
            plan->text(Tag::sop_instance_uid);
    }
}

} // namespace

std::vector<SeriesSummary> summaries_of(std::span<const Series> all) {
    std::vector<SeriesSummary> summaries;
    for (const Series& series : all) {
        try {
            std::ranges::move(acquisition_summaries(series, acquisitions_of(series.images)),
                              std::back_inserter(summaries));
        } catch (const InputError&) { // reading it will say what is wrong
            summaries.push_back(series.summary);
            summaries.back().image_count = static_cast<int>(series.images.size());
        }
    }
    return summaries;
}

std::vector<SeriesSummary> list_series(const fs::path& path, const Progress& progress) {
    if (std::error_code unreadable;
        !fs::is_directory(path, unreadable) &&
        !(fs::is_regular_file(path, unreadable) && looks_like_dicom(path))) {
        return {};
    }
    Warnings left_for_reading;
    Contents contents = naming(path, [&] { return contents_of(path, left_for_reading, progress); });
    std::erase_if(contents.series,
                  [](const Series& series) { return series.summary.modality == "RTDOSE"; });
    return summaries_of(contents.series);
}

SliceStack read_dicom(const fs::path& path, const std::string& uid, const VolumeUse& use,
                      Integers integers, Warnings& warnings, const Progress& progress) {
    const Contents contents = contents_of(path, warnings, part_of(progress, 0, 0.25));
    // A file that holds just one volume needs no choice, and takes any.
    const bool is_lone_file = !fs::is_directory(path) && summaries_of(contents.series).size() == 1;
    const std::string chosen = is_lone_file ? "" : uid;
    const Series& series = pick_series(contents.series, chosen, use);
    const Acquisition acquisition = pick_acquisition(series, chosen);
    warnings.insert(warnings.end(), acquisition.warnings.begin(), acquisition.warnings.end());
    SliceStack stack = slices_from_frames(series.images, acquisition.frames, integers, warnings,
                                          part_of(progress, 0.25, 1));
    if (series.summary.modality == "CT" && acquisition.frames.size() > 1) {
        note_plan(path, contents, stack, part_of(progress, 1, 1));
    }
    return stack;
}

} // namespace kerma
