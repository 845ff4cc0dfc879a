// From the frames of CT, PET, SPECT, MR and RTDOSE images to a stack of slices.
#pragma once

#include "compute/io/dicom/dicom_frames.h"
#include "compute/io/volume/numbers.h"
#include "compute/io/volume/slice_stack.h"

#include <array>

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

/// Under these it also carries the class and the UID of the plan that a dose belongs to.
inline constexpr std::array plan_tags{Tag::referenced_sop_class_uid,
                                      Tag::referenced_sop_instance_uid};

/// The patient, study, series and equipment of a new object that belongs to this volume.
DicomData new_rt_object(const Volume& volume, const char* modality, const char* class_uid);

/// For pixels that use all of their bits.
void describe_grey_pixels(DicomData& data, std::uint16_t bits, bool is_signed);

/// Decodes these frames of the images, which are in order along their normal. Throws InputError.
SliceStack slices_from_frames(std::span<const DicomImage> images,
                              std::span<const DicomFrame> frames, Integers integers,
                              Warnings& warnings, const Progress& progress);

} // namespace kerma
