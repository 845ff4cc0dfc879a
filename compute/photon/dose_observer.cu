#define KERMA_KERNELS_WITHOUT_MESHES
#include "compute/photon/dose_observer.h"

#include "compute/photon/transport.h"

namespace kerma::photon {

void transport_dose(Device device, const TransportView& view, const DoseScorer& scorer,
                    std::uint64_t first, std::uint64_t count) {
    if (!scorer.plain_panels || (scorer.has_meshes && device.is_cuda())) {
        transport_any_dose(device, view, scorer, first, count);
    } else if (!device.is_cuda()) {
        transport_plain_dose_on_cpu(view, scorer, first, count);
    } else if (scorer.follows_tracks()) {
        transport(device, view, DoseObserver<true, true>{{}, view, scorer}, first, count);
    } else {
        transport(device, view, DoseObserver<false, true>{{}, view, scorer}, first, count);
    }
}

} // namespace kerma::photon
