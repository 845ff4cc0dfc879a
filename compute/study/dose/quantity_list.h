// The names and units of the quantities that get published, for results and for the window.
#pragma once

#include "compute/model/dose_result.h"

#include <array>
#include <fmt/format.h>

namespace kerma {

struct SourceReading {
    const char* key;
    const char* title;
    const char* unit;
    std::optional<double> SourceOutput::* value;
};

inline constexpr std::array<SourceReading, 8> source_readings{{
    {"hvl_mm_al", "HVL", "mm Al", &SourceOutput::hvl_mm_al},
    {"air_kerma_mgy", "air kerma", "mGy", &SourceOutput::air_kerma_mgy},
    {"kap_gy_cm2", "KAP", "Gy cm²", &SourceOutput::kap_gy_cm2},
    {"mas", "load", "mAs", &SourceOutput::mas},
    {"ctdi_vol_mgy", "CTDIvol", "mGy", &SourceOutput::ctdi_vol_mgy},
    {"dlp_mgy_cm", "DLP", "mGy cm", &SourceOutput::dlp_mgy_cm},
    {"water_diameter_mm", "water-equivalent diameter", "mm", &SourceOutput::water_diameter_mm},
    {"ssde_mgy", "SSDE", "mGy", &SourceOutput::ssde_mgy},
}};

struct PatientQuantity {
    const char* key;
    const char* title;
    const char* unit;
    std::optional<Figure> PatientDose::* figure;
};

inline constexpr std::array<PatientQuantity, 3> patient_quantities{{
    {"effective_dose_sv", "Effective dose", "Sv", &PatientDose::effective_sv},
    {"mean_glandular_dose_gy", "Mean glandular dose", "Gy", &PatientDose::glandular_gy},
    {"peak_skin_dose_gy", "Peak skin dose", "Gy", &PatientDose::peak_skin_gy},
}};

/// An effective dose says so if it lacks tissues that have much of the weight.
inline std::string title_of(const PatientQuantity& quantity, double missing_weight) {
    return quantity.figure == &PatientDose::effective_sv && missing_weight > 0.1
               ? fmt::format("{}, of only {:.0f} % of the tissues' weight", quantity.title,
                             100 * (1 - missing_weight))
               : quantity.title;
}

/// Why a patient who has tissues has no effective dose; otherwise null.
inline const char* effective_dose_lack(const PatientDose& patient) {
    if (patient.awaits_body) {
        return "The dose in the rest of the body is estimated after the run's first seconds.";
    }
    return patient.effective_sv || patient.tissues.empty()
               ? nullptr
               : "The phantom holds only a part of the body, and its structures do not tell where "
                 "the rest lies. That needs two ends of organs within it, and no organ cut by its "
                 "sides.";
}

/// Nothing is known of one that is not whole, unless the body has been completed.
inline bool has_dose(const TissueDose& tissue) {
    return tissue.coverage == TissueDose::Coverage::whole || tissue.gy != Figure{};
}

/// The share of the effective dose that is in tissues with no structure.
inline double estimated_percent(const PatientDose& patient) {
    double sv = 0;
    for (const TissueDose& tissue : patient.tissues) {
        sv +=
            tissue.coverage == TissueDose::Coverage::missing ? tissue.weight * tissue.gy.value : 0;
    }
    return sv > 0 && patient.effective_sv ? 100 * sv / patient.effective_sv->value : 0;
}

inline const char* coverage_word(TissueDose::Coverage coverage) {
    return std::array{"whole", "cut off", "missing"}.at(static_cast<std::size_t>(coverage));
}

/// "colon, gonads".
inline std::string tissues_that_are(TissueDose::Coverage coverage, const PatientDose& patient) {
    std::string names;
    for (const TissueDose& tissue : patient.tissues) {
        names += tissue.coverage != coverage ? "" : (names.empty() ? "" : ", ") + tissue.name;
    }
    return names;
}

} // namespace kerma
