#include "compute/pet/tracking_kernel.h"

namespace kerma::pet {

void launch_tracking_with_meshes(const TrackingJob& job) {
    (job.apparatus.gantry().ring ? launch_tracking<true, true> : launch_tracking<false, true>)(job);
}

} // namespace kerma::pet
