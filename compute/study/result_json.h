#pragma once

#include "compute/study/dose_study.h"

#include <nlohmann/json_fwd.hpp>

namespace kerma {

using Json = nlohmann::ordered_json;

inline constexpr int result_format = 1;

/// What result.json holds.
Json result_json(const DoseOutcome& outcome);

/// Indented, with a line end. Bytes that are not UTF-8, as in some file names, are replaced.
std::string json_text(const Json& json);

} // namespace kerma
