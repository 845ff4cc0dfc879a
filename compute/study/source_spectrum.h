#pragma once

#include "compute/model/source.h"
#include "compute/model/spectrum.h"

namespace kerma {

/// The photons that a source emits. Reads its spectrum file, if it has one. Throws InputError.
Spectrum source_spectrum(const Source& source);

} // namespace kerma
