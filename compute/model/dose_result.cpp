#include "compute/model/dose_result.h"

#include "compute/core/units.h"

#include <cmath>

namespace kerma {

Figure Deposit::gy_per_history() const {
    return kev * (mass_g > 0 ? gy_per_kev_per_g / mass_g : 0);
}

Figure DoseResult::scaled(const Figure& per_history) const {
    if (!photons) {
        return per_history;
    }
    return {per_history.value * photons->value,
            std::hypot(per_history.sigma * photons->value, per_history.value * photons->sigma)};
}

} // namespace kerma
