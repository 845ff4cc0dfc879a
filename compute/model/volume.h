#pragma once

#include "compute/model/grid.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kerma {

/// The most voxels that a volume or phantom may have: 1024³.
inline constexpr std::size_t max_voxels = std::size_t{1} << 30;

/// The range of values that a grey scale spans.
struct GreyWindow {
    double width = 400;
    double level = 40;

    bool operator==(const GreyWindow&) const = default;
};

/// Values on a grid: a CT in HU, a dose, labels.
struct Volume {
    Grid grid;
    std::vector<float> values;
    std::string unit;                 ///< "HU", "Gy", "Gy/history"; empty where unknown
    std::optional<GreyWindow> window; ///< the file's own
    /// Patient, study and frame of reference of a DICOM source, by tag ("0020|0052"), so that an
    /// exported dose belongs to its CT.
    std::map<std::string, std::string> dicom_identity;

    /// The value of the voxel that holds a point, if any does.
    std::optional<float> value_at(const DVec3& point_mm) const {
        const std::optional<IVec3> voxel = grid.voxel_at(point_mm);
        return voxel ? std::optional{values[grid.offset(*voxel)]} : std::nullopt;
    }
};

} // namespace kerma
