// Cross sections and spectra; kerma/_functions.py gives them their scenes.
#include "app/python/long_call.h"

#include "compute/commands/curves.h"
#include "compute/study/source_spectrum.h"

namespace kerma::python {
namespace {

std::vector<double> energies_of(const ArrayLike& energy_kev) {
    const auto own = nb::cast<OwnArray<double>>(copy_as(energy_kev, "float64"));
    return {own.data(), own.data() + own.size()};
}

} // namespace

void bind_curves(nb::module_& module) {
    module.def("_photon_coefficients",
               [](const Scene& scene, const std::string& material, const ArrayLike& energy_kev) {
                   return publish(commands::photon_coefficients(
                       find_material(material, scene.materials), energies_of(energy_kev)));
               });
    module.def("_stopping_powers", [](const Scene& scene, const std::string& material,
                                      const ArrayLike& energy_kev, bool of_positrons) {
        return publish(commands::stopping_powers(find_material(material, scene.materials),
                                                 energies_of(energy_kev), of_positrons));
    });
    module.def("_neutron_cross_sections", [](const Scene& scene) {
        return publish(long_call([&](const Progress& progress) {
            return commands::neutron_cross_sections(scene, progress);
        }));
    });
    module.def("_spectrum", [](const Scene& scene, std::size_t source) {
        if (scene.run.study != Study::dose) {
            throw InputError("only the sources of a dose study have such a spectrum");
        }
        return publish(long_call([&](const Progress&) {
            return commands::describe_spectrum(
                source_spectrum(scene.sources.at(source), scene.materials));
        }));
    });
}

} // namespace kerma::python
