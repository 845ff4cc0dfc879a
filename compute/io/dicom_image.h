// What DICOM's attributes mean for images: CT, PET and MR slices, enhanced multi-frame, RTDOSE.
#pragma once

#include "compute/core/error.h"
#include "compute/core/progress.h"
#include "compute/io/dicom_file.h"
#include "compute/model/volume.h"

#include <array>
#include <span>

namespace kerma {

/// The attributes that Volume::dicom_identity carries from a CT to its dose.
inline constexpr std::array identity_tags{Tag::study_date,
                                          Tag::study_time,
                                          Tag::accession_number,
                                          Tag::referring_physician_name,
                                          Tag::patient_name,
                                          Tag::patient_id,
                                          Tag::patient_birth_date,
                                          Tag::patient_sex,
                                          Tag::study_instance_uid,
                                          Tag::study_id,
                                          Tag::frame_of_reference_uid,
                                          Tag::position_reference_indicator};

struct DicomImage {
    std::filesystem::path file;
    DicomHeader header;
};

/// Whether it has grey pixels, and a place in the patient.
bool is_placed_image(const DicomData& data);

/// Sorts the frames of these files by position and decodes them. Frames of another size or
/// orientation than most are left out, with a warning. Throws InputError.
Volume volume_from_images(std::span<const DicomImage> images, Warnings& warnings,
                          const Progress& progress);

} // namespace kerma
