#pragma once

#include "compute/model/spectrum.h"

#include <filesystem>

namespace kerma {

/// Reads a table of energy in keV and weight. More than five evenly spaced rows are the centres
/// of bins; other rows are lines. Throws InputError, naming the line.
Spectrum read_spectrum(const std::filesystem::path& file);

} // namespace kerma
