#include "tests/physics/table_probe.h"

#include "compute/core/launch.h"
#include "compute/photon/tables.h"

namespace kerma::test {

std::vector<Coefficients> probe_tables(Device device, const Material& material,
                                       const std::vector<float>& energies_kev) {
    const photon::Tables tables(device, {&material, 1});
    const Buffer<float> energies(device, energies_kev);
    Buffer<Coefficients> found(device, energies.size());
    const photon::CrossSections xs = tables.on_device();
    const float* const in = energies.data();
    Coefficients* const out = found.data();
    launch(device, energies.size(), [=] KERMA_HD(std::uint64_t i) {
        out[i] = {xs.total(0, xs.locate(in[i])), xs.transfer(0, xs.locate(in[i]))};
    });
    return found.to_host();
}

} // namespace kerma::test
