// A volume whose values keep the type that they have in a file.
#pragma once

#include "compute/model/volume.h"

#include <cstdint>
#include <variant>

namespace kerma {

using StoredValues =
    std::variant<std::vector<float>, std::vector<std::uint8_t>, std::vector<std::int8_t>,
                 std::vector<std::uint16_t>, std::vector<std::int16_t>, std::vector<std::uint32_t>,
                 std::vector<std::int32_t>, std::vector<std::uint64_t>, std::vector<std::int64_t>>;

/// As Volume, for what only describes or copies values. A float holds whole numbers only up to 2²⁴.
struct StoredVolume {
    Grid grid;
    StoredValues values;
    std::string unit;
    std::optional<GreyWindow> window;
    std::map<std::string, std::string> dicom_identity;
};

} // namespace kerma
