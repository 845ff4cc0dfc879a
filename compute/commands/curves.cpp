#include "compute/commands/curves.h"

#include "compute/core/units.h"
#include "compute/electron/stopping.h"
#include "compute/neutron/material_map.h"
#include "compute/neutron/pictures.h"
#include "compute/photon/attenuation.h"
#include "compute/photon/tables.h"
#include "compute/study/neutron/problem_maker.h"
#include "compute/study/scene_loader.h"
#include "compute/tube/beam_quality.h"

namespace kerma::commands {
namespace {

Report report_on(const Material& material, std::span<const double> energies_kev, double least_kev,
                 double most_kev) {
    if (material.density_g_cm3 <= 0) {
        throw InputError("{} has no mass, and so no coefficients", material.name);
    }
    for (const double kev : energies_kev) {
        if (std::isnan(kev) || kev < least_kev || kev > most_kev) {
            throw InputError("energy_kev is {}; it must be from {:g} to {:g} keV", kev, least_kev,
                             most_kev);
        }
    }
    return {.fields = {{"material", material.name}, {"density_g_cm3", material.density_g_cm3}}};
}

} // namespace

Report photon_coefficients(const Material& material, std::span<const double> energies_kev) {
    Report report = report_on(material, energies_kev, min_photon_kev, max_photon_kev);
    const photon::Tables tables(Device{}, std::array{material});
    const photon::CrossSections& per_mm = tables.on_host();
    Json& rows = report.fields["coefficients"] = Json::array();
    for (const double kev : energies_kev) {
        const photon::Attenuation parts = photon::attenuation(material, kev);
        const double transfer = per_mm.transfer(0, per_mm.locate(static_cast<float>(kev)));
        rows.push_back({{"energy_kev", kev},
                        {"total_cm2_g", parts.total()},
                        {"rayleigh_cm2_g", parts.rayleigh},
                        {"compton_cm2_g", parts.compton},
                        {"photoelectric_cm2_g", parts.photoelectric},
                        {"pair_cm2_g", parts.pair},
                        {"transfer_cm2_g", transfer * mm_per_cm}});
    }
    return report;
}

Report stopping_powers(const Material& material, std::span<const double> energies_kev,
                       bool of_positrons) {
    Report report = report_on(material, energies_kev, min_electron_kev, max_electron_kev);
    const electron::Stopping stopping(material, of_positrons ? electron::Charge::positron
                                                             : electron::Charge::electron);
    Json& rows = report.fields["stopping_powers"] = Json::array();
    for (const double kev : energies_kev) {
        rows.push_back({{"energy_kev", kev},
                        {"collision_kev_cm2_g", stopping.collision(kev)},
                        {"radiative_kev_cm2_g", stopping.radiative(kev)},
                        {"range_g_cm2", stopping.range_g_cm2(kev)}});
    }
    return report;
}

Report neutron_cross_sections(const Scene& scene, const Progress& progress) {
    if (scene.run.study != Study::neutron) {
        throw InputError("neutrons' cross sections are those of a neutron scene; set run.study");
    }
    const std::shared_ptr<LoadedScene> loaded = SceneLoader().load(scene, progress);
    const neutron::Problem problem = ProblemMaker().make(*loaded, progress);
    const neutron::MaterialMap map(problem);
    EmitterBuilder emitters;
    const neutron::Setup setup(Device{}, problem, map.matter(), emitters);
    Report report{.fields = {{"cross_sections", Json::object()}}, .warnings = loaded->warnings};
    for (const MaterialCurves& curves : neutron::material_curves(setup, problem)) {
        for (std::size_t i = 0; i < curves.energies.size(); ++i) {
            report.fields["cross_sections"][curves.name].push_back(
                {{problem.groups > 0 ? "group" : "energy_ev", curves.energies[i]},
                 {"total_per_cm", curves.total_per_cm[i]},
                 {"absorption_per_cm", curves.absorption_per_cm[i]},
                 {"fission_per_cm", curves.fission_per_cm[i]}});
        }
    }
    return report;
}

Report describe_spectrum(const Spectrum& spectrum) {
    Report report{.fields = {{"mean_kev", spectrum.mean_kev()}}};
    if (!spectrum.has_charged()) {
        report.fields["hvl_mm_al"] =
            tube::half_value_layer_mm(spectrum, find_material("aluminium"));
    }
    for (std::size_t i = 0; const SpectrumBin& bin : spectrum.bins) {
        const Species species = spectrum.species_of(i++);
        report.fields["bins"].push_back(
            {{"energy_kev", bin.center_kev()},
             {"width_kev", bin.high_kev - bin.low_kev},
             {"weight", bin.weight},
             {"particle", species == Species::photon     ? "photon"
                          : species == Species::electron ? "electron"
                                                         : "positron"}});
    }
    return report;
}

} // namespace kerma::commands
