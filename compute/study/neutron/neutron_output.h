#pragma once

#include "compute/model/neutron_result.h"
#include "compute/study/loaded_scene.h"

namespace kerma {

struct StudyReport;

/// A part of the dose that a result has.
struct DosePart {
    const char* field; ///< in result.json, before "dose_gy"
    std::string title;
    Figure NeutronDose::* kev;

    Figure gy_per_history(const NeutronDose& dose, double mass_g) const {
        return Deposit{dose.*kev, mass_g}.gy_per_history();
    }
};

/// The whole dose first; none where the run has no dose.
std::vector<DosePart> dose_parts(const NeutronResult& result);

/// "1.00014 ± 0.00021".
std::string k_text(const Figure& k);

/// Of a source that had not settled, missing photons, lost neutrons, and an empty grid.
Warnings neutron_warnings(const NeutronResult& result);

void describe_neutrons(const NeutronResult& result, StudyReport& report);

/// The cells' powers and the fission sites, where there are any, as CSV under their files' stems.
std::map<std::string, std::string> neutron_tables(const NeutronResult& result);

} // namespace kerma
