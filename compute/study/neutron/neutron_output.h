#pragma once

#include "compute/model/neutron_result.h"
#include "compute/study/loaded_scene.h"

namespace kerma {

struct StudyReport;

/// The kerma in Gy that so much heating gives to a mass.
Figure kerma_gy(const Figure& heating_ev, double mass_g);

/// "1.00014 ± 0.00021".
std::string k_text(const Figure& k);

/// Of a source that had not settled, lost neutrons, and an empty grid.
Warnings neutron_warnings(const NeutronResult& result);

void describe_neutrons(const NeutronResult& result, StudyReport& report);

/// Each volume, its uncertainty, fission sites, and preview.png.
void write_neutron_files(const NeutronResult& result, const LoadedScene& loaded,
                         const std::filesystem::path& folder);

} // namespace kerma
