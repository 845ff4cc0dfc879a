#pragma once

#include "compute/core/figure.h"

#include <map>
#include <string>

namespace kerma {

/// The numbers of a result by their path in result.json: "regions.depth[0].deposited_kev".
using Figures = std::map<std::string, Figure>;

} // namespace kerma
