// Calibrations on the disk, so that one process need not repeat another's.
#pragma once

#include "compute/core/figure.h"

#include <filesystem>
#include <functional>
#include <string>

namespace kerma {

/// From now on calibrations are kept in the user's cache folder. `program` is the file that holds
/// this code: those of another build, whose physics may differ, are not used. Call it before any
/// run.
void store_calibrations(const std::filesystem::path& program);

/// The figure that was stored for just this description, or else that of `measure`, which is then
/// stored. A store that cannot be read or written only costs time.
Figure stored_or_measured(const std::string& description, const std::function<Figure()>& measure);

} // namespace kerma
