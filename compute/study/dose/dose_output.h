#pragma once

#include "compute/study/simulation.h"

namespace kerma {

void describe_dose(const DoseResult& result, const Scene& scene, const RunStatus& status,
                   StudyReport& report);

} // namespace kerma
