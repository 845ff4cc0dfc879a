#pragma once

#include "compute/model/mask.h"

namespace kerma {

struct StructureSet;

} // namespace kerma
