// Cross sections and spectra as the engines use them, without a run.
#pragma once

#include "compute/commands/report.h"
#include "compute/core/progress.h"
#include "compute/model/spectrum.h"
#include "compute/scene/scene.h"

namespace kerma::commands {

/// Its field `coefficients` has a row for each energy, in cm²/g. Throws InputError.
Report photon_coefficients(const Material& material, std::span<const double> energies_kev);

/// Its field `stopping_powers` has a row for each energy. Throws InputError.
Report stopping_powers(const Material& material, std::span<const double> energies_kev,
                       bool of_positrons);

/// Its field `cross_sections` has rows for each material of a neutron scene, in 1/cm.
Report neutron_cross_sections(const Scene& scene, const Progress& progress = {});

/// What a source emits: its field `bins`, its mean energy and, of photons, its half-value layer.
Report describe_spectrum(const Spectrum& spectrum);

} // namespace kerma::commands
