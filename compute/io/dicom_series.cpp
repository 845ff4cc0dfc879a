// Finding the image series in a folder, and picking one.
#include "compute/core/stages.h"
#include "compute/io/dicom_image.h"
#include "compute/io/files.h"
#include "compute/io/files_under.h"
#include "compute/io/volume_formats.h"

#include <set>

namespace kerma {
namespace {

namespace fs = std::filesystem;

struct Series {
    SeriesSummary summary;
    std::vector<DicomImage> images;
};

bool belongs_in_a_series(const DicomData& data) {
    return is_placed_image(data) && data.text(Tag::modality) != "RTDOSE" &&
           data.text(Tag::image_type).find("LOCALIZER") == std::string::npos;
}

std::vector<Series> find_series(const fs::path& folder, Warnings& warnings,
                                const Progress& progress) {
    const std::vector<fs::path> files = files_under(folder, progress);
    std::vector<DicomHeader> headers(files.size());
    std::vector<std::string> faults(files.size());
    parallel_with_progress(files.size(), progress, [&](std::size_t i) {
        try {
            headers[i] = looks_like_dicom(files[i]) ? read_dicom_header(files[i]) : DicomHeader{};
        } catch (const InputError& error) {
            faults[i] = error.what();
        }
    });
    std::vector<Series> all;
    std::set<std::string> seen; // a copy of a file is no second slice
    for (std::size_t i = 0; i < files.size(); ++i) {
        const DicomData& data = headers[i].data;
        if (!faults[i].empty()) {
            warnings.push_back(
                fmt::format("left out {}, which {}", files[i].filename().string(), faults[i]));
        }
        const std::string uid = data.text(Tag::series_instance_uid);
        if (!belongs_in_a_series(data) ||
            !seen.insert(uid + data.text(Tag::sop_instance_uid) + data.text(Tag::image_position))
                 .second) {
            continue;
        }
        auto series =
            std::ranges::find(all, uid, [](const Series& known) { return known.summary.uid; });
        if (series == all.end()) {
            series = all.insert(
                series, {{uid, data.text(Tag::series_description), data.text(Tag::modality)}});
        }
        series->summary.image_count +=
            std::max(1, static_cast<int>(data.items(Tag::per_frame_functional_groups).size()));
        series->images.push_back({files[i], std::move(headers[i])});
    }
    return all;
}

const Series& pick_series(const std::vector<Series>& all, const std::string& uid) {
    if (all.empty()) {
        throw InputError("holds no DICOM image series. To open a NIfTI, NRRD, MetaImage or RTDOSE "
                         "file, name the file itself");
    }
    const auto wanted = [&](const Series& series) {
        return uid.empty() ? all.size() == 1 || series.summary.modality == "CT"
                           : series.summary.uid == uid;
    };
    if (std::ranges::count_if(all, wanted) == 1) {
        return *std::ranges::find_if(all, wanted);
    }
    std::string list;
    for (const auto& [summary, images] : all) {
        list += fmt::format("\n  {}  {} '{}', {} images", summary.uid, summary.modality,
                            summary.description, summary.image_count);
    }
    throw InputError("holds {}. Name one of these by its UID:{}",
                     uid.empty() ? "several series" : "no series " + uid, list);
}

} // namespace

std::vector<SeriesSummary> list_series(const fs::path& folder, const Progress& progress) {
    std::vector<SeriesSummary> summaries;
    if (std::error_code unreadable; fs::is_directory(folder, unreadable)) {
        Warnings left_for_reading;
        for (const Series& series :
             naming(folder, [&] { return find_series(folder, left_for_reading, progress); })) {
            summaries.push_back(series.summary);
        }
    }
    return summaries;
}

Volume read_dicom_folder(const fs::path& folder, const std::string& series, Warnings& warnings,
                         const Progress& progress) {
    const std::vector<Series> all = find_series(folder, warnings, part_of(progress, 0, 0.2));
    return volume_from_images(pick_series(all, series).images, warnings, part_of(progress, 0.2, 1));
}

Volume read_dicom_file(const fs::path& file, Warnings& warnings, const Progress& progress) {
    if (!looks_like_dicom(file)) {
        throw InputError("is no image that Kerma reads. Use DICOM, NIfTI (.nii, .nii.gz), NRRD "
                         "(.nrrd, .nhdr) or MetaImage (.mha, .mhd)");
    }
    const DicomImage image{file, read_dicom_header(file)};
    if (!is_placed_image(image.header.data)) {
        throw InputError("is a DICOM file of modality '{}' with no grey image placed in a patient, "
                         "or is cut off. "
                         "Open a CT, PET, MR or RTDOSE",
                         image.header.data.text(Tag::modality));
    }
    return volume_from_images({&image, 1}, warnings, progress);
}

} // namespace kerma
